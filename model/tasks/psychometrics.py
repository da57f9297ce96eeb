"""Accuracy with its interval, d′, and a psychometric curve with its threshold."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, ndtri

from model.arrays import Array
from model.tasks.catalogue import Scale

CHANCE, CRITERION = 0.5, 0.75
Z = float(ndtri(0.975))
# The curves among which the likeliest is found, on an axis from 0 at the hardest level to 1 at the easiest.
MIDDLES = np.linspace(-0.5, 1.5, 401)
WIDTHS = np.geomspace(0.03, 0.6, 16)
LAPSES = np.array([0.005, 0.02, 0.05])
RESAMPLINGS = 400


def wilson(correct: Array, trials: Array) -> tuple[Array, Array]:
    """The 95% interval of a proportion."""
    middle = (correct + Z**2 / 2) / (trials + Z**2)
    half = Z * np.sqrt(correct * (trials - correct) / trials + Z**2 / 4) / (trials + Z**2)
    return (middle - half).clip(0, 1), (middle + half).clip(0, 1)


def d_prime(hits: Array, signals: Array, false_alarms: Array, noises: Array) -> Array:
    """Half a trial is added to every count, so that it stays finite (Hautus 1995)."""
    value = ndtri((hits + 0.5) / (signals + 1)) - ndtri((false_alarms + 0.5) / (noises + 1))
    return np.where((signals > 0) & (noises > 0), value, np.nan)


def warped(scale: Scale, levels: ArrayLike) -> Array:
    """Their places on the axis over which a curve is fitted and drawn."""
    return np.asarray(levels, float) if scale.log_offset is None else np.log(np.add(levels, scale.log_offset))


@dataclass(frozen=True)
class Axis:
    """From a task's levels to their ease, and back."""

    scale: Scale
    hardest: float
    easiest: float

    def ease(self, levels: ArrayLike) -> Array:
        hardest, easiest = warped(self.scale, [self.hardest, self.easiest])
        return (warped(self.scale, levels) - hardest) / (easiest - hardest)

    def level(self, ease: ArrayLike) -> Array:
        hardest, easiest = warped(self.scale, [self.hardest, self.easiest])
        place = hardest + np.multiply(ease, easiest - hardest)
        return place if self.scale.log_offset is None else np.exp(place) - self.scale.log_offset


@dataclass(frozen=True)
class Curve:
    """accuracy = 0.5 + (0.5 - lapse) · logistic((ease - middle) / width)."""

    axis: Axis
    middle: float
    width: float
    lapse: float
    crossings: Array  # the ease at which it is 75% right, and the ends of that one's 95% interval

    def __call__(self, levels: ArrayLike) -> Array:
        return _accuracy(self.axis.ease(levels), self.middle, self.width, self.lapse)

    @property
    def thresholds(self) -> Array:
        """The level at 75% right, then the low and the high end of its interval. NaN beyond those tested."""
        levels = self.axis.level(
            np.where((self.crossings >= 0) & (self.crossings <= 1), self.crossings, np.nan)
        )
        return levels if self.axis.scale.rising else levels[[0, 2, 1]]

    @property
    def summary(self) -> str:
        if self.crossings[0] < 0:
            return "fitted above 75% throughout"
        if self.crossings[0] > 1:
            return "fitted below 75% throughout"
        unit = self.axis.scale.unit.replace("s", " s") or " dots"
        threshold, low, high = self.thresholds
        least, most = sorted((self.axis.hardest, self.axis.easiest))
        low = f"≤{least:g}" if np.isnan(low) else f"{low:.3g}"
        high = f"≥{most:g}" if np.isnan(high) else f"{high:.3g}"
        return f"75% at {threshold:.3g}{unit} ({low} to {high})"


def fit_curve(scale: Scale, levels: Array, correct: Array, trials: Array) -> Curve | None:
    """By maximum likelihood, with a parametric bootstrap. It takes two levels."""
    if len(levels) < 2:
        return None
    low, high = float(levels.min()), float(levels.max())
    axis = Axis(scale, low, high) if scale.rising else Axis(scale, high, low)
    middle, width, lapse = (each.ravel() for each in np.meshgrid(MIDDLES, WIDTHS, LAPSES))  # (curves,) each
    chance = _accuracy(axis.ease(levels)[:, None], middle, width, lapse)  # (levels, curves)

    def likeliest(counts: Array) -> Array:
        return (counts @ np.log(chance / (1 - chance)) + trials @ np.log1p(-chance)).argmax(axis=-1)

    best = int(likeliest(correct))
    resampled = np.random.default_rng(0).binomial(trials, chance[:, best], (RESAMPLINGS, len(levels)))
    crossing = middle - width * np.log((CHANCE - lapse) / (CRITERION - CHANCE) - 1)
    interval = np.percentile(crossing[likeliest(resampled)], [2.5, 97.5])
    return Curve(axis, middle[best], width[best], lapse[best], np.append(crossing[best], interval))


def _accuracy(ease: Array, middle: Array | float, width: Array | float, lapse: Array | float) -> Array:
    return CHANCE + (1 - CHANCE - lapse) * expit((ease - middle) / width)
