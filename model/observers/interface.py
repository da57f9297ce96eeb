"""What every observer takes and gives."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from model.arrays import Array, Batch
from model.gestalt.model import GestaltModel
from model.settings.observer import ObserverSettings
from model.tracking.dots import Dots

BODY_SEEN = 0.1  # below this confidence, views say that no body is seen
ANOTHER_BODY = 0.25  # the share of joints that must change their dots, for a body not to continue the last
SIDEWAYS = np.array([-1, 1, 1])  # mirrors the canonical frame
ASKEW = 0.38  # sin 22.5°, from which a part of a direction is named: eight equal sectors, as on a compass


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
    """What the VAEs and the behaviour module make of a bound, upright body.

    Actions are indices into the model's. Their number stands for none, so that it names no action by mistake.
    """

    seen: dict[str, Array]  # submodality -> (joints, cells), eqs. 3.13 to 3.15
    expected: dict[str, Array]  # the same, top-down
    latent: dict[str, Array]  # submodality, or "whole" -> (latents,)
    errors: dict[str, Array]  # submodality -> () squared prediction error
    belief: Array  # (actions,) sums to 1 at most; the rest is "none of them"
    action: Array  # () that is seen
    imagined: Array  # () the action under which the expectation runs closed-loop

    @property
    def imagining(self) -> Array:
        return self.imagined < self.belief.shape[-1]


@dataclass(frozen=True)
class Rivals(Batch):
    """The competing hypotheses or views, best first. Unused places have a weight of 0 and no perspective."""

    weight: Array  # (places,)
    assignment: Array  # (places, joints)
    perspective: Perspective  # of (places,)
    posture: Array  # (places, joints, dims) canonical
    error: Array | None = None  # (places,) of prediction, where that is what they compete by


@dataclass(frozen=True)
class Direction(Batch):
    """Which way a body faces and moves. The words are those of one trial, and empty where none applies."""

    facing: Array  # (3,) the canonical +z as it is seen; NaN where no body is
    moving: Array  # () 1 forward, -1 backward, 0 neither

    @property
    def facing_words(self) -> list[str]:
        """Left or right, up or down in the picture, and toward the viewer or away."""
        ways = (("left", "right"), ("down", "up"), ("away", "toward"))
        parts = zip(ways, self.facing.tolist(), strict=True)
        return [way[part > 0] for way, part in parts if abs(part) > ASKEW]

    @property
    def moving_word(self) -> str:
        return ("", "forward", "backward")[self.moving]


@dataclass(frozen=True)
class Body(Batch):
    binding: Array  # (joints, slots) strengths from 0 to 1
    assignment: Array  # (joints,) the slot bound to each joint; -1 for none
    perspective: Perspective
    posture: Array  # (joints, dims) canonical, as the model expects or imagines it; NaN if it has none
    confidence: Array  # () that the whole binding is right
    reading: Reading
    rivals: Rivals | None = None
    direction: Direction | None = None  # the run adds it, for a model in 3D
    presence: Array | None = None  # () that the dots show a body at all, where an observer judges that apart


@dataclass(frozen=True)
class Percept(Batch):
    """The bodies that an observer looks for. One that it does not see has a confidence near 0.

    The properties are those of the first.
    """

    bodies: tuple[Body, ...]

    def place(self, wanted: int) -> int:
        """That place among the bodies, or the first if there are fewer."""
        return wanted if wanted < len(self.bodies) else 0

    @property
    def binding(self) -> Array:
        return self.bodies[0].binding

    @property
    def assignment(self) -> Array:
        return self.bodies[0].assignment

    @property
    def perspective(self) -> Perspective:
        return self.bodies[0].perspective

    @property
    def body(self) -> Array:
        """Its posture."""
        return self.bodies[0].posture

    @property
    def confidence(self) -> Array:
        return self.bodies[0].confidence

    @property
    def presence(self) -> Array | None:
        return self.bodies[0].presence

    @property
    def reading(self) -> Reading:
        return self.bodies[0].reading

    @property
    def rivals(self) -> Rivals | None:
        return self.bodies[0].rivals

    @property
    def direction(self) -> Direction | None:
        return self.bodies[0].direction


class Observer(ABC):
    """Dots and percepts lead with an axis of trials."""

    def __init__(self, model: GestaltModel, settings: ObserverSettings, trials: int) -> None:
        self.model = model
        self.settings = settings  # may be replaced between steps
        self.trials = trials

    @staticmethod
    def suits(model: GestaltModel) -> bool:
        """Whether it can work with that model."""
        return True

    @abstractmethod
    def step(self, dots: Dots, given: Given) -> Percept: ...
