"""What a source gives, and what the tracker makes of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from model.arrays import Array, Batch


@dataclass(frozen=True)
class Frame:
    """What a camera would give."""

    time: float  # in seconds. The same time again is the same instant, seen anew
    points: Array  # (points, 2 or 3) in no promised order; a row of NaN is no point


@dataclass(frozen=True)
class Spacing(Batch):
    """The distances between the dots, which no view can change."""

    distance: Array  # (slots, slots) the running mean
    wobble: Array  # (slots, slots) the running variance, beyond what the noise explains
    watched: Array  # (slots, slots) the seconds for which each pair has been seen
    size: Array  # () the median distance between two dots
    noise: Array  # () the standard deviation of a dot's jitter
    changed: Array  # () whether most distances are new or have just jumped: another scene


@dataclass(frozen=True)
class Dots(Batch):
    """One frame. A dot keeps its slot, also while it is dark. Slots are added, but never taken away."""

    position: Array  # (slots, dims) in the model's dims; NaN where the slot shows nothing
    velocity: Array  # (slots, dims) per second, free of jumps of the view or the clip; 0 where unknown
    new: Array  # (slots,) whether the slot has just been given to another dot
    sure: Array  # (slots,) whether the dot is, beyond doubt, the one that the slot last showed
    seconds: Array  # () since the frame before
    flat: Array  # () whether the depth is missing; z is then 0
    spacing: Spacing | None = None  # for the observers; a snapshot does not keep it

    @cached_property
    def visible(self) -> Array:
        return np.isfinite(self.position[..., 0])
