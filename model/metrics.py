"""A percept against the truth. NaN where the truth is unknown or the observer has no guess."""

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


def score(percept: Percept, truth: Truth) -> Scores:
    ideal = truth.assignment[..., None] == np.arange(percept.binding.shape[-1])  # (joints, slots)
    origin = np.zeros_like(truth.translation[..., None, :])
    seen_origin = Perspective(truth.rotation, truth.scale, truth.translation).to_seen(origin)
    values = (
        np.linalg.norm(percept.binding - ideal, axis=-1).sum(axis=-1),
        degrees_between(percept.perspective.rotation, truth.rotation),
        np.linalg.norm(percept.perspective.to_canonical(seen_origin), axis=(-2, -1)),
        (percept.assignment == truth.assignment).sum(axis=-1),
    )
    return Scores(*(np.where(truth.known, value, np.nan) for value in values))


def lock_step(right: Array) -> Array:
    """(steps, ...) booleans to the step from which all are true; inf where the last is false."""
    steps = np.arange(1, len(right) + 1).reshape(-1, *[1] * (right.ndim - 1))
    return np.where(right[-1], (steps * ~right).max(axis=0), np.inf)
