"""Points at other times than those recorded, along straight lines."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from model.arrays import Array
from model.motion.limits import check_size
from model.motion.motion import Motion


def resampled(positions: Array, time: Array, wanted: Array) -> Array:
    """(frames, ...) at `time` to the `wanted` times, across any gaps. A point that is never seen is at 0."""
    tracks = np.zeros((positions[0].size, len(wanted)))
    for track, recorded in zip(tracks, positions.reshape(len(time), -1).T, strict=True):
        if (known := np.isfinite(recorded)).any():
            track[:] = np.interp(wanted, time[known], recorded[known])
    return tracks.T.reshape(len(wanted), *positions.shape[1:])


def bridged(positions: Array) -> Array:
    """The same frames, with their gaps filled."""
    frames = np.arange(len(positions))
    return resampled(positions, frames, frames)


def at_rate(motion: Motion, rate: float) -> Motion:
    frames = int(motion.time[-1] * rate + 1e-6) + 1
    check_size(Path(f"{motion.name}, {motion.time[-1]:,.0f} s at {rate:g} Hz"), frames, len(motion.points))
    return at_times(motion, np.arange(frames) / rate)


def at_times(motion: Motion, time: Array) -> Motion:
    """Gaps stay gaps: between two frames, a point is visible only if it is in both."""
    place = np.interp(time, motion.time, np.arange(len(motion))).round(4)
    before, after = (motion.positions[frame.astype(int)] for frame in (np.floor(place), np.ceil(place)))
    positions = before + (place % 1)[:, None, None] * (after - before)
    return replace(motion, positions=positions, time=time, video=None)
