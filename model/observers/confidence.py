"""Reads a soft binding matrix: which dot each joint holds, and how far that can be trusted."""

import numpy as np

from model.arrays import Array
from model.gestalt.codes import Gestalt
from model.stimulus.dots import Dots

BOUND = 0.2  # a weaker binding names no dot
MEMORY_SECONDS = 0.25
WEIGHTS = np.array([0.0, 0, 0, 0, 0])


def strongest(binding: Array) -> Array:
    """Each joint's strongest slot; -1 if that is weak, or if another joint holds it more strongly."""
    if not binding.shape[-1]:
        return np.full(binding.shape[:-1], -1)
    slot = binding.argmax(axis=-1)
    mutual = np.take_along_axis(binding.argmax(axis=-2), slot, axis=-1) == np.arange(binding.shape[-2])
    return np.where(mutual & (binding.max(axis=-1) > BOUND), slot, -1)


class Confidence:
    """A logistic regression on what the observer knows of itself. The thesis has no such measure."""

    def __init__(self, trials: int) -> None:
        self._misfit = np.ones((trials, 2))  # running means
        self.signs = np.zeros((trials, len(WEIGHTS)))

    def step(self, dots: Dots, binding: Array, assignment: Array, codes: Gestalt, target: Gestalt) -> Array:
        bound = assignment >= 0
        count = bound.sum(axis=1)
        held = assignment[..., None] == np.arange(binding.shape[-1])
        own, expected = held.astype(np.float32) @ codes["posture"].detach().numpy(), target["posture"].numpy()
        misfit = bound * np.square(own - expected).sum(-1) / (np.square(own) + np.square(expected) + 1e-9).sum(-1)
        now = np.stack([misfit.sum(1) / np.maximum(count, 1), misfit.max(1)], 1)
        now[count == 0] = 1
        self._misfit += (now - self._misfit) * -np.expm1(-dots.seconds / MEMORY_SECONDS)[:, None]
        blur = np.linalg.norm(binding - held, axis=-1) * bound
        whole = (count == np.minimum(dots.visible.sum(axis=1), binding.shape[1])) & (count > 0)
        self.signs = np.column_stack([np.ones(len(count)), blur.max(1), blur.sum(1) / np.maximum(count, 1), np.log(self._misfit + 1e-3), np.log(now+1e-3), count/binding.shape[1], whole])
        return whole * 0.9
