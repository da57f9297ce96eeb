"""The network's input: the direction in which each joint moves, in a population code of unit length."""

import numpy as np

from model.arrays import Array

SHARPNESS = 5.0

_GOLDEN = (1 + 5**0.5) / 2
_CORNERS = [np.roll([0, a, b * _GOLDEN], turn) for a in (-1, 1) for b in (-1, 1) for turn in range(3)]
PREFERRED = np.array(_CORNERS) / np.hypot(1, _GOLDEN)  # (cells, 3): the corners of an icosahedron


def direction_code(velocity: Array) -> Array:
    """(joints, 3) to (joints, cells). Slow joints count for less, since their direction is mostly noise."""
    speed, direction = _polar(velocity)
    cosines = direction @ PREFERRED.T  # (joints, cells)
    code = np.sqrt(speed) * np.exp(SHARPNESS * (cosines - 1))
    return code / (np.linalg.norm(code) or 1)


def error_gradient(velocity: Array, predicted: Array) -> Array:
    """(3,): the gradient of ½ |predicted - code|² by a small rotation of the velocities."""
    code = direction_code(velocity)
    error = code * (code * predicted).sum() - predicted  # the part that a code of unit length can remove
    pull = SHARPNESS * (error * code) @ PREFERRED  # (joints, 3): the gradient by each joint's direction
    _, direction = _polar(velocity)
    x, y, z = direction.T
    u, v, w = pull.T
    return np.array([y @ w - z @ v, z @ u - x @ w, x @ v - y @ u])  # Σ direction × pull; np.cross is slower


def _polar(velocity: Array) -> tuple[Array, Array]:
    speed = np.linalg.norm(velocity, axis=-1, keepdims=True)
    return speed, velocity / np.maximum(speed, 1e-12)
