"""Reads a soft binding matrix: which dot each joint holds, and how far that can be trusted."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from model.arrays import Array
from model.tracking.dots import Dots

BOUND = 0.2  # a weaker binding names no dot
MEMORY_SECONDS = 0.1
CLEAR = 0.7  # a joint whose dot leads by this much leaves no doubt
TELLING = (0.3, 0.7)  # the shares of bound joints that any dots would fit, and that only a body does
UNDECIDED = 0.6  # the share of the confidence that one undecided joint leaves


def strongest(binding: Array) -> Array:
    """Each joint's strongest slot; -1 if that is weak, or if another joint holds it more strongly."""
    slot = binding.argmax(axis=-1)
    mutual = np.take_along_axis(binding.argmax(axis=-2), slot, axis=-1) == np.arange(binding.shape[-2])
    return np.where(mutual & (binding.max(axis=-1) > BOUND), slot, -1)


def decidedness(binding: Array, assignment: Array, dots: Array) -> Array:
    """(trials,) from 0 for a blank matrix, to 1 if as many joints as can each hold a dot clearly."""
    joints = binding.shape[1]
    own = binding * (assignment[..., None] == np.arange(binding.shape[2]))
    others = binding - own
    column_rival = np.take_along_axis(others.max(axis=1), assignment, axis=1)
    strength = own.sum(axis=2)  # (trials, joints)
    lead = (strength - np.maximum(others.max(axis=2), column_rival)) / (strength + 1e-9)
    clarity = np.sort(np.clip(lead / CLEAR, 0, 1))[:, ::-1]
    counted = np.arange(joints) < dots[:, None]  # with fewer dots, the other joints are hidden
    mean = (clarity * counted).sum(axis=1) / np.clip(dots, 1, joints)
    return mean * UNDECIDED ** ((1 - clarity) * counted).sum(axis=1)


class Confidence:
    """That the whole binding is right: it is decided, the dots fit, and none fits much worse."""

    def __init__(self, trials: int, weights: Sequence[float]) -> None:
        """The log odds have a constant, and weights for the log of the mean and of the worst error."""
        self.weights = np.array(weights)
        self.log_errors = np.zeros((trials, 2))  # running means, of the mean and of the worst

    def step(
        self, binding: Array, assignment: Array, errors: Array, dots: Dots, odds: Array | float = 0.0
    ) -> Array:
        """`errors` are (trials, joints, slots), of each pair. `odds` are added to the log odds."""
        bound = assignment >= 0
        count = bound.sum(axis=1)
        own = bound * np.take_along_axis(errors, assignment[..., None], axis=2)[..., 0]  # (trials, joints)
        now = np.stack([own.sum(axis=1) / np.maximum(count, 1), own.max(axis=1)], axis=1)
        share = -np.expm1(-dots.seconds / MEMORY_SECONDS) * (count > 0)
        self.log_errors += share[:, None] * (np.log(now + 1e-3) - self.log_errors)
        fit = expit(self.weights[0] + self.log_errors @ self.weights[1:] + odds)
        enough = np.interp(count / bound.shape[1], TELLING, (0, 1))
        return fit * enough * decidedness(binding, assignment, dots.visible.sum(axis=1))
