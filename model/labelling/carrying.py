"""Carries markers along skeletons, so that a few people's markers take many people's postures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from model.arrays import Array, Batch
from model.motion.formats.amc import CM_PER_INCH, VICON_LENGTH, read_channels
from model.motion.formats.asf import read_asf
from model.motion.formats.kinematics import Link, pose
from model.motion.formats.text import Text


@dataclass(frozen=True)
class Bones(Batch):
    """The frames of a CMU or HDM05 skeleton. All of those rest in the same pose."""

    starts: Array  # (bones, 3) in cm
    ends: Array  # (bones, 3)
    axes: Array  # (bones, 3, 3) where the x, y and z of the pose at rest point

    @classmethod
    def read(cls, asf: Path, amc: Path, names: Sequence[str]) -> Self:
        skeleton = read_asf(asf)
        channels = read_channels(Text(amc), skeleton, asf.name)
        index = {link.name: number for number, link in enumerate(skeleton.links)}
        bones = [index[name] for name in names]
        parents = [max(skeleton.links[bone].parent, 0) for bone in bones]
        probes = [Link("", bone, offset=axis) for bone in bones for axis in np.eye(3)]
        points = pose([*skeleton.links, *probes], channels.values, channels.radians_per_unit)
        axes = points[:, len(index) :].reshape(-1, len(bones), 3, 3) - points[:, bones, None]
        points = points * CM_PER_INCH / VICON_LENGTH
        return cls(points[:, parents], points[:, bones], axes)


@dataclass(frozen=True)
class Placement:
    """Where each marker sits on its bone."""

    along: Array  # (markers,) from 0 at the bone's start to 1 at its end
    offset: Array  # (markers, 3) from there, in cm and in the pose at rest

    @classmethod
    def measure(cls, markers: Array, bones: Bones) -> Self:
        """From (frames, markers, 3) and the bone of each in the same frames."""
        shafts = bones.ends - bones.starts
        shares = np.vecdot(markers - bones.starts, shafts) / (np.vecdot(shafts, shafts) + 1e-9)
        along = np.nanmedian(shares, axis=0).clip(0, 1)
        away = markers - bones.starts - along[:, None] * shafts
        return cls(along, np.nanmedian(np.matvec(bones.axes, away), axis=0))

    def moved(self, cm: float, rng: np.random.Generator) -> Self:
        """As on another person: each marker by about so much along each axis."""
        return replace(self, offset=rng.normal(self.offset, cm))

    def carried(self, bones: Bones) -> Array:
        """(frames, markers, 3)"""
        feet = bones.starts + self.along[:, None] * (bones.ends - bones.starts)
        return feet + np.vecmat(self.offset, bones.axes)
