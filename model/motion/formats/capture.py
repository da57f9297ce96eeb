"""What a reader returns: the file's content in the file's own unit and axes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from model.arrays import Array
from model.motion.motion import Video

LEAST_CONFIDENCE = 0.3  # pose estimators give the points that they do see 0.4 and more
PLACEHOLDERS = (-999, -9_999, -99_999, -999_999, 9_999, 99_999, 999_999, 9_999_999)


@dataclass(frozen=True)
class Capture:
    """None stands for what the file does not state."""

    points: tuple[str, ...]
    positions: Array  # (frames, points, dims), NaN where not visible
    rate: float | None = None
    time: Array | None = None  # (frames,) where frames have their own
    time_unit: float | None = None  # in seconds
    numbers: Array | None = None  # (frames,) as the file counts its frames
    lines: Sequence[int] = ()  # each frame's line, where it has a time or a number
    unit_cm: float | None = None
    up: str | None = None
    left_handed: bool | None = None
    usual_unit_cm: float = 1.0  # what files of this format mostly have
    usual_up: str = "y"
    by_the_body: bool = True  # whether the size and stance of a body may overrule the usual
    bones: tuple[tuple[str, str], ...] = ()
    computed: frozenset[str] = frozenset()  # the points that no camera measured
    skeleton: Path | None = None
    rate_by_convention: bool = False
    video: Video | None = None

    def without_placeholders(self) -> Self:
        """Some programs write a number such as -9999 for each coordinate of a point that they do not see."""
        x = self.positions[..., :1]
        is_hidden = np.isin(x, PLACEHOLDERS)
        if not is_hidden.any():
            return self
        is_hidden &= (self.positions == x).all(axis=-1, keepdims=True)
        return replace(self, positions=np.where(is_hidden, np.nan, self.positions))

    def of_a_laboratory(self, usual_up: str) -> Self:
        """Capture systems mostly measure in mm, and write a marker that they do not see at the origin."""
        at_origin = (self.positions == 0).all(axis=-1, keepdims=True)
        positions = np.where(at_origin, np.nan, self.positions)
        return replace(self, positions=positions, usual_unit_cm=0.1, usual_up=usual_up)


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
