"""Proposes bindings that differ a little from a good one."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from model.arrays import Array
from model.gestalt.body import BodyModel


def side_swaps(body: BodyModel) -> Array:
    """(swaps, joints) reorderings that exchange left and right: the whole body first, then parts of it."""
    own = np.arange(len(body.twins))
    below = np.eye(len(own), dtype=bool)  # [a, b]: b hangs on a
    for _ in own:
        below[:, body.links[0]] |= below[:, body.links[1]]
    pairs = own[own < body.twins]
    parts = np.concatenate([np.ones((1, len(own)), bool), below[pairs], np.eye(len(own), dtype=bool)[pairs]])
    return np.array(list(dict.fromkeys(map(tuple, np.where(parts | parts[:, body.twins], body.twins, own)))))


def best_assignment(gain: Array, least: float = 0.0) -> Array:
    """(joints,) the dots of greatest total gain, leaving hidden each joint that gains less than `least`."""
    joints, dots = linear_sum_assignment(np.maximum(gain, least), maximize=True)
    assignment = np.full(len(gain), -1)
    assignment[joints] = np.where(gain[joints, dots] > least, dots, -1)
    return assignment


def adopted(assignment: Array, gain: Array, new: Array) -> Array:
    """The assignment, with its hidden joints bound to fitting dots among the `new` ones."""
    offers = best_assignment(np.where((assignment < 0)[:, None] & new, gain, -1))
    return np.maximum(assignment, offers)


def runners_up(assignment: Array, gain: Array) -> Array:
    """(joints, joints): each joint in turn takes its second-best dot, and gives its own to that dot's joint."""
    joints = np.arange(len(assignment))
    second = np.where(assignment[:, None] == np.arange(gain.shape[1]), -np.inf, gain).argmax(axis=1)
    changed = np.where(assignment == second[:, None], assignment[:, None], assignment)
    changed[joints, joints] = second
    return changed
