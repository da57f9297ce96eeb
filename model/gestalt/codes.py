"""Population codes of posture, direction and magnitude (thesis 3.1)."""

import math
from collections.abc import Sequence
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from model.arrays import Array
from model.motion.motion import Motion
from model.settings.training import CodeSettings

Gestalt = dict[str, Tensor]  # submodality -> (..., points, cells)

OUTLIERS = 0.5  # percent of the data that may lie beyond each end of the cells
REST = 0.05  # of the top speed; below it a direction fades out, as it would be mostly noise
FAINTEST = -30.0  # log activity; further down, subnormal floats would slow every product


def tensor(values: Array) -> Tensor:
    return torch.from_numpy(np.array(values, np.float32))


class Codes(nn.Module):
    """Cells with Gaussian tuning: on a grid for posture, a sphere for direction, a line for magnitude."""

    low: Tensor  # (dims,) this and the next: the corners of the posture grid
    high: Tensor
    top_speed: Tensor  # () the last magnitude cell
    directions: Tensor  # (cells, dims) unit vectors

    def __init__(self, dims: int, settings: CodeSettings) -> None:
        super().__init__()
        self.dims, self.settings = dims, settings
        across = settings.posture_cells
        self.sides = (across, max(2, settings.posture_levels or across), across)[:dims]  # of the posture grid
        self.register_buffer("low", -torch.ones(dims))
        self.register_buffer("high", torch.ones(dims))
        self.register_buffer("top_speed", torch.ones(()))
        self.register_buffer("directions", _spread(settings.direction_cells or 8 * 4 ** (dims - 2), dims))
        # The side of the patch of circle or sphere that each cell has to itself.
        self.direction_spacing = (2 * math.pi * (dims - 1) / len(self.directions)) ** (1 / (dims - 1))
        coded = {"posture": True, "direction": settings.direction, "magnitude": settings.magnitude}
        self.cells = {name: len(self.one(name, self.low, self.low)) for name in coded if coded[name]}

    @classmethod
    def fit(cls, clips: Sequence[Motion], settings: CodeSettings) -> Self:
        """Cells placed over the range of the clips."""
        codes = cls(clips[0].dims, settings)
        positions = np.concatenate([clip.positions for clip in clips])
        speeds = np.linalg.norm(np.concatenate([clip.velocities() for clip in clips]), axis=-1)
        low, high = np.nanpercentile(positions, [OUTLIERS, 100 - OUTLIERS], axis=(0, 1))
        if settings.reach:
            low, high = np.minimum(low, -settings.reach), np.maximum(high, settings.reach)
        # An axis along which nothing moves still needs cells of some width.
        margin = np.maximum(0.1 * max((high - low).max(), 1e-3) - (high - low), 0) / 2
        codes.low, codes.high = tensor(low - margin), tensor(high + margin)
        codes.top_speed = tensor(np.maximum(np.percentile(speeds, 98), 1e-3))
        return codes

    def forward(self, position: Tensor, velocity: Tensor) -> Gestalt:
        """(..., dims) each."""
        return {name: self.one(name, position, velocity) for name in self.cells}

    def one(self, name: str, position: Tensor, velocity: Tensor) -> Tensor:
        """One submodality's code. A point at NaN excites no cell."""
        if name == "posture":
            value = (position.nan_to_num() - self.low) / (self.high - self.low)  # 0 to 1 across the grid
        else:
            velocity = velocity / self.top_speed
            magnitude = (velocity.square().sum(-1, keepdim=True) + REST**2).sqrt()  # eq. 3.2
            value = velocity / magnitude if name == "direction" else magnitude.clamp(max=1)  # eq. 3.3
        code = self._tuned(name, value) if self.settings.population else self._raw(name, value)
        return code * position[..., :1].isfinite()

    def of(self, motion: Motion) -> Gestalt:
        """(frames, points, cells) for each submodality."""
        return self(tensor(motion.positions), tensor(motion.velocities()))

    def position(self, posture: Tensor) -> Tensor:
        """Reads (..., cells) back to (..., dims): exactly for one point's code, whatever its strength."""
        if not self.settings.population:
            return self.low + posture * (self.high - self.low)
        grid, axes, place = posture.unflatten(-1, self.sides), range(-self.dims, 0), []
        for axis, side in zip(axes, self.sides, strict=True):
            profile = grid.sum([other for other in axes if other != axis]) + 1e-12
            # For two neighbours, the log of their ratio is linear in the position. Active pairs count most.
            between = torch.arange(0.5, side - 1) + self.settings.posture_breadth * profile.log().diff()
            weight = profile[..., 1:] * profile[..., :-1]
            place.append((between * weight).sum(-1) / weight.sum(-1) / (side - 1))
        return self.low + torch.stack(place, -1) * (self.high - self.low)

    def _tuned(self, name: str, value: Tensor) -> Tensor:
        """Eqs. 3.4 to 3.8, with distances in units of the spacing r."""
        settings = self.settings
        breadth = getattr(settings, f"{name}_breadth")
        if name == "direction":
            squared = value.square().sum(-1, keepdim=True) + 1 - 2 * value @ self.directions.T
            squared = squared / self.direction_spacing**2
        else:
            sides = self.sides if name == "posture" else [settings.magnitude_cells]
            squared, *others = (
                (value[..., axis, None] * (side - 1) - torch.arange(side)).square()
                for axis, side in enumerate(sides)
            )
            for along in others:
                squared = (squared[..., None] + along[..., None, :]).flatten(-2)
        activity = (squared * (-0.5 / breadth)).clamp(min=FAINTEST).exp()
        if settings.height == "density":
            return activity * (2 * math.pi * breadth) ** (-value.shape[-1] / 2)
        return activity

    @staticmethod
    def _raw(name: str, value: Tensor) -> Tensor:
        """The value itself, in the range of the VAE's output."""
        return (value + 1) / 2 if name == "direction" else value


def _spread(count: int, dims: int) -> Tensor:
    """Unit vectors spread evenly over the circle, or along a Fibonacci spiral over the sphere."""
    index = torch.arange(count)
    if dims == 2:
        angle = 2 * math.pi * index / count
        return torch.stack([angle.cos(), angle.sin()], -1)
    angle, height = math.pi * (3 - math.sqrt(5)) * index, 1 - (2 * index + 1) / count
    radius = (1 - height**2).sqrt()
    return torch.stack([radius * angle.cos(), height, radius * angle.sin()], -1)
