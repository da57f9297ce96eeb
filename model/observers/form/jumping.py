"""Whether dots jump, or keep to their paths as joints do."""

import numpy as np

from model.arrays import Array
from model.geometry import distances

LEAP = 0.1  # in radii of the cloud, by which a dot that has jumped lies off every path
JUMPS = 4.0  # a second, of each dot. The joints of brisk actions at 15 frames a second make up to 3
MEMORY_SECONDS = 0.5


class Jumping:
    def __init__(self) -> None:
        self._before: tuple[Array, Array] | None = None  # positions and velocities
        self._watched = 0.0
        self._rate = 0.0

    def step(self, points: Array, velocity: Array, seconds: float) -> bool:
        if self._before and seconds:
            expected = self._before[0] + seconds * self._before[1]
            radius = np.sqrt(points.var(axis=0).sum())
            jumped = (distances(points, expected).min(axis=1) > LEAP * radius).mean()
            self._watched += seconds
            self._rate += min(1, seconds / min(self._watched, MEMORY_SECONDS)) * (
                jumped / seconds - self._rate
            )
        self._before = points, velocity
        return self._rate > JUMPS
