"""Random draws, one for each display."""

import numpy as np

from model.arrays import Array


class Chance:
    def __init__(self, rng: np.random.Generator, displays: int) -> None:
        self.rng, self.displays = rng, displays

    def happens(self, share: float | Array, *shape: int) -> Array:
        return self.rng.random((self.displays, *shape), np.float32) < share

    def between(self, low: float, high: float, *shape: int) -> Array:
        return low + (high - low) * self.rng.random((self.displays, *shape), np.float32)

    def log_between(self, low: float, high: float, *shape: int) -> Array:
        return low * (high / low) ** self.between(0, 1, *shape)

    def normal(self, spread: float | Array, *shape: int) -> Array:
        return spread * self.rng.standard_normal((self.displays, *shape), np.float32)

    def scatter(self, spread: float | Array, *shape: int) -> Array:
        """Normal in the picture plane, as complex numbers."""
        return spread * self.normal(1, *shape, 2).view(np.complex64)[..., 0]

    def below(self, count: int, *shape: int) -> Array:
        return self.rng.integers(count, size=(self.displays, *shape))
