"""Small groups of markers with a value whose sign is the same on everyone, however their spans differ."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from model.arrays import Array
from model.geometry import distances
from model.labelling.statistics import middle_and_spread

OUTLIERS = 0.01  # the share of spans and signs that say nothing, as in a posture that was never learned
WEIGHT = 0.9  # beside that of a marker's most rigid span
BEST_SIGN = WEIGHT * math.log(2)


@dataclass(frozen=True, eq=False)
class Signs(ABC):
    groups: Array  # (groups, members)
    steepness: Array  # (groups,) the log odds of the usual sign against the other, per unit of the value

    @staticmethod
    @abstractmethod
    def measure(members: Array) -> Array:
        """(3, members, ...) coordinates to (...) values."""

    @abstractmethod
    def trials(self, postures: Array, dots: Array) -> Array:
        """(groups, members, frames, dots) the values with each dot in the place of each member."""

    @classmethod
    def surest(cls, choices: Iterable[Array], each: int, postures: Array, doubt: float) -> Self:
        """So many of each choice of groups, by the postures, whose spread is taken `doubt` times."""
        found = {}
        for groups in choices:
            values = cls.measure(postures.T[:, groups.T])  # (groups, postures)
            mean = np.nanmean(values, axis=1)
            variance = doubt**2 * np.nanvar(values, axis=1) + 1e-9
            for best in np.argsort(-(mean**2) / variance)[:each]:
                found[tuple(groups[best])] = 2 * mean[best] / variance[best]
        return cls(np.array(list(found)), np.array(list(found.values())))

    def values(self, postures: Array) -> Array:
        """(frames, markers, 3) to (groups, frames)."""
        return self.measure(postures.T[:, self.groups.T])

    def scores(self, values: Array, groups: Array | slice = slice(None)) -> Array:
        """(groups, ...) A value near 0 says little, and NaN stays NaN."""
        steepness = self.steepness[groups].astype(np.float32)[(..., *[None] * (values.ndim - 1))]
        return WEIGHT * np.log1p((1 - 2 * OUTLIERS) * np.tanh(steepness * values / 2))

    def fitted(self, postures: Array) -> Self:
        middle, spread, measured = middle_and_spread(self.values(postures))
        steepness = 2 * middle / (spread**2 + (middle / 2) ** 2 + 1e-9)
        return replace(self, steepness=np.where(measured, steepness, self.steepness))


class Corners(Signs):
    """The signed volume of four neighbours. Spans cannot tell a shape from its mirror image."""

    @staticmethod
    def measure(members: Array) -> Array:
        (ax, bx, cx), (ay, by, cy), (az, bz, cz) = members[:, 1:] - members[:, :1]
        return ax * (by * cz - bz * cy) + ay * (bz * cx - bx * cz) + az * (bx * cy - by * cx)

    def trials(self, postures: Array, dots: Array) -> Array:
        others = self.groups[:, [[1, 3, 2], [0, 2, 3], [0, 3, 1], [0, 1, 2]]]  # in orders that keep the sign
        first, second, third = np.moveaxis(postures[:, others.reshape(-1, 3)], 2, 0)
        normals = np.cross(second - first, third - first)
        volumes = normals @ dots.mT - np.vecdot(normals, first)[..., None]  # (frames, groups · 4, dots)
        return volumes.swapaxes(0, 1).reshape(-1, 4, *dots.shape[:2])


class Orders(Signs):
    """How much farther the first of two neighbours is from a third. That holds wherever their plate sits."""

    @staticmethod
    def measure(members: Array) -> Array:
        first, second = np.sqrt(((members[:, :2] - members[:, 2:]) ** 2).sum(axis=0))
        return first - second

    def trials(self, postures: Array, dots: Array) -> Array:
        first, second, third = distances(postures, dots).swapaxes(0, 1)[self.groups.T]
        ends = postures.swapaxes(0, 1)[self.groups.T]  # (3, groups, frames, 3)
        first_held, second_held = np.linalg.norm(ends[:2] - ends[2], axis=-1, keepdims=True)
        return np.stack([third - second_held, first_held - third, first - second], axis=1)
