"""Rotations, similarity transforms and distances, over any leading axes."""

import numpy as np

from model.arrays import Array, padded

_CROSS = np.cross(np.eye(3), np.eye(3)[:, None]).reshape(3, 9)  # each axis's cross product, as a matrix


def euler_matrix(radians: Array) -> Array:
    """(..., 3) angles to (..., 3, 3): R = Rx·Ry·Rz, eq. 3.20."""
    (cx, cy, cz), (sx, sy, sz) = np.cos(radians).T, np.sin(radians).T
    rows = [
        [cy * cz, -cy * sz, sy],
        [cx * sz + sx * sy * cz, cx * cz - sx * sy * sz, -sx * cy],
        [sx * sz - cx * sy * cz, sx * cz + cx * sy * sz, cx * cy],
    ]
    return np.array(rows).T.mT


def turn_matrix(vectors: Array) -> Array:
    """(..., 3) axes, each as long as its angle in radians, to (..., 3, 3) by Rodrigues's formula."""
    angle = np.sqrt(np.vecdot(vectors, vectors))[..., None, None] + 1e-12
    cross = (vectors @ _CROSS).reshape(*vectors.shape, 3) / angle  # cross @ x is axis × x
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * (cross @ cross)


def unit(vectors: Array) -> Array:
    """Each of length 1, along the last axis. One of length 0 stays so."""
    return vectors / (np.sqrt(np.vecdot(vectors, vectors))[..., None] + 1e-9)


def standing_turn(up: Array) -> Array:
    """(3, 3): the least turn that lays that direction along y."""
    x, y, z = up
    axis = np.array([-z, 0, x])  # up × (0, 1, 0)
    sine = np.linalg.norm(axis)
    if sine < 1e-6:  # upright or upside down: any level axis would do
        axis = np.array([0.0, 0, 1])
    return turn_matrix(np.arctan2(sine, y) * unit(axis))


def torque(arms: Array, forces: Array) -> Array:
    """(..., points, 2 or 3) each to the sum of their cross products, (..., 3)."""
    moments = padded(forces.mT @ arms, (*forces.shape[:-2], 3, 3))
    return moments.reshape(*moments.shape[:-2], 9) @ _CROSS.T


def degrees_between(first: Array, second: Array) -> Array:
    """The angle of the rotation that takes one matrix to the other, in 2D or 3D."""
    cosine = ((first * second).sum(axis=(-2, -1)) - first.shape[-1] + 2) / 2
    return np.degrees(np.arccos(np.clip(cosine, -1, 1)))


def fit_similarity(source: Array, target: Array, weights: Array) -> tuple[Array, Array, Array]:
    """Rotation, scale and translation that lay (..., points, 3) `source` over `target` (Kabsch).

    The scale equates their sizes, so that a poor fit does not shrink the source.
    """
    weights = (weights / weights.sum(axis=-1, keepdims=True))[..., None, :]
    source_centre, target_centre = weights @ source, weights @ target
    source, target = source - source_centre, target - target_centre
    left, _, right = np.linalg.svd((target.mT * weights) @ source)
    left[..., 2] *= np.sign(np.linalg.det(left @ right))[..., None]  # a rotation, never a reflection
    rotation = left @ right
    sizes = [(weights @ points**2).sum(axis=(-2, -1)) + 1e-30 for points in (target, source)]
    scale = np.sqrt(sizes[0] / sizes[1])
    return rotation, scale, (target_centre - scale[..., None, None] * source_centre @ rotation.mT)[..., 0, :]


def distances(points: Array, others: Array | None = None) -> Array:
    """(..., n, dims) and (..., m, dims) to (..., n, m); without `others`, among the points themselves."""
    first = np.ascontiguousarray(points.mT)  # long rows are several times as fast
    second = first if others is None else np.ascontiguousarray(others.mT)
    between = first[..., None] - second[..., None, :]  # (..., dims, n, m)
    return np.sqrt(np.einsum("...inm,...inm->...nm", between, between))


def in_dims(points: Array, dims: int) -> Array:
    """Drops the depth, or adds a depth of 0 to whatever is visible."""
    if points.shape[-1] >= dims:
        return points[..., :dims]
    return np.concatenate([points, 0 * points[..., :1]], axis=-1)
