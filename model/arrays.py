"""The array conventions.

Lengths are centimetres, times are seconds, and y is up. Axes come in the order
(trials, frames, points, dims), and a point that is not visible is NaN.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Batch:
    """A record whose arrays share a leading axis. Shapes in subclasses are given without it."""

    def __getitem__(self, index: Any) -> Self:
        return type(self)(*(_pick(getattr(self, field.name), index) for field in fields(self)))

    @classmethod
    def stack(cls, records: Sequence[Self]) -> Self:
        return cls(*(_stack([getattr(record, field.name) for record in records]) for field in fields(cls)))


def _pick(value: Any, index: Any) -> Any:
    if isinstance(value, dict):
        return {key: part[index] for key, part in value.items()}
    return None if value is None else value[index]


def _stack(values: list[Any]) -> Any:
    first = values[0]
    if isinstance(first, dict):
        return {key: _stack([value[key] for value in values]) for key in first}
    if isinstance(first, Batch):
        return first.stack(values)
    return None if first is None else np.array(values)
