"""The one type that every reader and generator returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np

from model.arrays import Array

DEFAULT_RATE = 120.0  # of the motions that are made by code, and by convention of AMC files


@dataclass(frozen=True, eq=False)
class Video:
    """The one in which a motion's points were found. No picture is kept; a view decodes them anew."""

    path: Path
    size: tuple[int, int]  # width and height as a player shows them: upright, in square pixels
    stamps: Array | None  # (frames,) by which the file's frames can be sought; none if they must be counted
    first: int = 0  # the file's frame that is the motion's first


@dataclass(frozen=True, eq=False)
class Person:
    """A further one, whose points are among a motion's."""

    name: str
    points: tuple[str, ...]
    joints: Mapping[str, str]  # standard joint -> point; empty for an unknown rig
    spot: tuple[float, float] | None  # cm across and radians turned, if added; none if recorded together


@dataclass(frozen=True, eq=False)
class Motion:
    name: str
    points: tuple[str, ...]  # the file's own names
    positions: Array  # (frames, points, dims) in cm with y up; NaN where not visible
    time: Array  # (frames,) in seconds from 0, rising
    bones: tuple[tuple[str, str], ...] = ()  # pairs of points, where the file has a skeleton
    joints: Mapping[str, str] = field(default_factory=dict)  # standard joint -> point, for a known rig
    computed: frozenset[str] = frozenset()  # the points that the file says no camera measured
    action: str = ""
    unit_cm: float = 1.0  # what one of the file's units was taken to be
    up: str = "y"  # the file's axis that was taken to point up
    left_handed: bool = False  # whether the file's axes were taken to be a mirror image
    assumed: frozenset[str] = frozenset()  # "unit" and "up", where a table left them to the default
    nominal_rate: float = DEFAULT_RATE  # for a single frame, whose time shows none
    skeleton: Path | None = None  # the ASF file that an AMC was posed on
    rate_by_convention: bool = False  # neither the AMC file nor the user stated the rate
    video: Video | None = None  # in which the points were found
    people: tuple[Person, ...] = ()  # beside the first

    def __len__(self) -> int:
        return len(self.time)

    @property
    def dims(self) -> int:
        return self.positions.shape[-1]

    @property
    def rate(self) -> float:
        """Mean frames a second."""
        return (len(self) - 1) / float(self.time[-1]) if len(self) > 1 else self.nominal_rate

    @property
    def intervals(self) -> Array:
        """(frames,) the seconds since the frame before; the mean ones for the first."""
        return np.diff(self.time, prepend=-1 / self.rate)

    @property
    def posing(self) -> str:
        """What an AMC file left to another file and to convention, in words. Empty for other formats."""
        rate = f"{self.rate:.5g} frames a second{' by convention' * self.rate_by_convention}"
        return f"skeleton {self.skeleton.name}, {rate}" if self.skeleton else ""

    @property
    def visible(self) -> Array:
        """(frames, points)"""
        return np.isfinite(self.positions[..., 0])

    def names_most_of(self, joints: Sequence[str]) -> bool:
        """Whether at least half of them are among its points, so that it says which point is which."""
        return 2 * sum(self.column(joint) >= 0 for joint in joints) >= len(joints)

    def column(self, name: str) -> int:
        """Where a standard joint or one of the file's points is kept; -1 if nowhere."""
        own = self.joints.get(name, name)
        return self.points.index(own) if own in self.points else -1

    def select(self, names: Sequence[str]) -> Self:
        """Those standard joints or points under those names. One that is lacking is never visible."""
        columns = np.array([self.column(name) for name in names])
        positions = np.where(columns[:, None] >= 0, self.positions[:, columns], np.nan)
        bones = tuple(bone for bone in self.bones if set(bone) <= set(names))
        return replace(self, points=tuple(names), positions=positions, bones=bones, joints={}, people=())

    def cut(self, start: int, stop: int | None = None) -> Self:
        time = self.time[start:stop]
        video = self.video and replace(self.video, first=self.video.first + range(len(self))[start])
        return replace(
            self,
            positions=self.positions[start:stop],
            time=time - time[0],
            nominal_rate=self.rate,
            video=video,
        )

    def velocities(self) -> Array:
        """(frames, points, dims) in cm/s, from each frame and the one before it; 0 where that is unknown."""
        steps = np.diff(self.positions, axis=0) / np.diff(self.time)[:, None, None]
        return np.concatenate([np.zeros_like(self.positions[:1]), np.nan_to_num(steps)])
