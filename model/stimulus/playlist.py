"""Clips joined end to end, with their points in the model's order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from model.arrays import Array, Batch
from model.geometry import in_dims
from model.motion.canonical import drift, placement
from model.motion.motion import Motion
from model.motion.skin import with_derived_joints


@dataclass(frozen=True)
class Poses(Batch):
    """One for each frame. recorded = heading · on_spot + origin."""

    recorded: Array  # (points, dims)
    on_spot: Array  # (points, dims) in the canonical frame, found from the joints' names
    origin: Array  # (dims,)
    heading: Array  # (dims, dims)
    seconds: Array  # () since the frame before


@dataclass(frozen=True)
class Playlist:
    clips: tuple[Motion, ...]
    labels: tuple[str, ...]  # the model's joints, then every other point that is shown
    names: tuple[tuple[str, ...], ...]  # by clip and label: the file's own name, or empty if it has none
    known: tuple[bool, ...]  # by clip: whether it names the model's joints
    starts: Array  # (clips + 1,) each clip's first frame, then the length
    poses: Poses
    box: Array  # (2, dims) the low and the high corner of the motion on the spot
    centres: Array  # (points, dims) each point's mean place on the spot

    @property
    def present(self) -> Array:
        """The labels that some clip has."""
        return np.flatnonzero([any(names) for names in zip(*self.names, strict=True)])

    def clip_at(self, frame: int) -> int:
        return int(self.starts.searchsorted(frame, side="right")) - 1


@lru_cache(maxsize=2)  # the trials of a batch often show the same clips
def make_playlist(
    clips: tuple[Motion, ...],
    joints: tuple[str, ...],
    dims: int,
    extras: tuple[str, ...],
    derive: bool = False,
) -> Playlist:
    if derive:
        clips = tuple(with_derived_joints(clip, joints) for clip in clips)
    known = tuple(clip.names_most_of(joints) for clip in clips)
    columns = [_columns(clip, joints, extras, named) for clip, named in zip(clips, known, strict=True)]
    labels = tuple(dict.fromkeys([*joints, *(label for shown in columns for label in shown)]))
    names, parts = [], []
    for clip, shown, named in zip(clips, columns, known, strict=True):
        names.append(tuple(clip.points[shown[label]] if label in shown else "" for label in labels))
        parts.append(_poses(clip, np.array([shown.get(label, -1) for label in labels]), dims, named))
    poses = Poses.join(parts)

    low = np.fmin.reduce(poses.on_spot, axis=(0, 1))
    high = np.fmax.reduce(poses.on_spot, axis=(0, 1))
    sightings = np.isfinite(poses.on_spot).sum(axis=0)  # (points, dims)
    centres = np.nansum(poses.on_spot, axis=0) / np.maximum(sightings, 1)
    starts = np.cumsum([0, *map(len, clips)])
    return Playlist(clips, labels, tuple(names), known, starts, poses, np.nan_to_num([low, high]), centres)


def _columns(clip: Motion, joints: Sequence[str], extras: Sequence[str], known: bool) -> dict[str, int]:
    """Label -> column. A known rig shows its joints alone; any other file shows all its points."""
    if not known:
        # The space keeps a point from counting as the joint whose name it happens to have.
        return {f"{point} " if point in joints else point: k for k, point in enumerate(clip.points)}
    wanted = [*joints, *(extras if clip.joints else clip.points)]
    return {label: clip.column(label) for label in wanted if clip.column(label) >= 0}


def _poses(clip: Motion, columns: Array, dims: int, known: bool) -> Poses:
    if clip.dims == dims and (known or dims == 2):
        origin, heading = placement(clip)
    else:
        origin = in_dims(drift(clip), dims)
        heading = np.tile(np.eye(dims), (len(clip), 1, 1))
    recorded = np.where(columns[:, None] >= 0, in_dims(clip.positions[:, columns], dims), np.nan)
    on_spot = (recorded - origin[:, None]) @ heading
    return Poses(recorded, on_spot, origin, heading, np.diff(clip.time, prepend=-1 / clip.rate))
