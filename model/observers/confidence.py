"""Reads a soft binding matrix: which dot each joint holds, and how far that can be trusted."""

import numpy as np

from model.arrays import Array
from model.gestalt.codes import Gestalt
from model.settings.gradient import GradientSettings
from model.stimulus.dots import Dots

BOUND = 0.2  # a weaker binding names no dot
MEMORY_SECONDS = 0.25
# Log odds: a constant, then weights of the log mean and the log worst misfit. Fitted on training people
# whom the models had not learned, in turned, masked, thinned and scrambled displays.
WEIGHTS = np.array([0.3, 3.05, -5.05])


def strongest(binding: Array) -> Array:
    """Each joint's strongest slot; -1 if that is weak, or if another joint holds it more strongly."""
    if not binding.shape[-1]:
        return np.full(binding.shape[:-1], -1)
    slot = binding.argmax(axis=-1)
    mutual = np.take_along_axis(binding.argmax(axis=-2), slot, axis=-1) == np.arange(binding.shape[-2])
    return np.where(mutual & (binding.max(axis=-1) > BOUND), slot, -1)


class Confidence:
    """That the whole binding is right: no joint lacks a dot, and none fits much worse than the others."""

    def __init__(self, trials: int) -> None:
        self._misfit = np.ones((trials, 2))  # running means of the mean and of the worst

    def step(
        self, dots: Dots, assignment: Array, codes: Gestalt, target: Gestalt, rule: GradientSettings
    ) -> Array:
        """`codes` are the slots', and `target` is the joints'."""
        bound = assignment >= 0
        count = bound.sum(axis=1)
        if not count.any():
            return np.zeros(len(count))
        error, energy = np.zeros(bound.shape), np.full(bound.shape, 1e-9)
        for name, code in codes.items():
            own = code.detach().numpy()[np.arange(len(count))[:, None], assignment]
            expected, weight = target[name].numpy(), getattr(rule, f"{name}_weight")
            error += weight * np.vecdot(own - expected, own - expected)
            energy += weight * (np.vecdot(own, own) + np.vecdot(expected, expected))
        misfit = bound * error / energy  # 0 for a perfect match, 1 for none
        now = np.stack([misfit.sum(axis=1) / np.maximum(count, 1), misfit.max(axis=1)], axis=1)
        share = -np.expm1(-dots.seconds / MEMORY_SECONDS) * (count > 0)
        self._misfit += share[:, None] * (now - self._misfit)
        log_odds = WEIGHTS[0] + np.log(self._misfit + 1e-3) @ WEIGHTS[1:]
        whole = (count > 0) & (count == np.minimum(dots.visible.sum(axis=1), bound.shape[1]))
        return whole / (1 + np.exp(-log_odds))
