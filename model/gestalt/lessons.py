"""What the VAEs are shown in training: the chosen points of the clips, varied and corrupted."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from model.arrays import Array
from model.errors import GestaltError
from model.gestalt.codes import Codes, tensor
from model.gestalt.rotation import rotation_matrix
from model.motion.canonical import mirrored
from model.motion.joints import JOINTS, mirror_order
from model.motion.motion import Motion
from model.settings.training import TrainingSettings

MOST_POINTS = 256
FEWEST_FRAMES = 10
STRAY = 0.1  # a marker seen in a smaller share of the frames is learned only on request
UNLABELLED = r"\*[0-9]+"  # Vicon's name for a trajectory that has none


def choose_points(clips: Sequence[Motion], wanted: Sequence[str]) -> tuple[str, ...]:
    """The wanted points; else the standard joints of a known rig; else the first clip's own points."""
    if not clips:
        raise GestaltError("There is no recording to train on.")
    points = tuple(dict.fromkeys(wanted))
    if not points:
        rigged = all((_shares(clip, JOINTS) > 0).mean() > 0.5 for clip in clips)
        names = JOINTS if rigged else [name for name in clips[0].points if not re.fullmatch(UNLABELLED, name)]
        shares = np.max([_shares(clip, names) for clip in clips], axis=0) if names else []
        points = tuple(name for name, share in zip(names, shares, strict=True) if share >= STRAY)
    if not points:
        raise GestaltError(f"{clips[0].name} has no labelled points to learn.")
    if len(points) > MOST_POINTS:
        raise GestaltError(f"A model holds up to {MOST_POINTS} points, not {len(points)}.")
    _check(clips, points)
    return points


def _shares(clip: Motion, points: Sequence[str]) -> Array:
    """Of the frames, in which each point is visible."""
    return clip.select(points).visible.mean(axis=0)


def _check(clips: Sequence[Motion], points: Sequence[str]) -> None:
    seen = np.array([_shares(clip, points) > 0 for clip in clips])
    if not seen.any(axis=0).all():
        raise GestaltError(f"No recording shows the point {points[int(seen.any(axis=0).argmin())]!r}.")
    for clip, shown in zip(clips, seen, strict=True):
        if clip.dims != clips[0].dims:
            raise GestaltError(f"{clip.name} is {clip.dims}D, but {clips[0].name} is {clips[0].dims}D.")
        if len(clip) < FEWEST_FRAMES:
            raise GestaltError(f"{clip.name} has {len(clip)} frames; training needs {FEWEST_FRAMES} or more.")
        if shown.mean() < 0.5:
            raise GestaltError(f"{clip.name} shows only {shown.sum()} of the {len(points)} points to learn.")


def bones_between(points: Sequence[str], bones: Sequence[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
    """Joins each point to its nearest ancestor among the points, and the topmost to one another."""
    parents = {child: parent for parent, child in bones}
    found, tops = [], []
    for point in points:
        above = parents.get(point)
        for _ in bones:
            if above is not None and above not in points:
                above = parents.get(above)
        if above is not None and above in points:
            found.append((above, point))
        elif point in parents:
            tops.append(point)
    return (*found, *((tops[0], top) for top in tops[1:]))


def mirror_image(clip: Motion) -> Motion:
    return replace(clip, positions=mirrored(clip.positions, clip.points))


def is_symmetric(clip: Motion) -> bool:
    """Whether the mirror image is a body of the same points: twins lie apart along x, and the rest midway."""
    if clip.dims == 2 or mirror_order(clip.points) == list(range(len(clip.points))):
        return False
    own, twin = (np.nan_to_num(motion.positions).mean(axis=0) for motion in (clip, mirror_image(clip)))
    return bool(np.abs(own - twin).max() < 0.2 * np.ptp(own, axis=0).max())


class Lessons:
    """Draws batches in which every action, and all unnamed clips together, come equally often."""

    def __init__(self, clips: Sequence[Motion], codes: Codes, settings: TrainingSettings) -> None:
        self.codes, self.settings = codes, settings
        self.positions = tensor(np.concatenate([clip.positions for clip in clips]))
        self.velocities = tensor(np.concatenate([clip.velocities() for clip in clips]))
        actions = [clip.action for clip in clips for _ in range(len(clip))]
        frames = Counter(actions)
        odds = torch.tensor([1 / frames[action] for action in actions], dtype=torch.double)
        self.cumulative = odds.cumsum(0)

    def draw(self, name: str, count: int) -> tuple[Tensor, Tensor]:
        """What a submodality's VAE is given, and what it should answer: (count, points, cells) each."""
        settings = self.settings
        frames = torch.searchsorted(
            self.cumulative, torch.rand(count) * self.cumulative[-1].item() * 0.999999
        )
        size = 1 + settings.size_spread * _signed(count, 1, 1)
        position, velocity = size * self.positions[frames], size * self.velocities[frames]
        given = wanted = self.codes.one(name, position, velocity)
        if settings.misturning:
            dims = self.codes.dims
            angles = math.radians(settings.misturning) * _signed(count, 1 if dims == 2 else 3)
            turn = rotation_matrix(angles).mT
            shift = settings.misturning / 180 * (self.codes.high - self.codes.low) * _signed(count, 1, dims)
            given = self.codes.one(name, position @ turn + shift, velocity @ turn)
        if settings.misbinding and not settings.codes.pooled:
            given = self._bad_binding(count, given.shape[1]) @ given
        return given, wanted

    def _bad_binding(self, count: int, points: int) -> Tensor:
        """Matrices as inference meets them: the right weights too weak, and a few wrong ones beside them."""
        level = torch.rand(count, 1, 1).sqrt() * (torch.rand(count, 1, 1) < self.settings.misbinding)
        right = torch.eye(points) * (1 - level * torch.rand(count, points, 1).sqrt())
        return right + level * torch.rand(count, points, points) ** (2 * points)


def _signed(*shape: int) -> Tensor:
    return 2 * torch.rand(shape) - 1
