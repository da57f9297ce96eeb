"""What the proposer makes of flat dots' paths: the bindings that it suggests, and its support for any."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import torch
from torch.nn.functional import logsigmoid

from model.arrays import Array
from model.gestalt.proposer.features import features
from model.gestalt.proposer.network import KIND, NO_JOINT, SIDE, Proposer

STRANGER = 0.02  # the least probability that a dot is no joint of the body at hand
EAGERNESS = 10.0  # by which binding a dot is favoured, as the density counts only those that are bound
WEIGHT = 1.5  # of the proposer's log odds, beside the density's
PAIR_WEIGHT = 0.15  # of one pair's, since a body's pairs mostly repeat each other
WIDTH = 24  # of the beam
ORDER = np.lexsort((-KIND, SIDE == 0))  # from the ankles up, twins together; last the joints that many lack
RELATION = SIDE[:, None] * SIDE  # (joints, joints) 1 on one side, -1 on both sides, 0 if one has no side


@dataclass(frozen=True)
class Hints:
    """The last dot stands for a hidden joint, and has 0 everywhere."""

    odds: Array  # (joints, dots + 1) the log odds that the dot is that joint rather than none
    agreement: Array  # (3, dots + 1, dots + 1) by RELATION, the weighted log probability that it holds
    depth: Array  # (dots + 1,) if it is a left joint, in cloud sizes
    fresh: bool  # whether they are of this very frame

    @classmethod
    @torch.inference_mode()
    def of(cls, proposer: Proposer, paths: Array) -> Self:
        """Takes (dots, lags, 2) in cloud sizes."""
        seen = features(torch.tensor(paths.clip(-1e3, 1e3)[None], dtype=torch.float32))
        answer = proposer(seen)
        chance = answer.kind[0].softmax(dim=1).numpy().T + 1e-6  # (kinds + 1, dots)
        odds = np.log(EAGERNESS * chance[KIND] / (chance[NO_JOINT] + STRANGER))
        body = logsigmoid(answer.same_body)  # (1, dots, dots)
        relations = [body, body + logsigmoid(answer.same_side), body + logsigmoid(-answer.same_side)]
        agreement = PAIR_WEIGHT * torch.cat(relations).numpy()
        agreement *= ~np.eye(len(paths), dtype=bool)
        depth = (answer.depth[0] * seen.unit).numpy()
        return cls(
            np.pad(WEIGHT * odds, ((0, 0), (0, 1))),
            np.pad(WEIGHT * agreement, ((0, 0), (0, 1), (0, 1))),
            np.append(depth, 0),
            fresh=True,
        )

    def among(self, dots: Array) -> Self:
        dots = np.append(dots, -1)
        agreement = self.agreement.take(dots, axis=1).take(dots, axis=2)
        return replace(self, odds=self.odds[:, dots], agreement=agreement, depth=self.depth[dots])

    def support(self, assignments: Array) -> Array:
        """(count, joints) to (count,) log odds."""
        own = self.odds[np.arange(len(KIND)), assignments]
        pairs = self.agreement[RELATION, assignments[:, :, None], assignments[:, None]]
        return own.sum(axis=1) + pairs.sum(axis=(1, 2)) / 2

    def depths(self, assignments: Array) -> Array:
        return SIDE * self.depth[assignments]

    def propose(self, body: Array | None = None) -> Array:
        """(proposals, joints) dots, best first, by a beam search. Of two mirror images, it gives one.

        `body` is an assignment, to whose person the proposals should keep.
        """
        odds = self.odds if body is None else self.odds + self.agreement[0, body].sum(axis=0)
        dots = np.append(np.arange(odds.shape[1] - 1), -1)
        bound = np.full((1, len(KIND)), -1)
        total = np.zeros(1, np.float32)
        for placed, joint in enumerate(ORDER):
            others = ORDER[:placed]
            agreement = self.agreement[RELATION[joint, others], bound[:, others]]  # (beam, placed, dots + 1)
            options = total[:, None] + odds[joint] + agreement.sum(axis=1)
            options[np.arange(len(bound))[:, None], bound] = -np.inf
            options[:, -1] = total
            if placed == 1:
                options[dots > bound[:, others]] = -np.inf
            best = np.argsort(-options, axis=None)[: min(WIDTH, np.isfinite(options).sum())]
            parent, choice = np.divmod(best, len(dots))
            total = options[parent, choice]
            bound = bound[parent]
            bound[:, joint] = dots[choice]
        return bound
