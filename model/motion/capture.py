"""What a reader returns: the file's content in the file's own unit and axes."""

from collections.abc import Sequence
from dataclasses import dataclass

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
