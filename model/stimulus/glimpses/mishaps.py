"""What a display and the tracker do to the paths: dots jitter, merge, vanish and trade their pasts."""

import numpy as np

from model.arrays import Array
from model.stimulus.glimpses.chance import Chance

ENCOUNTERS = 0.25  # the share of the dots that look for a near one, between two moments


def as_tracked(paths: Array, lags: Array, chance: Chance) -> Array:
    """Takes (displays, dots, lags) complex places in cm, now first, and NaN where not seen."""
    dots = paths.shape[1]
    noise = np.where(chance.happens(0.04), chance.between(1, 3), chance.log_between(0.05, 1.2))
    paths = paths + chance.scatter(noise[:, None, None], dots, len(lags))
    _encounter(paths, chance)

    lost = chance.happens(chance.between(-0.5, 0.15, 1, 1), dots, len(lags))
    lifetime = np.where(chance.happens(0.06, 1, 1), chance.log_between(0.1, 1.5, 1, 1), np.inf)
    renewed = chance.happens(chance.between(-0.3, 0.15, 1, 1), dots, 1)  # the tracker has lost it
    age = np.where(renewed, 1.2, lifetime) * chance.between(0.001, 1, dots, 1)
    watched = np.where(chance.happens(0.12, 1, 1), chance.between(0, 1, 1, 1) ** 2, np.inf)
    paths[lost | (lags > np.minimum(age, watched))] = np.nan
    return paths


def _encounter(paths: Array, chance: Chance) -> None:
    """Dots that come close may be taken for each other from then on, or be seen as one."""
    displays, dots, lags = paths.shape
    each, count = np.arange(displays)[:, None], round(ENCOUNTERS * dots)
    confusing = chance.between(-1, 6, 1)  # the distance within which that happens
    merging = chance.between(-12, 5, 1)
    for lag in range(lags - 1, 0, -1):
        share = chance.between(0, 1, 1)
        places = paths[..., lag] * share + paths[..., lag - 1] * (1 - share)  # (displays, dots)
        first = chance.between(0, 1, dots).argsort()[:, :count]
        gaps = np.nan_to_num(np.abs(places[each, first, None] - places[:, None]), nan=np.inf)
        gaps[each, np.arange(count), first] = np.inf
        second, gap = gaps.argmin(axis=2), gaps.min(axis=2)  # (displays, count)

        display, pair = np.nonzero(gap < confusing * chance.between(0.3, 1, count))
        one, other = first[display, pair], second[display, pair]
        paths[display, one, lag:], paths[display, other, lag:] = (
            paths[display, other, lag:],
            paths[display, one, lag:],
        )
        display, pair = np.nonzero(gap < merging)
        paths[display, first[display, pair], lag - 1] = np.nan
