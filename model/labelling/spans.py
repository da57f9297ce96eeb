"""The distances between markers: what a body leads one to expect of them, and what the tracks show.

A distance is the same in every view, and between neighbours on a limb it is the same in every posture.
As in the body model, a span is the logarithm of a distance in cm plus 1.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from model.arrays import Array
from model.geometry import distances
from model.gestalt.body.density import BodyModel
from model.labelling.trajectories import Trajectories

SAMPLE_SECONDS = 1 / 30
CHUNK = 200  # sampled frames at a time
SKIN_CM = 0.25  # no distance is expected more exactly
CHANCE_SPREAD = 0.5  # of the span between any two dots
TAILS = 4.0  # of Student's t
OUTLIERS = 0.03  # the share of pairs that say nothing, as in a posture that was never learned
NEIGHBOURS = 4.0  # about so many of a marker's most rigid partners count; the others mostly repeat them
FAR_WEIGHT = 0.02


@dataclass(frozen=True)
class Overlaps:
    """A row for each ordered pair of tracks that are visible together, sorted by the first."""

    first: Array
    second: Array
    seconds: Array  # for which they are
    mean: Array  # of their span
    variance: Array

    @classmethod
    def of(cls, tracks: Trajectories, scale: float) -> Self:
        frames = tracks.frames_every(SAMPLE_SECONDS)
        seconds = np.diff(frames, append=len(tracks.motion)) / tracks.motion.rate
        parts = []
        for start in range(0, len(frames), CHUNK):
            keys, moments = [], []
            for frame, weight in zip(frames[start : start + CHUNK], seconds[start:], strict=False):
                visible, positions = tracks.at(frame)
                keys.append((visible[:, None].astype(np.int64) * len(tracks) + visible).ravel())
                spans = np.log1p(scale * distances(positions)).ravel()
                moments.append(weight * np.stack([np.ones_like(spans), spans, spans**2]))
            parts.append(_summed(keys, moments))
        key, (time, total, squares) = _summed([part[0] for part in parts], [part[1] for part in parts])
        first, second = np.divmod(key, len(tracks))
        columns = first, second, time, total / time, np.maximum(squares / time - (total / time) ** 2, 0)
        return cls(*(column[first != second] for column in columns))


@dataclass(frozen=True)
class Spans:
    """(markers, markers) each."""

    mean: Array
    spread: Array
    weight: Array  # how much the pair counts

    @classmethod
    def of(cls, body: BodyModel) -> Self:
        length = np.exp(body.pair_mean)
        slack = body.pair_spread * length + 0.03 * length + np.diag(np.full(len(length), np.inf))
        weight = np.exp(-slack.argsort(axis=1).argsort(axis=1) / NEIGHBOURS)
        weight = (np.maximum(weight, weight.T) + FAR_WEIGHT) * np.isfinite(slack)
        return cls(body.pair_mean, np.maximum(body.pair_spread, SKIN_CM / length), weight)

    @cached_property
    def reward(self) -> Array:
        """The log odds of a perfect fit."""
        return np.log(np.maximum(CHANCE_SPREAD / self.spread, 1.2))

    def widened(self, cm: float) -> Self:
        """For a person whose markers sit about that much differently."""
        return replace(self, spread=np.hypot(self.spread, cm * np.exp(-self.mean / 2) / 4))

    def odds(self, mean: Array, variance: Array | float, pairs: tuple[Array, ...] | Array) -> Array:
        """The weighted log odds that spans like these are those of these pairs of markers, and not chance."""
        squared = ((mean - self.mean[pairs]) ** 2 + variance) / self.spread[pairs] ** 2
        fit = np.exp(self.reward[pairs]) * (1 + squared / TAILS) ** (-(TAILS + 1) / 2)
        return self.weight[pairs] * np.log(OUTLIERS + fit)

    def measured(self, overlaps: Overlaps, names: Array) -> tuple[Self, float]:
        """The spans of this very person, by the names so far, and by how many cm they differ from these."""
        named = (names[overlaps.first] >= 0) & (names[overlaps.second] >= 0)
        pair = (names[overlaps.first] * len(self.mean) + names[overlaps.second])[named]
        seconds, spans = overlaps.seconds[named], overlaps.mean[named]
        time = np.bincount(pair, seconds, self.mean.size)
        mean = self.mean.ravel().copy()
        mean[time > 0] = _medians(pair, spans, seconds)
        spread = self.spread.ravel().copy()
        strays = np.sqrt((spans - mean[pair]) ** 2 + overlaps.variance[named])
        spread[time > 0] = np.hypot(1.5 * _medians(pair, strays, seconds), SKIN_CM / np.exp(mean[time > 0]))
        shift = np.abs(mean - self.mean.ravel()) * 4 * np.exp(self.mean.ravel() / 2)
        telling = (time > 0) & (self.weight.ravel() > 0.5)
        own = replace(self, mean=mean.reshape(self.mean.shape), spread=spread.reshape(self.mean.shape))
        return own, 1.5 * float(np.median(shift[telling])) if telling.any() else 0.0


def _summed(keys: list[Array], moments: list[Array]) -> tuple[Array, Array]:
    key, index = np.unique(np.concatenate(keys), return_inverse=True)
    return key, np.array([np.bincount(index, moment, len(key)) for moment in np.hstack(moments)])


def _medians(group: Array, values: Array, weights: Array) -> Array:
    """The weighted median of each group that occurs, in the groups' order."""
    order = np.lexsort((values, group))
    totals = np.bincount(group, weights)
    middles = (totals.cumsum() - totals / 2)[totals > 0]
    return values[order][weights[order].cumsum().searchsorted(middles)]
