"""The batches that the VAEs are trained on: frames of the clips, varied and corrupted."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from model.geometry import euler_matrix
from model.gestalt.codes import Codes, tensor
from model.motion.canonical import mirrored
from model.motion.joints import mirror_order
from model.motion.motion import Motion
from model.settings.training import TrainingSettings


def mirror_image(clip: Motion) -> Motion:
    return replace(clip, positions=mirrored(clip.positions, clip.points))


def is_symmetric(clip: Motion) -> bool:
    """Whether the mirror image is a body of the same points: twins lie apart along x, and the rest midway."""
    if clip.dims == 2 or mirror_order(clip.points) == list(range(len(clip.points))):
        return False
    own, twin = (np.nan_to_num(motion.positions).mean(axis=0) for motion in (clip, mirror_image(clip)))
    return bool(np.abs(own - twin).max() < 0.2 * np.ptp(own, axis=0).max())


class BatchSampler:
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
            angles = math.radians(settings.misturning) * _signed(count, 3).numpy() * [dims == 3, dims == 3, 1]
            turn = tensor(euler_matrix(angles)[:, :dims, :dims]).mT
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
