"""What a set of markers looks like from any side: the spans between neighbours, and some signs.

A span is the logarithm of a distance in cm plus 1. All scores are log odds against chance.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from model.arrays import Array
from model.geometry import distances
from model.labelling.signs import BEST_SIGN, OUTLIERS, Corners, Orders, Signs
from model.labelling.statistics import middle_and_spread

SKIN_CM = 0.3  # no distance is expected more exactly
CHANCE_SPREAD = 0.6  # of the span between any two dots
LEAST_POSTURE = 0.8  # of the model's spread within a person


@dataclass(frozen=True, eq=False)
class MarkerSet:
    points: tuple[str, ...]
    bones: tuple[tuple[str, str], ...]
    pairs: Array  # (pairs, 2) neighbours
    weight: Array  # (pairs,) how much each counts, since they repeat one another
    mean: Array  # (pairs,) of the span
    lopsidedness: Array  # (pairs,) the part of the mean that the other side of the body lacks
    posture: Array  # (pairs,) the span's spread within one person
    placement: Array  # (pairs,) its spread between people
    corners: Corners
    orders: Orders
    roots: Array  # markers far apart, from which a search may start

    def __len__(self) -> int:
        return len(self.points)

    @property
    def signs(self) -> tuple[Signs, ...]:
        return self.corners, self.orders

    @cached_property
    def spread(self) -> Array:
        return np.sqrt(self.posture**2 + self.placement**2 + (SKIN_CM / np.exp(self.mean)) ** 2)

    @cached_property
    def height(self) -> Array:
        """(pairs,) the odds of a perfect fit."""
        return np.maximum(CHANCE_SPREAD / self.spread, 1.2)

    @cached_property
    def worth(self) -> Array:
        """(markers, markers) the score of a perfect span; 0 between markers that are no neighbours."""
        worth = np.zeros((len(self), len(self)))
        worth[*self.pairs.T] = self.weight * np.log(self.height)
        return worth + worth.T

    def span_scores(self, spans: Array, pairs: Array | slice = slice(None)) -> Array:
        """(pairs, ...) by Student's t with three degrees of freedom. NaN stays NaN."""
        mean, sharpness, height, weight, _ = self._columns(pairs, spans.ndim)
        misfit = 1 + sharpness * (spans - mean) ** 2
        return weight * np.log(OUTLIERS + height / misfit**2)

    def sway_scores(self, sway: Array, pairs: Array) -> Array:
        """(pairs, ...) of the spans' spread over time. A rigid pair is rigid on anyone."""
        *_, weight, usual = self._columns(pairs, sway.ndim + 1)
        excess = sway**2 / (2 * usual**2)
        return -weight / 2 * np.log1p(excess**2)

    def spans(self, postures: Array) -> Array:
        """(frames, markers, 3) to (pairs, frames)."""
        first, second = postures.swapaxes(0, 1)[self.pairs.T]
        return np.log1p(np.linalg.norm(first - second, axis=-1))

    def score(self, postures: Array) -> Array:
        """(frames, markers, 3) to (frames,). A missing marker adds nothing."""
        by_signs = [signs.scores(signs.values(postures)) for signs in self.signs]
        return np.nansum(np.concatenate([self.span_scores(self.spans(postures)), *by_signs]), axis=0)

    def perfect(self, found: Array) -> float:
        """The highest score with only those (markers,) there."""
        by_signs = sum(found[signs.groups].all(axis=1).sum() for signs in self.signs) * BEST_SIGN
        return float(found @ self.worth @ found / 2 + by_signs + 1e-9)

    def size_of(self, postures: Array) -> float:
        """How many times larger these (frames, markers, 3) are than the set."""
        ratios = np.expm1(self.spans(postures)) / np.expm1(self.mean)[:, None]
        weights = np.broadcast_to((self.weight / self.spread**2)[:, None], ratios.shape)
        seen = (ratios > 0) & np.isfinite(ratios)
        if not seen.any():
            return 1.0
        return float(np.quantile(ratios[seen], 0.5, weights=weights[seen], method="inverted_cdf"))

    def mirrored(self) -> Self:
        return replace(self, corners=replace(self.corners, steepness=-self.corners.steepness))

    def placed(self, laxity: float) -> Self:
        """From 0, for markers just where they were in training, to 1, for those of another person."""
        return replace(self, mean=self.mean - laxity * self.lopsidedness, placement=laxity * self.placement)

    def fitted(self, postures: Array) -> Self:
        """To the one person in these (frames, markers, 3), some of whose names may be wrong or missing."""
        middle, spread, measured = middle_and_spread(self.spans(postures))
        trust = 1 - self.posture**2 / (2 * self.spread**2)  # as if the recording showed two postures
        mean = self.mean + trust * (middle - self.mean)
        # A person who has stood still may yet move, and a ghost must not make a rigid pair loose.
        loosest = 2 * self.posture + SKIN_CM / np.exp(self.mean)
        spread = np.hypot(spread, mean - middle).clip(LEAST_POSTURE * self.posture, loosest)
        return replace(
            self,
            mean=np.where(measured, mean, self.mean),
            posture=np.where(measured, spread, self.posture),
            placement=np.where(measured, 0, self.placement),
            corners=self.corners.fitted(postures),
            orders=self.orders.fitted(postures),
        )

    @cached_property
    def _table(self) -> Array:
        usual_sway = self.posture + SKIN_CM / np.exp(self.mean)
        return np.array(
            [self.mean, 1 / (3 * self.spread**2), self.height, self.weight, usual_sway], np.float32
        )

    def _columns(self, pairs: Array | slice, ndim: int) -> Array:
        """What the scores need of those pairs, each shaped (pairs, 1, ...) and in single precision."""
        return self._table[:, pairs][(..., *[None] * (ndim - 1))]


def spans_between(dots: Array) -> Array:
    """(..., dots, 3) to (..., dots, dots)."""
    return np.log1p(distances(dots))
