"""Proposes bindings that differ a little from a good one."""

from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from model.arrays import Array
from model.gestalt.body.density import BodyModel
from model.observers.search.scoring import Hypotheses, Scored

NEAR = 3  # small changes that are tried in one round
BARS = (-5.0, 5.0)  # the gains below which an eager and a strict variant call a joint hidden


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

    def propose(self, scored: Scored, attempt: int) -> Hypotheses:
        """Variants of the leader, and each hypothesis bound afresh by what it expects."""
        leader = scored.hypotheses.assignment[0]  # (joints,)
        gain = scored.gain[0]  # (joints, dots)
        swapped = leader[self.swaps]
        near = np.concatenate([swapped, _runners_up(leader, gain)])
        total = np.where(near >= 0, gain[np.arange(len(gain)), near], 0).sum(axis=1)
        # Gains judge one joint at a time and so misjudge whole limbs, which take turns instead.
        turns = swapped[attempt % max(1, len(swapped)) :][:1]
        rebound = [best_assignment(gain, bar) for bar in BARS]
        near = np.concatenate([near[np.argsort(-total)[:NEAR]], turns, rebound])
        revised = np.array([best_assignment(each) for each in scored.gain])
        parents = [0] * len(near) + list(range(len(revised)))
        return replace(scored.hypotheses[parents], assignment=np.concatenate([near, revised]))


def best_assignment(gain: Array, least: float = 0.0) -> Array:
    """(joints,) the dots of greatest total gain, leaving hidden each joint that gains less than `least`."""
    joints, dots = linear_sum_assignment(np.maximum(gain, least), maximize=True)
    assignment = np.full(len(gain), -1)
    assignment[joints] = np.where(gain[joints, dots] > least, dots, -1)
    return assignment


def adopted(assignment: Array, gain: Array, new: Array) -> Array:
    """The assignment, with its hidden joints bound to fitting dots among the `new` ones."""
    free = new & ~np.isin(np.arange(len(new)), assignment)
    return np.maximum(assignment, best_assignment(np.where((assignment < 0)[:, None] & free, gain, -1)))


def _runners_up(assignment: Array, gain: Array) -> Array:
    """(joints, joints): each joint in turn trades its dot for its second-best one."""
    joints = np.arange(len(assignment))
    second = np.where(assignment[:, None] == np.arange(gain.shape[1]), -np.inf, gain).argmax(axis=1)
    changed = np.where(assignment == second[:, None], assignment[:, None], assignment)
    changed[joints, joints] = second
    return changed
