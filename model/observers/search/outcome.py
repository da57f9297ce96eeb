"""What a search makes of one frame."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from model.arrays import Array
from model.gestalt.body.density import BodyModel
from model.observers.search.cloud import Cloud
from model.observers.search.scoring import Scored, aligned


@dataclass(frozen=True)
class Outcome:
    cloud: Cloud
    scored: Scored  # of (hypotheses,), best first
    weight: Array  # (hypotheses,) sums to 1
    presence: float  # that the dots show a body
    thoroughness: float  # that no better binding has been overlooked
    changed: bool  # whether this is another body than in the frame before
    mirror_first: bool  # for flat dots: whether the leader's mirror image is the one to show

    @cached_property
    def slots(self) -> Array:
        """(joints,) the leader's; -1 for a hidden joint."""
        return np.append(self.cloud.slots, -1)[self.scored.hypotheses.assignment[0]]

    @property
    def clarity(self) -> float:
        """That the true binding is among the hypotheses."""
        return self.presence * self.thoroughness

    @property
    def confidence(self) -> float:
        return self.clarity * float(self.weight[0])

    def without(self, slot: int) -> Self:
        hypotheses = self.scored.hypotheses
        others = np.where(self.cloud.slots[hypotheses.assignment] == slot, -1, hypotheses.assignment)
        return replace(self, scored=replace(self.scored, hypotheses=replace(hypotheses, assignment=others)))

    def followed(self, cloud: Cloud, body: BodyModel) -> Self:
        """The same hypotheses and scores, in a later cloud of the same dots. Hidden joints go along."""
        scored, assignment = self.scored, self.scored.hypotheses.assignment
        bound = (assignment >= 0)[..., None]  # (hypotheses, joints, 1)
        moves = (cloud.position - self.cloud.position)[assignment] * bound
        common = moves.sum(axis=1, keepdims=True) / bound.sum(axis=1, keepdims=True)
        joints = scored.perspective.to_seen(scored.hypotheses.posture) + np.where(bound, moves, common)
        scored = Scored(*aligned(body, assignment, joints), scored.score, scored.gain)
        return replace(self, cloud=cloud, scored=scored, changed=False)
