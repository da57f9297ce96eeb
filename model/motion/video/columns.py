"""Sorts each frame's dots into columns, so that a name follows one dot while that stays visible.

The names serve the tables. Observers get the dots from the tracker, which takes no notice of their order.
"""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from model.arrays import Array, padded
from model.geometry import distances

FARTHEST = 0.5  # from where a dot was heading, in mean distances of the dots from their middle


def in_columns(frames: Sequence[Array], time: Array) -> Array:
    """From (dots, 2) for each frame to (frames, columns, 2), NaN where a column is empty."""
    rows = []
    position = velocity = np.empty((0, 2))  # (columns, 2)
    for dots, seconds in zip(frames, np.diff(time, prepend=time[0] - 1), strict=True):
        columns = _columns(dots, position + seconds * velocity)
        row = np.full((max(len(position), columns.max(initial=-1) + 1), 2), np.nan)
        row[columns] = dots
        velocity = np.nan_to_num(row - padded(position, row.shape, np.nan)) / seconds
        position = row
        rows.append(row)
    return np.array([padded(row, position.shape, np.nan) for row in rows])


def _columns(dots: Array, expected: Array) -> Array:
    """Each dot's column. A new dot takes the first that was empty in the frame before."""
    columns = np.full(len(dots), -1)
    is_live = np.isfinite(expected[:, 0])
    live = np.flatnonzero(is_live)
    if len(dots) and len(live):
        spread = np.linalg.norm(dots - dots.mean(axis=0), axis=1).mean()
        reach = FARTHEST * spread or np.inf  # a single dot goes on wherever it is
        gaps = distances(dots, expected[live])  # (dots, live)
        dot, column = linear_sum_assignment(np.minimum(gaps, reach) ** 2)
        is_near = gaps[dot, column] < reach
        columns[dot[is_near]] = live[column[is_near]]
    is_new = columns < 0
    free = np.flatnonzero(np.append(~is_live, np.ones(len(dots), bool)))
    columns[is_new] = free[: is_new.sum()]
    return columns
