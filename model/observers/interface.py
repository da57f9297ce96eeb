"""What every observer takes and gives."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from model.arrays import Array, Batch
from model.settings.observer import ObserverSettings
from model.stimulus.dots import Dots

BODY_SEEN = 0.1  # below this confidence, views say that no body is seen
SIDEWAYS = np.array([-1, 1, 1])  # mirrors the canonical frame


@dataclass(frozen=True)
class Perspective(Batch):
    """canonical = scale · rotation · seen + translation. NaN while there is no guess at all."""

    rotation: Array  # (dims, dims)
    scale: Array  # ()
    translation: Array  # (dims,)

    def to_canonical(self, seen: Array) -> Array:
        """(points, dims) to (points, dims)."""
        return self.scale[..., None, None] * seen @ self.rotation.mT + self.translation[..., None, :]

    def to_seen(self, canonical: Array) -> Array:
        return (canonical - self.translation[..., None, :]) @ self.rotation / self.scale[..., None, None]

    def mirrored(self) -> "Perspective":
        """The view from which the body's mirror image casts the same flat dots."""
        rotation = SIDEWAYS[:, None] * self.rotation * [1, 1, -1]
        return Perspective(rotation, self.scale, self.translation * SIDEWAYS)


@dataclass(frozen=True)
class Given(Batch):
    """What an experiment chooses to tell the observer. By default, nothing."""

    assignment: Array | None = None  # (joints,) slots, -1 for none
    perspective: Perspective | None = None


@dataclass(frozen=True)
class Reading(Batch):
    """What the VAEs and the behaviour module make of a bound, upright body."""

    seen: dict[str, Array]  # submodality -> (joints, cells), eqs. 3.13 to 3.15
    expected: dict[str, Array]  # the same, top-down
    latent: dict[str, Array]  # submodality, or "whole" -> (latents,)
    errors: dict[str, Array]  # submodality -> () squared prediction error
    belief: Array  # (actions,) sums to 1 at most; the rest is "none of them"
    action: Array  # () index into the model's actions; -1 if none fits
    imagining: Array  # () whether the expectation runs closed-loop


@dataclass(frozen=True)
class Rivals(Batch):
    """The competing hypotheses, best first. Unused places have weight 0."""

    weight: Array  # (hypotheses,)
    assignment: Array  # (hypotheses, joints)
    perspective: Perspective  # of (hypotheses,)
    body: Array  # (hypotheses, joints, dims) canonical


@dataclass(frozen=True)
class Percept(Batch):
    binding: Array  # (joints, slots) strengths from 0 to 1
    assignment: Array  # (joints,) the slot bound to each joint; -1 for none
    perspective: Perspective
    body: Array  # (joints, dims) the canonical body that the model expects or imagines; NaN if none
    confidence: Array  # () that the whole binding is right
    reading: Reading
    rivals: Rivals | None = None  # for flat dots, the first two are the mirror readings


class Observer(Protocol):
    """Built as Observer(model, settings, trials). Dots and percepts lead with an axis of trials."""

    settings: ObserverSettings  # may be replaced between steps

    def step(self, dots: Dots, given: Given) -> Percept: ...
