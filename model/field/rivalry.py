"""Which of two mirror readings the motion-pattern neurons favour, and for how long."""

import numpy as np

from model.arrays import Array
from model.field.lattice import Lattice

NEITHER, TOWARD, AWAY = -1, 0, 1
LEAD = 2.0  # a reading takes over once it is this many times as active as its rival,
FAINTEST = 0.05  # and at least this active


def readings(z: Array, lattice: Lattice) -> Array:
    """(..., views) to (..., 2): the activity of all views that face the viewer, and that face away."""
    membership = (1 + lattice.facing * [1, -1]) / 2  # (views, 2); a side view counts half for each
    return z @ membership


def winner(before: Array | int, activity: Array) -> Array:
    """(...,) the dominant reading. It stays so until the other clearly leads."""
    needed = np.maximum(LEAD * activity.min(axis=-1), FAINTEST)
    leads = activity.max(axis=-1) > needed
    return np.where(leads, activity.argmax(axis=-1), before)


def dominance_times(winners: Array, seconds: float) -> Array:
    """The times from switch to switch, in a series of winners sampled that many seconds apart."""
    switches = np.flatnonzero((np.diff(winners) != 0) & (winners[:-1] != NEITHER))
    return np.diff(switches) * seconds
