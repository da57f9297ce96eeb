"""Proposes bindings from the distances between dots alone, so in any view and at any size.

Joints are placed one after another, each judged by its distances to a few placed ones.
"""

from dataclasses import dataclass

import numpy as np

from model.arrays import Array
from model.gestalt.body.density import BodyModel
from model.observers.search.cloud import Cloud

REFERENCES = 4
WEIGHTS = np.array([1.0, 0.8, 0.6, 0.5])  # further references partly repeat the first
HIDDEN_COSTS = (3.0, 9.0, 5.0)  # with fewer dots than joints, just as many, and more
PERSEVERANCE = 8.0  # added for flat dots, whose bones look short, and where only limbs are sought
LOST_REFERENCE_COST = 0.6
WOBBLE_COST = 0.7
SCALE_SPREAD = 0.17  # of the log of the body's size, given the cloud's
CLUTTER_WIDENING = 1.2
SPARSE_WIDENING = 0.2  # with which the two estimates of the widening agree where clutter is dense
OPENING = 4  # how much wider the beam is for the first joints, which say little
TAKEN = 1e6


@dataclass(frozen=True)
class Placement:
    joint: int
    references: Array  # (references,) joints already placed
    log_distance: Array  # (references,) expected
    precision: Array  # (references,)
    rigidity: Array  # (references,) the cost of a distance's wobble, relative to its length


class Beam:
    def __init__(self, body: BodyModel) -> None:
        self.body = body
        starts = np.argsort(-body.steadiness)[: max(3, len(body.steadiness) * 2 // 3)]
        self.orders = [self._order(start) for start in starts]
        self.log_size = float(np.median(body.pair_mean[np.triu_indices_from(body.pair_mean, 1)]))

    def propose(self, cloud: Cloud, attempt: int, width: int, fixed: Array | None = None) -> Array:
        """(proposals, joints) dots, best first, -1 where hidden. Attempts start at different joints.

        `fixed` holds the dots of the joints that are settled, and -1 for those to search for.
        """
        dots, joints = len(cloud.slots), len(self.body.template)
        # Dot number `dots` stands for "hidden". Lengths are in units of the cloud's size.
        length = cloud.distance / cloud.size + np.exp(-self.log_size)
        log_length, wobble = np.zeros((2, dots + 1, dots), np.float32)
        log_length[:dots] = np.log(length) + self.log_size
        wobble[:dots] = np.sqrt(cloud.wobble) / cloud.size / length
        perseveres = cloud.flat or fixed is not None
        hidden_cost = HIDDEN_COSTS[np.sign(dots - joints) + 1] + PERSEVERANCE * perseveres

        barred = np.zeros((joints, dots + 1), np.float32)
        if fixed is not None:
            settled = np.flatnonzero(fixed >= 0)
            barred[settled] = barred[:, fixed[settled]] = TAKEN
            barred[settled, fixed[settled]] = 0

        bound = np.full((1, joints), dots)
        # Clutter widens the cloud by an unknown amount, so the attempts try sizes in a golden sequence.
        clutter = max(0, 1 - joints / dots)
        widening = max(CLUTTER_WIDENING * clutter, _sparseness(cloud, joints))
        log_scale = np.full(1, -widening * ((0.5 + 0.618 * attempt) % 1), np.float32)
        certainty = np.full(1, SCALE_SPREAD**-2, np.float32)
        cost = np.zeros(1, np.float32)
        for placed, step in enumerate(self.orders[attempt % len(self.orders)]):
            references = bound[:, step.references]  # (beam, references)
            seen = references < dots
            precision = step.precision * seen
            misfit = log_length[references] - (step.log_distance + log_scale[:, None])[..., None]
            pull = np.einsum("br,brd->bd", precision, misfit)
            firmer = certainty + precision.sum(axis=1)
            options = np.empty((len(bound), dots + 1), np.float32)
            strain = np.einsum("br,brd->bd", precision, misfit**2)  # (beam, dots)
            options[:, :dots] = (strain - pull**2 / firmer[:, None]) / 2  # less what a new size would relieve
            options[:, :dots] += step.rigidity @ wobble[references]
            options[np.arange(len(bound))[:, None], bound] = TAKEN
            options += (cost + LOST_REFERENCE_COST * (~seen).sum(axis=1))[:, None]
            options[:, dots] = cost + hidden_cost

            flat = (options + barred[step.joint]).ravel()
            most = round(width * (1 + OPENING * clutter)) if placed < 5 else width
            best = np.flatnonzero(flat < TAKEN / 2)
            if len(best) > most:
                best = np.argpartition(flat, most)[:most]
            parent, dot = np.divmod(best, dots + 1)
            found = dot < dots
            certainty = np.where(found, firmer[parent], certainty[parent])
            log_scale = log_scale[parent] + found * pull[parent, dot % dots] / certainty
            cost = flat[best]
            bound = bound[parent]
            bound[:, step.joint] = dot
        ranked = bound[np.argsort(cost)]
        return np.where(ranked < dots, ranked, -1)

    def _order(self, start: int) -> list[Placement]:
        """Next is always the joint that the placed ones say most about."""
        body = self.body
        precision = (body.pair_spread**2 + 0.02**2) ** -1
        rigidity = WOBBLE_COST * np.exp(body.pair_mean) / (body.pair_wobble + 0.7)
        telling = precision * (1 + 2 / (1 + body.pair_wobble))
        placed: list[int] = []
        order, joint = [], start
        while True:
            nearest = np.array(placed, int)[np.argsort(-telling[joint, placed])[:REFERENCES]]
            weights = WEIGHTS[: len(nearest)]
            terms = (
                body.pair_mean[joint, nearest],
                weights * precision[joint, nearest],
                rigidity[joint, nearest],
            )
            order.append(Placement(joint, nearest, *(term.astype(np.float32) for term in terms)))
            placed.append(joint)
            if len(placed) == len(precision):
                return order
            promise = np.sort(telling[:, placed], axis=1)[:, -REFERENCES:].sum(axis=1)
            promise[placed] = -1
            joint = int(promise.argmax())


def _sparseness(cloud: Cloud, joints: int) -> float:
    """The log of how much wider the cloud may be than a body, by its tightest group of so many dots."""
    if len(cloud.slots) <= joints:
        return 0.0
    reach = np.partition(cloud.distance, joints - 1)[:, joints - 1].min()
    return float(np.log(cloud.size / max(reach, 1e-3 * cloud.size))) + SPARSE_WIDENING
