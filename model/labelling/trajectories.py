"""A capture as tracks: stretches over which a dot is surely one and the same marker."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from model.arrays import Array, padded
from model.motion.motion import Motion
from model.progress import Progress, silent
from model.tracking.dots import Frame
from model.tracking.tracker import Tracker

BRIDGE_SECONDS = 0.1  # the longest gap across which a track goes on


@dataclass(frozen=True)
class Trajectories:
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
    """A track ends where the tracker is in doubt, unless the file's own column bears it out.

    Tracks are numbered in the order of their starts.
    """
    tracker = Tracker()
    owner = np.full(motion.visible.shape, -1, np.int32)
    track_of_slot, last_seen = np.zeros(0, int), np.zeros(0)
    slot_of_column = np.full(len(motion.points), -1)  # in the frame before
    count = 0
    for frame, (time, points) in enumerate(zip(motion.time.tolist(), motion.positions, strict=True)):
        progress(frame / len(motion), "Following the markers")
        columns = np.flatnonzero(np.isfinite(points[:, 0]))
        dots, slots = tracker.step([Frame(time, points[columns])])
        visible, sure = dots.visible[0], dots.sure[0].copy()
        slots = slots[0, : len(columns)]
        borne_out = slots[slots == slot_of_column[columns]]
        sure[borne_out] = ~dots.new[0, borne_out]
        slot_of_column[:] = -1
        slot_of_column[columns] = slots
        track_of_slot, last_seen = padded(track_of_slot, sure.shape), padded(last_seen, sure.shape)
        begins = np.flatnonzero(visible & ~(sure & (time - last_seen <= BRIDGE_SECONDS)))
        track_of_slot[begins] = count + np.arange(len(begins))
        count += len(begins)
        last_seen[visible] = time
        # Markers in one place are one dot, and the later ones get a track for this frame alone.
        slots, first = np.unique(slots, return_index=True)
        owner[frame, columns[first]] = track_of_slot[slots]
        if len(doubles := np.delete(columns, first)):
            owner[frame, doubles] = count + np.arange(len(doubles))
            count += len(doubles)

    frames, columns = np.nonzero(owner >= 0)
    start, stop = np.full(count, len(motion)), np.zeros(count, int)
    np.minimum.at(start, owner[frames, columns], frames)
    np.maximum.at(stop, owner[frames, columns], frames + 1)
    return Trajectories(motion, owner, start, stop)
