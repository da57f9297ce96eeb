"""What a reader returns: the file's content in the file's own unit and axes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from model.arrays import Array
from model.motion.motion import DEFAULT_RATE


@dataclass(frozen=True)
class Capture:
    points: tuple[str, ...]
    positions: Array  # (frames, points, dims), NaN where not visible
    rate: float = DEFAULT_RATE
    time: Array | None = None  # (frames,) in seconds, where frames have their own
    lines: Sequence[int] = ()  # each frame's line in the file, where it has its own time
    bones: tuple[tuple[str, str], ...] = ()
    unit_cm: float = 1.0  # the stated unit, or the format's usual one
    up: str = "y"  # the format's usual axis
    unit_is_sure: bool = True  # if not, the size of the body may overrule it
    up_is_sure: bool = True  # if not, the stance of the body may overrule it
    skeleton: Path | None = None
    rate_by_convention: bool = False


def distinct(names: Sequence[str]) -> tuple[str, ...]:
    """The names, with a number for any that is empty or repeats an earlier one."""
    taken, result = set(names), dict[str, None]()
    for number, name in enumerate(names, 1):
        if not name or name in result:
            name = f"{name}_{number}" if name else f"p{number}"
            while name in taken:
                name += "_"
            taken.add(name)
        result[name] = None
    return tuple(result)


def marker_names(labels: Sequence[str]) -> tuple[str, ...]:
    """Without the subject's prefix, so that a model fits the next subject too, unless they then clash."""
    bare = [label.rpartition(":")[2] for label in labels]
    return distinct(bare if len(set(bare)) == len(set(labels)) else labels)


def zeros_as_gaps(positions: Array) -> Array:
    """Capture systems write a marker that they do not see at the origin."""
    return np.where((positions == 0).all(axis=-1, keepdims=True), np.nan, positions)
