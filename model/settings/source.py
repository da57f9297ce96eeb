"""Which recordings are shown, and how they are read."""

from typing import Literal

from model.settings.base import Settings, setting

MAX_RATE = 10_000


class ClipSettings(Settings):
    file: str = setting("walk", "A recording's path, or the name of a built-in motion.")
    skeleton: str = setting("", "The ASF file of an AMC recording. Empty finds it by name.")
    start: int = setting(0, "The first frame, counted from 0.", 0)
    stop: int = setting(0, "The frame after the last. 0 is the end of the file.", 0)
    action: str = setting("", "What the person does, if it is known.")
    rate: float = setting(0.0, "Frames a second. 0 takes the file's own.", 0, MAX_RATE, unit="Hz")
    fallback_rate: float = setting(
        0.0, "The rate of only those files that state none. 0 asks.", 0, MAX_RATE, unit="Hz"
    )
    time_unit: Literal["auto", "s", "ms", "us", "ns"] = setting("auto", "The unit of a table's times.")
    unit: Literal["auto", "mm", "cm", "m", "inch"] = setting("auto", "The file's unit of length.")
    up: Literal["auto", "x", "y", "z", "-x", "-y", "-z"] = setting("auto", "The file's axis that points up.")
    handedness: Literal["auto", "right", "left"] = setting(
        "auto", "Of the file's axes. Left-handed ones, as in Unity, show a mirror image."
    )
    dims: Literal["auto", "2", "3"] = setting(
        "auto", "Coordinates of a point, in a file of bare numbers.", label="Dimensions"
    )
    order: Literal[
        "auto",
        "frame-point-axis",
        "frame-axis-point",
        "point-frame-axis",
        "point-axis-frame",
        "axis-frame-point",
        "axis-point-frame",
    ] = setting("auto", "How bare numbers are nested, the outermost first.")
    frame_rows: int = setting(
        0,
        "Rows of bare numbers in a frame, as with one for each point. 0 finds out.",
        0,
        5000,
        label="Rows a frame",
    )
    skip_columns: Literal["auto", "0", "1", "2", "3", "4"] = setting(
        "auto", "Leading columns of bare numbers that are no coordinates."
    )
    least_confidence: float = setting(
        0.0, "A point with a lower confidence is hidden. 0 is 0.6 for DeepLabCut, else 0.3.", 0, 100
    )
    beside: tuple[str, ...] = setting(
        (), "A further file whose points move at the same time: another person or agent."
    )
    people: tuple[str, ...] = setting((), "A further recording, whose person is put beside this one.")
    joints: dict[str, str] = setting(
        {}, "The file's point for each standard joint. Empty recognises the rig."
    )
