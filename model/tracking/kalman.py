"""A Kalman filter of each dot's place and velocity. Without noise, the velocity is the last step's."""

import numpy as np

from model.arrays import Array, padded
from model.tracking.dots import Spacing

# Lengths are in cloud sizes, about 60 cm for a body, so that the unit does not matter.
ACCELERATION = 25.0  # a second², of a limb in brisk motion
SPEED = 4.0  # a second, of a dot that has been seen only once
COASTING_SECONDS = 0.25  # in which a dark dot takes on the velocity of the others


class Kalman:
    """All arrays lead with (trials, slots). The three axes share their variances."""

    def __init__(self, trials: int) -> None:
        self.position = np.zeros((trials, 0, 3))
        self.velocity = np.zeros((trials, 0, 3))
        self.variance = np.zeros((trials, 0))  # of the position
        self._covariance = np.zeros((trials, 0))  # of position and velocity
        self._speed_variance = np.zeros((trials, 0))

    def grow(self, slots: int) -> None:
        for name, values in vars(self).items():
            setattr(self, name, padded(values, (len(values), slots, *values.shape[2:])))

    def predict(self, seconds: Array, size: Array) -> None:
        """Takes (trials,) each."""
        dt = seconds[:, None]
        self._speed_variance = self._speed_variance + (ACCELERATION * size[:, None] * dt) ** 2
        self.variance = self.variance + dt * (2 * self._covariance + dt * self._speed_variance)
        self._covariance = self._covariance + dt * self._speed_variance
        self.position = self.position + dt[..., None] * self.velocity

    def correct(self, observed: Array, blur: Array) -> None:
        """Takes the places, NaN where none is seen, and their variances."""
        seen = np.isfinite(observed[..., 0])
        miss = np.where(seen[..., None], observed - self.position, 0)
        trust = seen / (self.variance + blur + 1e-30)
        gain = trust * self.variance
        speed_gain = trust * self._covariance
        self.position = self.position + gain[..., None] * miss
        self.velocity = self.velocity + speed_gain[..., None] * miss
        self._speed_variance = self._speed_variance - speed_gain * self._covariance
        self._covariance = self._covariance * (1 - gain)
        self.variance = self.variance * (1 - gain)

    def restart(self, which: Array, observed: Array, spacing: Spacing) -> None:
        """Those dots are where they are seen, and their past says nothing of their velocity."""
        self.position = np.where(which[..., None], observed, self.position)
        self.velocity = np.where(which[..., None], 0, self.velocity)
        self.variance = np.where(which, spacing.noise[:, None] ** 2, self.variance)
        self._covariance = np.where(which, 0, self._covariance)
        self._speed_variance = np.where(which, (SPEED * spacing.size[:, None]) ** 2, self._speed_variance)

    def coast(self, seen: Array, seconds: Array) -> None:
        """Dark dots drift along with those that are seen."""
        total = np.vecmat(seen.astype(float), self.velocity)  # (trials, 3)
        common = total / np.maximum(seen.sum(axis=1, keepdims=True), 1)
        share = ~seen * -np.expm1(-seconds / COASTING_SECONDS)[:, None]
        self.velocity = self.velocity + share[..., None] * (common[:, None] - self.velocity)

    def move(self, trial: int, linear: Array, shift: Array) -> None:
        """The view has jumped: what was at x is now at linear · x + shift."""
        self.position[trial] = self.position[trial] @ linear.T + shift
        self.velocity[trial] = self.velocity[trial] @ linear.T
