"""The array conventions.

Lengths are centimetres, times are seconds, and y is up. Axes come in the order
(trials, frames, points, dims), and a point that is not visible is NaN.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def padded(values: Array, shape: Sequence[int], filler: float = 0) -> Array:
    """Grown to that shape, at the end of each axis."""
    if values.shape == tuple(shape):
        return values
    result = np.full(shape, filler, values.dtype)
    result[tuple(map(slice, values.shape))] = values
    return result


@dataclass(frozen=True)
class Batch:
    """A record whose arrays share a leading axis. Shapes in subclasses are given without it."""

    def __getitem__(self, index: Any) -> Self:
        return _combined([self], lambda arrays: arrays[0][index])

    @classmethod
    def stack(cls, records: Sequence[Self]) -> Self:
        """Adds the leading axis."""
        return _combined(records, np.array)

    @classmethod
    def join(cls, records: Sequence[Self]) -> Self:
        """Concatenates along the leading axis."""
        return _combined(records, np.concatenate)


def _combined(values: Sequence[Any], combine: Callable[[Sequence[Any]], Any]) -> Any:
    """Records of one layout, as one record whose every array is combined from theirs."""
    first = values[0]
    if type(first) is np.ndarray:
        return combine(values)
    if isinstance(first, Batch):
        names: tuple[str, ...] = first.__match_args__  # its fields, in order
        return type(first)(*[_combined([vars(value)[name] for value in values], combine) for name in names])
    if isinstance(first, tuple):
        return tuple(_combined(parts, combine) for parts in zip(*values, strict=True))
    if isinstance(first, dict):
        return {key: _combined([value[key] for value in values], combine) for key in first}
    return None if first is None else combine(values)
