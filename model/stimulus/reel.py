"""Clips joined end to end, with their points in the model's order."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import lru_cache

import numpy as np

from model.arrays import Array
from model.geometry import in_dims
from model.motion.canonical import drift, placement
from model.motion.motion import DEFAULT_RATE, Motion


@dataclass(frozen=True)
class Frames:
    """Every array leads with frames. recorded = heading · on_spot + origin."""

    recorded: Array  # (2, points, dims) position and velocity, which never spans two clips
    on_spot: Array  # (2, points, dims) the same in the canonical frame
    origin: Array  # (2, dims)
    heading: Array  # (dims, dims)
    seconds: Array  # () since the frame before


@dataclass(frozen=True)
class Reel:
    clips: tuple[Motion, ...]
    labels: tuple[str, ...]  # the model's joints, then every other point that is shown
    names: tuple[tuple[str, ...], ...]  # by clip and label: the file's own name, or empty if it has none
    known: tuple[bool, ...]  # by clip: whether it names the model's joints
    starts: Array  # (clips + 1,) each clip's first frame, then the length
    frames: Frames
    box: Array  # (2, dims) the low and the high corner of the motion on the spot
    centres: Array  # (points, dims) each point's mean place on the spot

    @property
    def present(self) -> Array:
        """The labels that some clip has."""
        return np.flatnonzero([any(names) for names in zip(*self.names, strict=True)])

    def clip_at(self, frame: int) -> int:
        return int(self.starts.searchsorted(frame, side="right")) - 1


@lru_cache(maxsize=2)  # the trials of a batch often show the same clips
def make_reel(clips: tuple[Motion, ...], joints: tuple[str, ...], dims: int, extras: tuple[str, ...]) -> Reel:
    known = tuple(clip.names_most_of(joints) for clip in clips)
    columns = [_columns(clip, joints, extras, named) for clip, named in zip(clips, known, strict=True)]
    labels = tuple(dict.fromkeys([*joints, *(label for shown in columns for label in shown)]))
    names, parts = [], []
    for clip, shown, named in zip(clips, columns, known, strict=True):
        names.append(tuple(clip.points[shown[label]] if label in shown else "" for label in labels))
        parts.append(_frames(clip, np.array([shown.get(label, -1) for label in labels]), dims, named))
    frames = Frames(*(np.concatenate([getattr(part, f.name) for part in parts]) for f in fields(Frames)))
    places = frames.on_spot[:, 0]
    box = np.nan_to_num([np.fmin.reduce(places, axis=(0, 1)), np.fmax.reduce(places, axis=(0, 1))])
    centres = np.nansum(places, axis=0) / np.maximum(np.isfinite(places).sum(axis=0), 1)
    return Reel(clips, labels, tuple(names), known, np.cumsum([0, *map(len, clips)]), frames, box, centres)


def _columns(clip: Motion, joints: Sequence[str], extras: Sequence[str], known: bool) -> dict[str, int]:
    """Label -> column. A known rig shows its joints alone; any other file shows all its points."""
    if not known:
        # The space keeps a point from counting as the joint whose name it happens to have.
        return {f"{point} " if point in joints else point: k for k, point in enumerate(clip.points)}
    wanted = [*joints, *(extras if clip.joints else clip.points)]
    return {label: clip.column(label) for label in wanted if clip.column(label) >= 0}


def _frames(clip: Motion, columns: Array, dims: int, known: bool) -> Frames:
    if clip.dims == dims and (known or dims == 2):
        origin, heading = placement(clip)
    else:
        origin, heading = in_dims(drift(clip), dims), np.tile(np.eye(dims), (len(clip), 1, 1))
    recorded = np.where(columns[:, None] >= 0, in_dims(clip.positions[:, columns], dims), np.nan)

    def with_velocity(positions: Array) -> Array:
        return np.stack([positions, replace(clip, positions=positions).velocities()], axis=1)

    return Frames(
        with_velocity(recorded),
        with_velocity((recorded - origin[:, None]) @ heading),
        with_velocity(origin[:, None])[:, :, 0],
        heading,
        np.diff(clip.time, prepend=-1 / DEFAULT_RATE),
    )
