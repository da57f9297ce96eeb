"""Finds a jump of the view: the turn, zoom and shift that lay one frame's dots over the next one's."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from model.arrays import Array
from model.geometry import distances, fit_similarity

CANDIDATES = 4  # points that are tried for each corner
QUANTILES = 16  # of a dot's distances to the others, by which it is recognised


@dataclass(frozen=True)
class Jump:
    rotation: Array  # (3, 3)
    scale: float
    shift: Array  # (3,)

    def apply(self, points: Array) -> Array:
        return self.scale * points @ self.rotation.T + self.shift


def fit_jump(dots: Array, points: Array, point: Array) -> Jump | None:
    """From each dot's point, or -1. None where too few have one."""
    matched = point >= 0
    if matched.sum() < 3:
        return None
    rotation, scale, shift = fit_similarity(dots[matched], points[point[matched]], np.ones(matched.sum()))
    return Jump(rotation, float(scale), shift)


def search_jump(dots: Array, points: Array) -> Jump | None:
    """Of any size. Three dots far apart are looked for among the points, by their distances to the rest."""
    if min(len(dots), len(points)) < 3:
        return None
    corners = _corners(dots)
    unlikeness = distances(_signatures(dots)[corners], _signatures(points))  # (3, points)
    triples = np.array(list(product(*np.argsort(unlikeness)[:, :CANDIDATES])))  # (tries, 3)
    rotation, scale, shift = fit_similarity(dots[corners], points[triples], np.ones(3))
    moved = scale[:, None, None] * dots @ rotation.mT + shift[:, None]  # (tries, dots, 3)
    gaps = distances(moved, points)  # (tries, dots, points)
    misfit = gaps.min(axis=2).mean(axis=1) + gaps.min(axis=1).mean(axis=1)
    return fit_jump(dots, points, gaps[misfit.argmin()].argmin(axis=1))


def _corners(dots: Array) -> list[int]:
    """Of a large triangle."""
    first = int(np.linalg.norm(dots - dots.mean(axis=0), axis=1).argmax())
    offsets = dots - dots[first]
    second = int(np.linalg.norm(offsets, axis=1).argmax())
    third = int(np.linalg.norm(np.cross(offsets, offsets[second]), axis=1).argmax())
    return [first, second, third]


def _signatures(points: Array) -> Array:
    """(points, QUANTILES) each one's distances to the others, which neither view nor size changes."""
    lengths = distances(points)
    return np.quantile(lengths / (lengths.mean() + 1e-30), np.linspace(0, 1, QUANTILES), axis=1).T
