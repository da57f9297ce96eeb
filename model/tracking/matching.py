"""Which point continues which dot, in one trial's frame where nearness alone does not settle it."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from model.arrays import Array
from model.geometry import distances
from model.tracking.bones import match_by_bones
from model.tracking.dots import Spacing
from model.tracking.jumps import Jump, fit_jump, search_jump

TAILS = 4.0  # of Student's t: a foot that strikes the floor is far from where it was heading
NEW_DOT = 6.0  # the cost of a point that continues no dot
MARGIN = 4.0  # by which a match must beat all others, or the bones are asked
JOLT = 3.0  # standard deviations by which most dots must miss, for the view or the clip to have jumped
CUT_SPREAD = 0.4  # in cloud sizes, by which a dot's place in the cloud changes at a cut
LEAST_CUT = 0.03  # in cloud sizes, by which most dots miss at a cut


@dataclass(frozen=True)
class Prediction:
    """Of the dots that are still remembered."""

    position: Array  # (dots, 3)
    variance: Array  # (dots,) of the place at which each will be seen
    reach: Array  # (dots,) the distance beyond which a point cannot be that dot
    seen: Array  # (dots,) whether it was in the last frame
    spacing: Spacing


@dataclass(frozen=True)
class Match:
    point: Array  # (dots,) -1 for none
    sure: Array  # (dots,)
    jump: Jump | None = None  # of the view
    cut: bool = False  # whether the scene has jumped otherwise than by its view


def costs(gaps: Array, variance: Array, size: Array | float) -> Array:
    """(..., dots, points) distances and (..., dots) variances to negative log likelihoods."""
    variance = variance[..., None]
    return (TAILS + 3) / 2 * np.log1p(gaps**2 / (TAILS * variance)) + 1.5 * np.log(variance / size**2)


def match(dots: Prediction, points: Array) -> Match:
    """Takes (points, 3)."""
    if not len(dots.position):
        return Match(np.empty(0, int), np.empty(0, bool))
    plain = _by_motion(dots, points)
    misfit = _misfit(dots, points, plain.point)
    if misfit < JOLT:
        return plain

    before = dots.position[dots.seen]
    for jump in (fit_jump(dots.position, points, plain.point), None):
        jump = jump or search_jump(before, points)
        if jump is None:
            break
        moved = replace(dots, position=jump.apply(dots.position), spacing=_scaled(dots.spacing, jump.scale))
        found = _by_motion(moved, points)
        if _misfit(moved, points, found.point) < min(JOLT, misfit / 2):
            return replace(found, jump=jump)

    if misfit * np.sqrt(np.median(dots.variance[dots.seen])) < LEAST_CUT * dots.spacing.size:
        return plain
    return _across_cut(dots, points)


def _by_motion(dots: Prediction, points: Array) -> Match:
    gaps = distances(dots.position, points)  # (dots, points)
    cost = costs(gaps, dots.variance, dots.spacing.size)
    cost = np.where(gaps < dots.reach[:, None], np.minimum(cost, NEW_DOT), NEW_DOT)
    rows, columns = _cheapest(cost)
    point = np.full(len(cost), -1)
    point[rows] = columns

    # A pairing is a rival if it costs little more than what its dot or its point has now.
    dot_cost = np.full(len(cost), -np.inf)
    dot_cost[rows] = cost[rows, columns]
    point_cost = np.full(len(points), -np.inf)
    point_cost[columns] = cost[rows, columns]
    rival = (cost < np.maximum(dot_cost[:, None], point_cost) + MARGIN) & (cost < NEW_DOT)
    rival[rows, columns] = False
    contested = rival.any(axis=1)
    contested[rows] |= rival.any(axis=0)[columns]
    if contested.any():
        point = match_by_bones(cost - NEW_DOT, point, contested, dots.spacing, points)
        # The bones choose between rivals. A dot that has none left goes on, however its distances change.
        cost[(point >= 0) | ~dots.seen] = NEW_DOT
        cost[:, point[point >= 0]] = NEW_DOT
        rows, columns = _cheapest(cost)
        point[rows] = columns
    return Match(point, ~contested)


def _cheapest(cost: Array) -> tuple[Array, Array]:
    """The dots and the points of the best pairs that cost less than a new dot."""
    rows, columns = linear_sum_assignment(cost)
    taken = cost[rows, columns] < NEW_DOT
    return rows[taken], columns[taken]


def _misfit(dots: Prediction, points: Array, point: Array) -> float:
    """The median miss, in standard deviations, of as many of the last frame's dots as can be matched."""
    misses = np.linalg.norm(points[point] - dots.position, axis=1) / np.sqrt(dots.variance)
    misses = np.sort(np.where(point >= 0, misses, np.inf)[dots.seen])
    return float(misses[min(len(misses), len(points)) // 2]) if len(misses) else 0.0


def _across_cut(dots: Prediction, points: Array) -> Match:
    """Another posture in another place: the bones keep their lengths, and left stays about left."""
    shift = points.mean(axis=0) - dots.position[dots.seen].mean(axis=0)
    gaps = distances(dots.position + shift, points)
    variance = np.full(len(gaps), (CUT_SPREAD * dots.spacing.size) ** 2)
    cost = costs(gaps, variance, dots.spacing.size) - 3 * NEW_DOT
    point = match_by_bones(cost, np.full(len(gaps), -1), dots.seen, dots.spacing, points)
    return Match(point, np.zeros(len(gaps), bool), Jump(np.eye(3), 1.0, shift), cut=True)


def _scaled(spacing: Spacing, scale: float) -> Spacing:
    return replace(spacing, distance=scale * spacing.distance, wobble=scale**2 * spacing.wobble)
