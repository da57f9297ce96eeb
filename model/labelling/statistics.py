"""Statistics of values that have gaps."""

import numpy as np

from model.arrays import Array

FEWEST_SIGHTINGS = 3  # from which something counts as measured


def mean_of_seen(values: Array, axis: int) -> Array:
    """Without the NaNs; 0 where there is nothing else."""
    seen = ~np.isnan(values)
    if values.shape[axis] == 1:
        return np.where(seen, values, 0).squeeze(axis)
    return np.where(seen, values, 0).sum(axis) / np.maximum(seen.sum(axis, values.dtype), 1)


def middle_and_spread(values: Array) -> tuple[Array, Array, Array]:
    """Of each row without its NaNs, by quantiles; and whether it has enough values."""
    count = np.isfinite(values).sum(axis=1)
    rows = np.arange(len(values))
    middle = np.sort(values, axis=1)[rows, count // 2]
    strays = np.sort(np.abs(values - middle[:, None]), axis=1)
    # A Gaussian strays by under one spread in two thirds of the cases, and by under 1.64 in nine tenths.
    spread = np.maximum(strays[rows, 2 * count // 3], strays[rows, 9 * count // 10] / 1.64)
    return middle, spread, count >= FEWEST_SIGHTINGS
