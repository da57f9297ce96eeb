"""A capture as tracks: stretches over which a dot is surely one and the same marker."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from model.arrays import Array, padded
from model.motion.motion import Motion
from model.progress import Progress, silent
from model.tracking.dots import Frame
from model.tracking.tracker import Tracker

BRIDGE_SECONDS = 0.1  # the longest gap across which a track goes on
BRIDGE_MISS = 0.02  # in cloud sizes, about 1 cm: how closely it must line up after a gap or in another column
SHUFFLED = 0.25  # changes of column for each step within one, beyond which the columns mean nothing


@dataclass(frozen=True)
class Trajectories:
    motion: Motion
    owner: Array  # (frames, columns) the track of each sample; -1 where there is none
    start: Array  # (tracks,) the first frame
    stop: Array  # (tracks,) the frame after the last

    @classmethod
    def of(cls, motion: Motion, owner: Array) -> Self:
        frames, columns = np.nonzero(owner >= 0)
        start, stop = np.full(owner.max() + 1, len(motion)), np.zeros(owner.max() + 1, int)
        np.minimum.at(start, owner[frames, columns], frames)
        np.maximum.at(stop, owner[frames, columns], frames + 1)
        return cls(motion, owner, start, stop)

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def samples(self) -> Array:
        return np.bincount(self.owner[self.owner >= 0], minlength=len(self))

    @cached_property
    def seconds(self) -> Array:
        return self.samples / self.motion.rate

    @cached_property
    def dots(self) -> Array:
        """(frames,) how many are visible."""
        return (self.owner >= 0).sum(axis=1)

    @cached_property
    def full_frames(self) -> Array:
        """Those with more than the few reflections that are left once the person has gone."""
        return np.flatnonzero(2 * self.dots >= np.quantile(self.dots[self.dots > 0], 0.95))

    def at(self, frame: int) -> tuple[Array, Array]:
        """The tracks that are visible, and their (dots, 3) positions."""
        columns = np.flatnonzero(self.owner[frame] >= 0)
        return self.owner[frame, columns], self.motion.positions[frame, columns]

    def places(self, tracks: Array, frame: int) -> Array:
        """(tracks, 3) NaN for those that are not visible."""
        visible, positions = self.at(frame)
        wanted, found = np.nonzero(tracks[:, None] == visible)
        places = np.full((len(tracks), 3), np.nan)
        places[wanted] = positions[found]
        return places

    def frames_every(self, seconds: float) -> Array:
        """Evenly spaced frames that show something, and the middle one of each track that they would miss."""
        stride = max(1, round(seconds * self.motion.rate))
        frames = np.flatnonzero(self.dots)[::stride]
        middles = []
        for track in np.setdiff1d(np.arange(len(self)), self.owner[frames]):
            seen, _ = np.nonzero(self.owner[self.start[track] : self.stop[track]] == track)
            middles.append(self.start[track] + seen[len(seen) // 2])
        return np.union1d(frames, np.array(middles, int))

    def cut(self, tracks: Array, frames: Array) -> tuple[Self, Array]:
        """From each of those frames on, its track is a new one. A track's cuts come earliest first.

        Also gives the new track that each cut begins, or -1 if it has no sample. No track is renumbered.
        """
        owner = self.owner.copy()
        pieces = np.full(len(tracks), -1)
        count = len(self)
        for index in reversed(range(len(tracks))):
            rest = owner[frames[index] : self.stop[tracks[index]]]
            if (moved := rest == tracks[index]).any():
                rest[moved] = pieces[index] = count
                count += 1
        return self.of(self.motion, owner), pieces

    def lanes(self, chosen: Array) -> Array:
        """The fewest columns that hold those tracks, which come in the order of their starts."""
        stops: list[int] = []
        lanes = []
        for track in chosen:
            lane = next((lane for lane, stop in enumerate(stops) if stop < self.start[track]), len(stops))
            stops[lane : lane + 1] = [self.stop[track]]
            lanes.append(lane)
        return np.array(lanes, int)


def follow_markers(motion: Motion, progress: Progress = silent) -> Trajectories:
    """A track ends where the tracker is in doubt, unless the file's own column bears it out."""
    tracker = Tracker()
    owner = np.full(motion.visible.shape, -1, np.int32)
    slot_of_column = np.full(len(motion.points), -1)  # in the frame before
    # Of each slot, when it was last seen:
    track, frame_seen, place, velocity = (
        np.zeros(0, int),
        np.zeros(0, int),
        np.zeros((0, 3)),
        np.zeros((0, 3)),
    )
    count = strayed = stayed = 0
    for frame, (time, points) in enumerate(zip(motion.time.tolist(), motion.positions, strict=True)):
        progress(frame / len(motion), "Following the markers")
        columns = np.flatnonzero(np.isfinite(points[:, 0]))
        dots, slots = tracker.step([Frame(time, points[columns])])
        slots, first = np.unique(slots[0, : len(columns)], return_index=True)
        columns = columns[first]  # points in the very same place are one dot
        track, frame_seen = (padded(values, dots.new[0].shape) for values in (track, frame_seen))
        place, velocity = (padded(values, dots.position[0].shape) for values in (place, velocity))

        assert dots.spacing
        in_column = slots == slot_of_column[columns]
        gap = time - motion.time[frame_seen[slots]]
        miss = np.linalg.norm(place[slots] + gap[:, None] * velocity[slots] - points[columns], axis=1)
        lines_up = (gap <= BRIDGE_SECONDS) & (miss < BRIDGE_MISS * dots.spacing.size[0])
        unbroken = (frame_seen[slots] == frame - 1) & ~dots.new[0, slots]
        strayed += (unbroken & ~in_column).sum()
        stayed += in_column.sum()
        if strayed > SHUFFLED * stayed:
            lines_up |= unbroken
        goes_on = np.where(in_column, ~dots.new[0, slots], dots.sure[0, slots] & lines_up)

        begins = slots[~goes_on]
        track[begins] = count + np.arange(len(begins))
        count += len(begins)
        owner[frame, columns] = track[slots]
        slot_of_column[:] = -1
        slot_of_column[columns] = slots
        frame_seen[slots] = frame
        place[slots] = points[columns]
        velocity[slots] = dots.velocity[0, slots]
    return Trajectories.of(motion, owner)
