"""From the room to the pixels of one panel, with a camera that keeps the dots in view."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF

from model.arrays import Array
from model.geometry import euler_matrix, in_dims

DISTANCE = 7.0  # of the camera, in half heights of the view
FILL, FULLEST, EMPTIEST = 0.84, 0.93, 0.4  # of the panel: what the dots take at rest, at most and at least
DRIFT_SECONDS = 4.0  # the camera follows lazily, so that a shift or a change of size can be seen
CATCH_SECONDS = 0.25
PURSUIT_SECONDS = 0.12  # but it keeps up with a body that travels


def eased(seconds: float, lag: float) -> float:
    """The share of the way to its target that a value with that time constant goes."""
    return 1 - math.exp(-seconds / lag)


@lru_cache(maxsize=8)
def camera_axes(azimuth: float, elevation: float) -> Array:
    """Rows: right, up, and toward the camera."""
    return euler_matrix(np.radians([elevation, -azimuth, 0]))


@dataclass(frozen=True)
class Projection:
    box: QRectF
    axes: Array
    centre: Array
    reach: float  # the length in the room that half the panel's height shows
    distance: float = DISTANCE

    def project(self, points: Array) -> tuple[Array, Array]:
        """(..., dims) to pixels (..., 2), and how much nearness enlarges each point (...)."""
        view = (in_dims(points, 3) - self.centre) @ self.axes.T / self.reach
        nearness = self.distance / np.maximum(self.distance - view[..., 2], 0.3 * self.distance)
        half = self.box.height() / 2
        return view[..., :2] * nearness[..., None] * (half, -half) + self.box.center().toTuple(), nearness


class Framing:
    """Where a camera looks. It never loses a body that travels, grows or shrinks."""

    def __init__(self) -> None:
        self.centre, self.reach, self.floor = np.zeros(3), 100.0, -80.0
        self._held: Array | None = None  # the half width and half height of the dots, at their recent widest

    def shrink(self, factor: float) -> None:
        """With dots that have just been scaled so."""
        self.centre, self.reach, self.floor = factor * self.centre, factor * self.reach, factor * self.floor
        self._held = None if self._held is None else factor * self._held

    def follow(self, points: Array, axes: Array, aspect: float, seconds: float, travels: bool) -> None:
        points = in_dims(points[np.isfinite(points).all(axis=1)], 3)
        if not len(points):
            return
        view, lowest = points @ axes.T, float(points[:, 1].min())
        low, high = view.min(axis=0), view.max(axis=0)
        middle, half = (low + high) / 2, (high - low) / 2
        drift = 1.0 if self._held is None else eased(seconds, DRIFT_SECONDS)
        self._held = (
            half if self._held is None else np.maximum(half, self._held + drift * (half - self._held))
        )
        self._held = np.minimum(self._held, 2 * half.max())
        sides = np.array([aspect, 1, 1])
        if needed := float((self._held / sides)[:2].max()):
            fitting = min(max(self.reach, needed / FULLEST), needed / EMPTIEST)
            self.reach *= (fitting / self.reach) ** max(drift, eased(seconds, CATCH_SECONDS))
            self.reach *= (needed / FILL / self.reach) ** drift
            self.reach = max(self.reach, float((half / sides)[:2].max()) / FULLEST)
        slack = np.maximum(FULLEST * self.reach * sides - half, 0) * (0.9, 0.9, 0.3)  # near dots look larger
        pursuit = max(drift, travels * eased(seconds, PURSUIT_SECONDS))
        offset = np.clip((axes @ self.centre - middle) * (1 - pursuit), -slack, slack)
        self.centre = (middle + offset) @ axes
        self.floor = min(lowest, self.floor + drift * (lowest - self.floor))
        self.floor = max(self.floor, lowest - 0.5 * self.reach)
