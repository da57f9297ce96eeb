"""Where in a wide mask to look: at groups of dots that lie closer together than the rest."""

import numpy as np

from model.arrays import Array
from model.geometry import distances

STARTS = 24  # dots from which a group grows
FIRST = 5  # neighbours with which it begins
NARROWINGS = 4
THINNEST = 0.01  # a group's least variance, as a share of its sum over all axes
# By dimensions: a group's dots as a share of the joints, and how many times as dense as the cloud it must be.
# The smaller group is for a body that lacks some.
GROUPS = {2: ((0.87, 1.8),), 3: ((1.0, 4.0), (0.8, 7.0))}


def dense_groups(dots: Array, joints: int, rng: np.random.Generator) -> list[Array]:
    """Groups of about a body's number of the (dots, 3), the densest first. None may stand out."""
    dims = 3 if dots[:, 2].any() else 2
    points = dots[:, :dims]
    for share, least in GROUPS[dims] if len(dots) > joints else ():
        members = _narrowed(points, max(1, round(share * joints)), rng)
        contrast = _density(points[members]) / _density(points)
        if contrast.max() > least:
            return [dots[members[group]] for group in np.argsort(-contrast) if contrast[group] > least]
    return []


def _narrowed(points: Array, size: int, rng: np.random.Generator) -> Array:
    """(groups, size) each takes the points that its own ellipsoid holds best, as in Rousseeuw's MCD."""
    starts = points[rng.integers(len(points), size=STARTS)]
    members = distances(starts, points).argsort(axis=1)[:, :FIRST]  # (starts, members)
    for _ in range(NARROWINGS):
        offsets = points - points[members].mean(axis=1, keepdims=True)  # (starts, dots, dims)
        outside = np.vecdot(offsets @ np.linalg.inv(_spread(points[members])), offsets)
        members = outside.argsort(axis=1)[:, :size]
    return np.unique(np.sort(members), axis=0)


def _spread(points: Array) -> Array:
    """(..., points, dims) to their covariance, which is never singular."""
    offsets = points - points.mean(axis=-2, keepdims=True)
    covariance = offsets.mT @ offsets / points.shape[-2]
    total = np.trace(covariance, axis1=-2, axis2=-1)[..., None, None]
    return covariance + (THINNEST * total + 1e-12) * np.eye(points.shape[-1])


def _density(points: Array) -> Array:
    return points.shape[-2] / np.sqrt(np.linalg.det(_spread(points)))
