"""One trial's visible dots, numbered from 0, as the search works with them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from model.arrays import Array
from model.observers.search.hints import Hints
from model.tracking.dots import Dots


@dataclass(frozen=True)
class Cloud:
    slots: Array  # (dots,) rising
    position: Array  # (dots, 3)
    velocity: Array  # (dots, 3)
    new: Array  # (dots,) whether the slot held another dot before
    sure: Array  # (dots,) whether it is beyond doubt the dot that it held
    distance: Array  # (dots, dots) this and the next four as in Spacing
    wobble: Array
    size: float
    noise: float
    changed: bool
    seconds: float  # since the frame before
    flat: bool
    hints: Hints | None = None  # of flat dots, if the model has a proposer

    @classmethod
    def of(cls, dots: Dots, trial: int) -> Self:
        spacing = dots.spacing
        assert spacing is not None
        slots = np.flatnonzero(np.isfinite(dots.position[trial, :, 0]))
        return cls(
            slots,
            dots.position[trial, slots],
            dots.velocity[trial, slots],
            dots.new[trial, slots],
            dots.sure[trial, slots],
            spacing.distance[trial, slots][:, slots],
            spacing.wobble[trial, slots][:, slots],
            float(spacing.size[trial]),
            float(spacing.noise[trial]),
            bool(spacing.changed[trial]),
            float(dots.seconds[trial]),
            bool(dots.flat[trial]),
        )

    def among(self, dots: Array) -> Self:
        """Just those dots, as a cloud of their own."""
        distance = self.distance[dots][:, dots]
        apart = np.sort(distance[distance > 0])
        return replace(
            self,
            slots=self.slots[dots],
            position=self.position[dots],
            velocity=self.velocity[dots],
            new=self.new[dots],
            sure=self.sure[dots],
            distance=distance,
            wobble=self.wobble[dots][:, dots],
            size=float(apart[len(apart) // 2]) if len(apart) else self.size,
            hints=self.hints and self.hints.among(dots),
        )

    def dots_in(self, slots: Array) -> Array:
        """The number of the dot in each of those slots; -1 where there is none."""
        return np.where((slots[:, None] == self.slots).any(axis=1), np.searchsorted(self.slots, slots), -1)

    def successors(self, before: Self) -> Array:
        """What each of an earlier cloud's numbers, and -1, has become; -1 for a dot that is gone."""
        dots = np.append(self.dots_in(before.slots), -1)
        return np.where(np.append(self.new, True)[dots], -1, dots)
