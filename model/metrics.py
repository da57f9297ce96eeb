"""A percept against the truth. NaN where the truth is unknown or the observer has no guess."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.arrays import Array, Batch
from model.geometry import degrees_between
from model.observers.interface import Percept, Perspective
from model.stimulus.source import Truth


@dataclass(frozen=True)
class Scores(Batch):
    fbe: Array  # () feature binding error, eq. 3.18
    od: Array  # () orientation difference in degrees, eq. 3.25
    td: Array  # () translation difference in cm, eq. 3.26
    right: Array  # () joints bound to their own dot, or rightly left unbound
    correct: Array  # (joints,) which those are; none where the truth is unknown


def score(percept: Percept, truth: Truth, flat: Array, twins: Sequence[int]) -> Scores:
    """Of the first body. Flat dots fit two mirror images, and count by the nearer, without depth."""
    body = percept.bodies[0]
    assignment = truth.assignment  # (trials, joints)
    view = Perspective(truth.rotation, truth.scale, truth.translation)
    if flat.any():
        mirror = assignment[:, twins]
        agreement = (body.assignment == assignment).sum(axis=1)
        mirrored = flat & ((body.assignment == mirror).sum(axis=1) > agreement)
        assignment = np.where(mirrored[:, None], mirror, assignment)
        view = Perspective.stack([view, view.mirrored()])[mirrored.astype(int), np.arange(len(flat))]

    ideal = assignment[..., None] == np.arange(body.binding.shape[-1])  # (trials, joints, slots)
    origin = np.zeros_like(view.translation[:, None])
    miss = body.perspective.to_seen(origin) - view.to_seen(origin)  # (trials, 1, dims)
    miss[flat, :, 2:] = 0
    correct = (body.assignment == assignment) & truth.known[:, None]
    known = np.where(truth.known, 1, np.nan)
    return Scores(
        fbe=known * np.linalg.norm(body.binding - ideal, axis=-1).sum(axis=-1),
        od=known * degrees_between(body.perspective.rotation, view.rotation),
        td=known * body.perspective.scale * np.linalg.norm(miss, axis=(1, 2)),
        right=known * correct.sum(axis=-1),
        correct=correct,
    )


def lock_step(right: Array) -> Array:
    """(steps, ...) booleans to the step from which all are true; inf where the last is false."""
    steps = np.arange(1, len(right) + 1).reshape(-1, *[1] * (right.ndim - 1))
    return np.where(right[-1], (steps * ~right).max(axis=0), np.inf)
