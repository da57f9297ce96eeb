"""Forward kinematics for ASF and BVH skeletons, over all frames at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from model.arrays import Array
from model.progress import Progress, silent

CHUNK = 4096  # frames at a time, which keeps the rotations in the cache and the memory small


@dataclass(frozen=True)
class Link:
    """One bone. Its rotation is parent · C · M · Cᵀ, and its point lies at

    parent's point + parent's rotation · (offset + C · shift) + own rotation · direction · (length + stretch).
    """

    name: str
    parent: int  # an earlier link, or -1
    channels: tuple[str, ...] = ()  # what its columns hold: tx ty tz (shift), rx ry rz (M), l (stretch)
    offset: Array = field(default_factory=lambda: np.zeros(3))
    direction: Array = field(default_factory=lambda: np.zeros(3))
    length: float = 0.0
    axes: Array | None = None  # C


def pose(links: Sequence[Link], values: Array, radians_per_unit: float, progress: Progress = silent) -> Array:
    """(frames, channels) to (frames, links, 3). Of a link's rotations, the first listed acts first."""
    positions = np.empty((len(values), len(links), 3))
    for start in range(0, len(values), CHUNK):
        progress(start / len(values), "Moving the skeleton")
        chunk = slice(start, start + CHUNK)
        positions[chunk] = _pose(links, values[chunk].T.copy(), radians_per_unit).transpose(2, 0, 1)
    return positions


def rotation(order: str, radians: Sequence[float] | Array) -> Array:
    """The matrix of turns by those angles about x, y and z, where the first axis in `order` acts first."""
    columns = np.eye(3)
    for axis in map("xyz".index, reversed(order)):
        columns = _turned(columns, axis, radians[axis])
    return columns.T


def bones_of(links: Sequence[Link]) -> tuple[tuple[str, str], ...]:
    return tuple((links[link.parent].name, link.name) for link in links if link.parent >= 0)


def _pose(links: Sequence[Link], values: Array, radians_per_unit: float) -> Array:
    """A rotation is held as its three columns, (3, 3, frames), so that every step runs along the frames."""
    frames, rows = values.shape[1], iter(values)
    points = np.zeros((len(links) + 1, 3, frames))  # the last is the world, the parent -1
    turns = {-1: np.broadcast_to(np.eye(3)[..., None], (3, 3, frames))}
    for index, link in enumerate(links):
        channels = [(channel, next(rows)) for channel in link.channels]
        turn, length = turns[link.parent], np.asarray(link.length)
        point = points[link.parent] + _times(turn, link.offset) if link.offset.any() else points[link.parent]
        if channels:
            turn = start = turn if link.axes is None else _times(turn, link.axes)
            for channel, value in reversed(channels):
                if channel == "l":
                    length = length + value
                elif channel[0] == "t":
                    point = point + start["xyz".index(channel[1])] * value
                else:
                    turn = _turned(turn, "xyz".index(channel[1]), value * radians_per_unit)
            turn = turn if link.axes is None else _times(turn, link.axes.T)
        turns[index] = turn
        points[index] = point + _times(turn, link.direction) * length if length.any() else point
    return points[:-1]


def _times(columns: Array, constant: Array) -> Array:
    """The rotation times a vector or a matrix."""
    return (constant.T @ columns.reshape(3, -1)).reshape(*constant.shape[1:], *columns.shape[1:])


def _turned(columns: Array, axis: int, radians: Array | float) -> Array:
    """The rotation times a turn about one axis, which mixes the other two columns."""
    cos, sin, first, second = np.cos(radians), np.sin(radians), (axis + 1) % 3, (axis + 2) % 3
    turned = np.empty(columns.shape)
    turned[axis] = columns[axis]
    turned[first] = cos * columns[first] + sin * columns[second]
    turned[second] = cos * columns[second] - sin * columns[first]
    return turned
