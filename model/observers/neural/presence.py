"""Whether the dots show a body at all, which is less than being sure of every joint."""

import numpy as np
from scipy.special import expit

from model.arrays import Array
from model.observers.rule.network import Pass
from model.tracking.dots import Dots

COUNTED = 0.87  # the share of the joints that count, the best fitting: displays often lack two of 15
WORST = 1.47  # the most that one joint counts: the error at which it would rather be hidden
MEMORY_SECONDS = 0.1
# The log odds, from a logistic regression on training walkers against their dots with exchanged paths.
CONSTANT, CONSTANT_FLAT = -41.0, -33.9  # the first is an estimate: in 3D, errors are about a third as large
WEIGHTS = np.array([-6.5, -6.6, 2.9])  # of the logs of `signs`


def signs(seen: Pass, charge: float) -> Array:
    """Of the leading copy: its error, with its tilt's charge; the mismatch of speeds; and the crowding."""
    binding = seen.binding[0]  # (joints, slots)
    counted = max(1, round(COUNTED * len(binding)))
    strain = seen.strain[0] + WORST * (1 - binding.sum(axis=1))  # (joints,)
    error = np.sort(strain.clip(0, WORST))[:counted].mean() + charge
    speeds = seen.mismatch["magnitude"][0] if "magnitude" in seen.mismatch else 0
    speed_error = (binding * speeds).sum() / max(binding.sum(), 1)
    return np.array([error + 0.02, speed_error + 0.01, max(seen.visible.sum() / counted, 1)])


class Presence:
    def __init__(self) -> None:
        self._odds: Array | None = None  # (trials,) running

    def step(self, signs: Array, dots: Dots) -> Array:
        latest = np.where(dots.flat, CONSTANT_FLAT, CONSTANT) + np.log(signs) @ WEIGHTS
        before = latest if self._odds is None else self._odds
        self._odds = before - np.expm1(-dots.seconds / MEMORY_SECONDS) * (latest - before)
        return expit(self._odds)
