"""Which recordings are shown, and how they are read."""

from typing import Literal

from model.settings.base import Settings, setting


class ClipSettings(Settings):
    file: str = setting("walk", "A recording's path, or the name of a built-in motion.")
    skeleton: str = setting("", "The ASF file of an AMC recording. Empty finds it by name.")
    start: int = setting(0, "The first frame, counted from 0.", 0)
    stop: int = setting(0, "The frame after the last. 0 is the end of the file.", 0)
    action: str = setting("", "What the person does, if it is known.")
    rate: float = setting(0.0, "Frames a second. 0 takes the file's own.", 0, 10_000, unit="Hz")
    unit: Literal["auto", "mm", "cm", "m", "inch"] = setting("auto", "The file's unit of length.")
    up: Literal["auto", "x", "y", "z", "-x", "-y", "-z"] = setting("auto", "The file's axis that points up.")
    dims: Literal["auto", "2", "3"] = setting(
        "auto", "Coordinates of a point, in a file of bare numbers.", label="Dimensions"
    )
    beside: tuple[str, ...] = setting((), "A further file whose points move at the same time: another agent.")
    joints: dict[str, str] = setting(
        {}, "The file's point for each standard joint. Empty recognises the rig."
    )
