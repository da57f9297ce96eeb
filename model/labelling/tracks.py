"""A capture as tracks: stretches over which a dot is surely one and the same marker."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import linear_sum_assignment

from model.arrays import Array
from model.motion.motion import Motion

JUMP_CM = 3.0  # a dot that lands this far from where it was heading has become another
JOLT = 8000.0  # cm/s², the most that a limb's acceleration adds to that
FASTEST = 1000.0  # cm/s
SHUFFLED = 0.1  # the share of faster steps beyond which the columns mean nothing
BRIDGE_SECONDS = 0.1  # the longest gap across which two fragments are joined
BRIDGE_CM = 1.0  # how closely they must line up, and
BRIDGE_SPEED = 15.0  # by how many cm/s that loosens with the gap
BRIDGE_LEAD = 3.0  # times better than any other pairing


@dataclass(frozen=True)
class Tracks:
    motion: Motion
    owner: Array  # (frames, columns) the track of each sample; -1 where there is none
    start: Array  # (tracks,) the first frame
    stop: Array  # (tracks,) the frame after the last

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def samples(self) -> Array:
        return np.bincount(self.owner[self.owner >= 0], minlength=len(self))

    def at(self, frame: int) -> tuple[Array, Array]:
        """The tracks that are visible, in rising order, and their (dots, 3) positions."""
        columns = np.flatnonzero(self.owner[frame] >= 0)
        columns = columns[self.owner[frame, columns].argsort()]
        return self.owner[frame, columns], self.motion.positions[frame, columns]

    def frames_every(self, seconds: float) -> Array:
        """Evenly spaced frames, and one more within each track that they would miss."""
        stride = max(1, round(seconds * self.motion.rate))
        frames = np.arange(0, len(self.motion), stride)
        missed = np.setdiff1d(np.arange(len(self)), self.owner[frames])
        return np.union1d(frames, self.start[missed])


def find_tracks(motion: Motion) -> Tracks:
    """Trusts the columns, unless they hold the dots in ever new orders."""
    steps = np.linalg.norm(np.diff(motion.positions[:1000], axis=0), axis=-1)
    if (steps > JUMP_CM + FASTEST / motion.rate).sum() <= SHUFFLED * np.isfinite(steps).sum():
        return _tracks_in_columns(motion)
    order = _followed(motion.positions)
    tracks = _tracks_in_columns(
        replace(motion, positions=np.take_along_axis(motion.positions, order[..., None], 1))
    )
    return replace(tracks, motion=motion, owner=np.take_along_axis(tracks.owner, order.argsort(), 1))


def _followed(positions: Array) -> Array:
    """(frames, columns) the order in which each frame's dots best continue those of the frames before."""
    order = np.tile(np.arange(positions.shape[1]), (len(positions), 1))
    last = expected = positions[0]
    for frame, dots in enumerate(positions[1:], 1):
        lanes, columns = np.flatnonzero(np.isfinite(last[:, 0])), np.flatnonzero(np.isfinite(dots[:, 0]))
        misses = np.linalg.norm(expected[lanes, None] - dots[columns], axis=-1)
        kept, taken = linear_sum_assignment(np.minimum(misses, 10 * JUMP_CM))
        free = np.setdiff1d(order[0], lanes[kept])
        order[frame, lanes[kept]], order[frame, free] = columns[taken], np.setdiff1d(order[0], columns[taken])
        now = dots[order[frame]]
        last, expected = now, now + np.nan_to_num(now - last).clip(-2 * JUMP_CM, 2 * JUMP_CM)
    return order


def _tracks_in_columns(motion: Motion) -> Tracks:
    """Cuts every column at its gaps and jumps, and joins again the fragments that plainly continue."""
    seen = motion.visible
    goes_on = np.zeros((len(motion) + 1, len(motion.points)), bool)
    for point in range(len(motion.points)):
        frames = np.flatnonzero(seen[:, point])
        goes_on[frames[1:], point] = _continues(motion, frames, point)
    column, start = np.nonzero((seen & ~goes_on[:-1]).T)
    last = np.nonzero((seen & ~goes_on[1:]).T)[1]

    track = np.arange(len(start))
    for earlier, later in _bridges(motion, column, start, last):
        track[later] = track[earlier]
    heads, track = np.unique(track, return_inverse=True)
    owner, stop = np.full(seen.shape, -1, np.int32), np.zeros(len(heads), int)
    for fragment, index in enumerate(track):
        owner[start[fragment] : last[fragment] + 1, column[fragment]] = index
    np.maximum.at(stop, track, last + 1)
    return Tracks(motion, owner, start[heads], stop)


def _continues(motion: Motion, frames: Array, column: int) -> Array:
    """For each step between these frames, whether it is like the step before it or the one after."""
    adjacent, seconds = np.diff(frames) == 1, np.diff(motion.time[frames])
    steps = np.diff(motion.positions[frames, column], axis=0)
    jolts = np.where(adjacent[1:] & adjacent[:-1], np.linalg.norm(np.diff(steps, axis=0), axis=1), np.inf)
    least = np.minimum(np.r_[np.inf, jolts], np.r_[jolts, np.inf])[: len(steps)]
    return adjacent & (np.minimum(least, np.linalg.norm(steps, axis=1)) < JUMP_CM + JOLT * seconds**2 / 2)


def _bridges(motion: Motion, column: Array, start: Array, last: Array) -> list[tuple[int, int]]:
    """Pairs of fragments, in the order of time, of which the second is clearly where the first went."""
    time, positions = motion.time, motion.positions

    def velocity(first: Array, second: Array) -> Array:
        seconds = np.maximum(time[second] - time[first], 1e-9)
        return (positions[second, column] - positions[first, column]) / seconds[:, None]

    leaving = velocity(np.maximum(last - 2, start), last)
    arriving = velocity(start, np.minimum(start + 2, last))
    by_start = start.argsort()
    began = time[start[by_start]]
    pairs, best = [], np.full((2, len(start), 2), np.inf)  # as the earlier or later: the two least misfits
    for earlier in last.argsort():
        ended = time[last[earlier]]
        later = by_start[slice(*began.searchsorted([ended, ended + BRIDGE_SECONDS], side="right"))]
        gap = time[start[later]] - ended
        expected = (
            positions[last[earlier], column[earlier]]
            + (leaving[earlier] + arriving[later]) / 2 * gap[:, None]
        )
        misfits = np.linalg.norm(positions[start[later], column[later]] - expected, axis=1)
        misfits /= BRIDGE_CM + BRIDGE_SPEED * gap
        best[0, earlier] = np.sort(np.r_[misfits, np.inf, np.inf])[:2]
        best[1, later] = np.sort(np.c_[best[1, later], misfits], axis=1)[:, :2]
        if best[0, earlier, 0] < 1:
            pairs.append((earlier, later[misfits.argmin()]))
    return [
        (earlier, later)
        for earlier, later in pairs
        if BRIDGE_LEAD * best[0, earlier, 0] < min(best[0, earlier, 1], best[1, later, 1])
    ]
