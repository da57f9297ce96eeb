"""Population codes of posture, direction and magnitude (thesis 3.1)."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from model.arrays import Array
from model.gestalt.population import Population
from model.motion.motion import Motion
from model.settings.training import CodeSettings

# Submodality -> (..., points, cells). The observers work on arrays, and the networks on tensors.
Activity = dict[str, Array]
Gestalt = dict[str, Tensor]

OUTLIERS = 0.5  # percent of the data that may lie beyond each end of the cells
REST = 0.05  # of the top speed; below it a direction fades out, as it would be mostly noise


def tensor(values: Array) -> Tensor:
    return torch.from_numpy(np.array(values, np.float32))


class Codes(nn.Module):
    """Cells on a grid for posture, on a sphere for direction, and on a line for magnitude."""

    low: Tensor  # (dims,) this and the next: the corners of the posture grid
    high: Tensor
    top_speed: Tensor  # () the last magnitude cell
    directions: Tensor  # (cells, dims) unit vectors

    def __init__(self, dims: int, settings: CodeSettings) -> None:
        super().__init__()
        self.dims, self.settings = dims, settings
        across = settings.posture_cells
        self.sides = (across, max(2, settings.posture_levels or across), across)[:dims]  # of the posture grid
        directions = _spread(settings.direction_cells or 8 * 4 ** (dims - 2), dims)
        self.register_buffer("low", -torch.ones(dims))
        self.register_buffer("high", torch.ones(dims))
        self.register_buffer("top_speed", torch.ones(()))
        self.register_buffer("directions", tensor(directions))

        # The side of the patch of circle or sphere that each direction cell has to itself.
        spacing = (2 * math.pi * (dims - 1) / len(directions)) ** (1 / (dims - 1))
        centres = {"posture": np.array(list(np.ndindex(self.sides)))}
        if settings.direction:
            centres["direction"] = directions / spacing
        if settings.magnitude:
            centres["magnitude"] = np.arange(settings.magnitude_cells)[:, None]
        self.populations = {
            name: Population(places, getattr(settings, f"{name}_breadth"), settings.height == "density")
            for name, places in centres.items()
        }
        self.cells = {name: places.shape[not settings.population] for name, places in centres.items()}
        # From a value of about 0 to 1 to distances between cells.
        self._spans = {
            "posture": np.array(self.sides, np.float32) - 1,
            "direction": np.float32(1 / spacing),
            "magnitude": np.float32(settings.magnitude_cells - 1),
        }

    @classmethod
    def fit(cls, clips: Sequence[Motion], settings: CodeSettings) -> Self:
        """Cells placed over the range of the clips."""
        codes = cls(clips[0].dims, settings)
        positions = np.concatenate([clip.positions for clip in clips])
        speeds = np.linalg.norm(np.concatenate([clip.velocities() for clip in clips]), axis=-1)
        low, high = np.nanpercentile(positions, [OUTLIERS, 100 - OUTLIERS], axis=(0, 1))
        if settings.reach:
            low = np.minimum(low, -settings.reach)
            high = np.maximum(high, settings.reach)
        # An axis along which nothing moves still needs cells of some width.
        margin = np.maximum(0.1 * max((high - low).max(), 1e-3) - (high - low), 0) / 2
        codes.low = tensor(low - margin)
        codes.high = tensor(high + margin)
        codes.top_speed = tensor(np.maximum(np.percentile(speeds, 98), 1e-3))
        return codes

    @property
    def spacing(self) -> Array:
        """(dims,) the distance between posture cells."""
        return self._extent / self._spans["posture"]

    def encode(self, name: str, position: Array, velocity: Array) -> Array:
        """(..., dims) each to one submodality's code, (..., cells). The places must be finite."""
        value = self._value(name, position, velocity)
        if self.settings.population:
            return self.populations[name].activity(value * self._spans[name])
        return (value + 1) / 2 if name == "direction" else value  # in the range of the VAE's output

    def slope(self, name: str, position: Array, velocity: Array, code: Array, by_code: Array) -> Array:
        """A loss's derivative by the position for posture, else by the velocity, from that by the code."""
        value, span = self._value(name, position, velocity), self._spans[name]
        if self.settings.population:
            by_value = span * self.populations[name].slope(value * span, code, by_code)
        else:
            by_value = by_code / 2 if name == "direction" else by_code
        if name == "posture":
            return by_value / self._extent
        direction, magnitude = self._polar(velocity)
        if name == "magnitude":
            return by_value * (magnitude < 1) * direction / float(self.top_speed)
        across = by_value - direction * np.vecdot(direction, by_value)[..., None]
        return across / (magnitude * float(self.top_speed))

    def position(self, posture: Array) -> Array:
        """Reads (..., cells) back to (..., dims): exactly for one point's code, whatever its strength."""
        if not self.settings.population:
            return self.low.numpy() + posture * self._extent
        lower, upper, between, axes = self._neighbours
        below = posture @ lower + 1e-12  # (..., pairs) the activity on each side of two neighbouring planes
        above = posture @ upper + 1e-12
        # The log of their ratio is linear in the position. Active pairs count most.
        place = between + np.float32(self.settings.posture_breadth) * np.log(above / below)
        weight = above * below
        return self.low.numpy() + self.spacing * ((place * weight) @ axes) / (weight @ axes)

    def forward(self, position: Tensor, velocity: Tensor) -> Gestalt:
        """For the networks. A point at NaN excites no cell."""
        return {name: self.one(name, position, velocity) for name in self.cells}

    def one(self, name: str, position: Tensor, velocity: Tensor) -> Tensor:
        code = self.encode(name, position.nan_to_num().numpy(), velocity.numpy())
        return torch.from_numpy(code) * position[..., :1].isfinite()

    def of(self, motion: Motion) -> Gestalt:
        """(frames, points, cells) for each submodality."""
        return self(tensor(motion.positions), tensor(motion.velocities()))

    @property
    def _extent(self) -> Array:
        return self.high.numpy() - self.low.numpy()

    def _value(self, name: str, position: Array, velocity: Array) -> Array:
        if name == "posture":
            return (position - self.low.numpy()) / self._extent  # 0 to 1 across the grid
        direction, magnitude = self._polar(velocity)
        return direction if name == "direction" else np.minimum(magnitude, 1)

    def _polar(self, velocity: Array) -> tuple[Array, Array]:
        """Direction (..., dims) and magnitude (..., 1), in top speeds: eqs. 3.3 and 3.2."""
        velocity = velocity / float(self.top_speed)
        magnitude = np.sqrt(np.vecdot(velocity, velocity) + REST**2)[..., None]
        return velocity / magnitude, magnitude

    @cached_property
    def _neighbours(self) -> tuple[Array, ...]:
        """For each pair of neighbouring planes of the grid: the cells of the lower and of the upper one,
        (cells, pairs) each; the place between them; and their axis, (pairs, dims)."""
        axis, plane = np.array([(a, k) for a, side in enumerate(self.sides) for k in range(side - 1)]).T
        places = self.populations["posture"].centres[:, axis]  # (cells, pairs)
        parts = places == plane, places == plane + 1, plane + 0.5, np.eye(self.dims)[axis]
        return tuple(part.astype(np.float32) for part in parts)


def _spread(count: int, dims: int) -> Array:
    """Unit vectors spread evenly over the circle, or along a Fibonacci spiral over the sphere."""
    index = np.arange(count)
    if dims == 2:
        angle = 2 * math.pi * index / count
        return np.stack([np.cos(angle), np.sin(angle)], -1)
    angle = math.pi * (3 - math.sqrt(5)) * index
    height = 1 - (2 * index + 1) / count
    radius = np.sqrt(1 - height**2)
    return np.stack([radius * np.cos(angle), height, radius * np.sin(angle)], -1)
