"""Proposes bindings that differ a little from a good one."""

from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from model.arrays import Array
from model.gestalt.body.density import BodyModel
from model.observers.search.scoring import Hypotheses, Scored


class Variants:
    def __init__(self, body: BodyModel) -> None:
        own = np.arange(len(body.twins))
        below = np.eye(len(own), dtype=bool)  # [a, b]: b hangs on a
        for _ in own:
            below[:, body.links[0]] |= below[:, body.links[1]]
        pairs = own < body.twins
        parts = np.concatenate([below[pairs], np.eye(len(own), dtype=bool)[pairs]])
        # Reorderings that exchange left and right in a limb, or in a single joint.
        self.swaps = np.unique(np.where(parts | parts[:, body.twins], body.twins, own), axis=0)
        limbs = self.swaps[(self.swaps != own).sum(axis=1) > 2] != own
        self.limbs = limbs if len(limbs) else below

    def without_limbs(self, assignment: Array, attempt: int) -> Array:
        """The assignment with a pair of limbs set free, another pair in each attempt."""
        return np.where(self.limbs[attempt % len(self.limbs)], -1, assignment)

    def propose(self, scored: Scored) -> Hypotheses:
        """The leader with sides exchanged, and each hypothesis bound afresh by what it expects."""
        swapped = scored.hypotheses.assignment[0, self.swaps]
        revised = np.array([best_assignment(gain) for gain in scored.gain])
        parents = [0] * len(swapped) + list(range(len(revised)))
        return replace(scored.hypotheses[parents], assignment=np.concatenate([swapped, revised]))


def best_assignment(gain: Array) -> Array:
    """(joints,) the dots of greatest total gain, leaving hidden each joint that gains nothing."""
    joints, dots = linear_sum_assignment(np.maximum(gain, 0), maximize=True)
    assignment = np.full(len(gain), -1)
    assignment[joints] = np.where(gain[joints, dots] > 0, dots, -1)
    return assignment


def adopted(assignment: Array, gain: Array, new: Array) -> Array:
    """The assignment, with its hidden joints bound to fitting dots among the `new` ones."""
    free = new & ~np.isin(np.arange(len(new)), assignment)
    return np.maximum(assignment, best_assignment(np.where((assignment < 0)[:, None] & free, gain, -1)))
