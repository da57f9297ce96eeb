"""A percept against the truth. NaN where the truth is unknown or the observer has no guess."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.arrays import Array, Batch
from model.geometry import degrees_between
from model.observers.interface import Percept, Perspective
from model.stimulus.dots import Truth


@dataclass(frozen=True)
class Scores(Batch):
    fbe: Array  # () feature binding error, eq. 3.18
    od: Array  # () orientation difference in degrees, eq. 3.25
    td: Array  # () translation difference in cm, eq. 3.26
    right: Array  # () joints bound to their own dot, or rightly left unbound
    correct: Array  # (joints,) which those are; none where the truth is unknown


def score(percept: Percept, truth: Truth, flat: Array, twins: Sequence[int]) -> Scores:
    """Flat dots have two right readings, and count by the nearer one; nor does their depth count."""
    assignment, view = truth.assignment, Perspective(truth.rotation, truth.scale, truth.translation)
    if flat.any():
        mirror = assignment[:, twins]
        nearer = flat & (
            (percept.assignment == mirror).sum(axis=1) > (percept.assignment == assignment).sum(axis=1)
        )
        assignment = np.where(nearer[:, None], mirror, assignment)
        view = Perspective.stack([view, view.mirrored()])[nearer.astype(int), np.arange(len(flat))]

    ideal = assignment[..., None] == np.arange(percept.binding.shape[-1])  # (trials, joints, slots)
    origin = np.zeros_like(view.translation[:, None])
    miss = percept.perspective.to_seen(origin) - view.to_seen(origin)
    miss[flat, :, 2:] = 0
    correct = (percept.assignment == assignment) & truth.known[:, None]
    values = (
        np.linalg.norm(percept.binding - ideal, axis=-1).sum(axis=-1),
        degrees_between(percept.perspective.rotation, view.rotation),
        percept.perspective.scale * np.linalg.norm(miss, axis=(1, 2)),
        correct.sum(axis=-1),
    )
    fbe, od, td, right = (np.where(truth.known, value, np.nan) for value in values)
    return Scores(fbe, od, td, right, correct)


def lock_step(right: Array) -> Array:
    """(steps, ...) booleans to the step from which all are true; inf where the last is false."""
    steps = np.arange(1, len(right) + 1).reshape(-1, *[1] * (right.ndim - 1))
    return np.where(right[-1], (steps * ~right).max(axis=0), np.inf)
