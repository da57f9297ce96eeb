"""Rotations and similarity transforms, over any leading axes."""

import numpy as np

from model.arrays import Array


def euler_matrix(radians: Array) -> Array:
    """(..., 3) angles to (..., 3, 3): R = Rx·Ry·Rz, eq. 3.20."""
    (cx, cy, cz), (sx, sy, sz) = np.moveaxis(np.cos(radians), -1, 0), np.moveaxis(np.sin(radians), -1, 0)
    rows = [
        [cy * cz, -cy * sz, sy],
        [cx * sz + sx * sy * cz, cx * cz - sx * sy * sz, -sx * cy],
        [sx * sz - cx * sy * cz, sx * cz + cx * sy * sz, cx * cy],
    ]
    return np.moveaxis(np.array(rows), (0, 1), (-2, -1))


def degrees_between(first: Array, second: Array) -> Array:
    """The angle of the rotation that takes one matrix to the other, in 2D or 3D."""
    cosine = ((first * second).sum(axis=(-2, -1)) - first.shape[-1] + 2) / 2
    return np.degrees(np.arccos(np.clip(cosine, -1, 1)))
