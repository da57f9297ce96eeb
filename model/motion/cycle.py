"""One cycle of a repeated movement, cut out of a recording."""

from collections.abc import Sequence

import numpy as np

from model.arrays import Array
from model.motion.canonical import canonical
from model.motion.joints import JOINTS
from model.motion.motion import Motion
from model.motion.resampling import resampled
from model.motion.skin import with_derived_joints

SHORTEST, LONGEST = 0.5, 2.0  # s, of a cycle
LOOK_AHEAD = 0.1  # s: pairs of postures tell a leg that swings forward from one that swings back
LENGTH_COST = 0.1  # a second, so that one stride is preferred to two
SEARCHED = 6.0  # s of a motion
RATE = 120.0  # at which a motion is resampled


def cycle_of(motion: Motion, joints: Sequence[str] = JOINTS) -> Motion:
    """A cycle from the motion's first seconds, on the spot."""
    first = int(motion.visible.any(axis=1).argmax())
    last = int(np.searchsorted(motion.time, motion.time[first] + SEARCHED))
    motion = with_derived_joints(motion.cut(first, last + 1), joints)
    if motion.names_most_of(joints):
        motion = motion.select(joints)
    motion = canonical(motion)
    seen = np.flatnonzero(motion.visible.any(axis=0))
    points = tuple(motion.points[index] for index in seen)
    time = np.arange(int(motion.time[-1] * RATE) + 1) / RATE
    postures = resampled(motion.positions[:, seen], motion.time, time)  # (frames, points, dims)
    cycle = find_cycle(postures, RATE)
    return Motion(motion.name, points, cycle, time[: len(cycle)], action=motion.action)


def find_cycle(postures: Array, rate: float, amplitude_weight: float = 0.0) -> Array:
    """The part of (frames, points, dims) that best meets its own start, bent so that it closes.

    With an `amplitude_weight`, a part that moves much is preferred to one that closes better.
    """
    coordinates = postures.reshape(len(postures), -1).astype(float)
    start, stop = _best_ends(coordinates, rate, amplitude_weight)
    share = np.linspace(0, 1, max(stop - start, 1), endpoint=False)  # (frames,)
    seam = postures[stop] - postures[start]  # (points, dims)
    return postures[start : start + len(share)] - share[:, None, None] * seam


def _best_ends(coordinates: Array, rate: float, amplitude_weight: float) -> tuple[int, int]:
    """The first frame, and the frame that repeats it. Too short a recording is taken whole."""
    ahead = round(LOOK_AHEAD * rate)
    shortest = round(SHORTEST * rate)
    if len(coordinates) <= shortest + ahead:
        return 0, len(coordinates) - 1
    states = np.hstack([coordinates[:-ahead], coordinates[ahead:]])  # (frames, 2 · coordinates)
    frames = np.arange(len(states))
    length = frames - frames[:, None]  # (start, stop), like all that follow
    allowed = (length >= shortest) & (length <= LONGEST * rate)
    squares = (states**2).sum(axis=1)
    squared = squares[:, None] + squares - 2 * states @ states.T
    apart = np.triu(np.sqrt(np.maximum(squared, 0)))
    # The seam counts against the widest excursion, so that standing still is no cycle.
    excursion = np.maximum.accumulate(apart, axis=1)
    cost = (apart + 1e-9) / (excursion + 1e-9) + LENGTH_COST * length / rate
    if amplitude_weight:
        amplitude = _amplitudes(coordinates[:-ahead], np.maximum(length, 1))
        cost -= amplitude_weight * amplitude / (amplitude[allowed].max() + 1e-9)
    cost[~allowed] = np.inf
    start, stop = np.unravel_index(cost.argmin(), cost.shape)
    return int(start), int(stop)


def _amplitudes(coordinates: Array, length: Array) -> Array:
    """(start, stop): the root mean square distance of each part from its own mean.

    Motion that is lost in bending the part shut does not count, nor does motion that this adds.
    """
    frames = np.arange(len(coordinates))
    sums, moments, squares = (
        np.cumulative_sum(values[:-1], axis=0, include_initial=True)
        for values in (coordinates, frames[:, None] * coordinates, (coordinates**2).sum(axis=1))
    )
    variance = (squares - squares[:, None]) / length - _products(sums, sums) / length**2
    middle = (frames + frames[:, None] - 1) / 2
    drift = (_products(coordinates, moments) - middle * _products(coordinates, sums)) / length**2
    bent = variance - 2 * drift + _products(coordinates, coordinates) / 12  # the variance less a ramp
    return np.sqrt(np.maximum(np.minimum(variance, bent), 0))


def _products(first: Array, second: Array) -> Array:
    """(start, stop): the dot product of the two arrays' changes from start to stop."""
    dots = first @ second.T
    return dots.diagonal() + dots.diagonal()[:, None] - dots - dots.T
