"""Writes C3D files, as c3d.org's user guide lays them out: Intel byte order, floating-point positions.

ezc3d would write a gap as a valid point, report no full disk, and fail on Windows at a path beyond ASCII.
"""

import math
import struct
from pathlib import Path

import numpy as np

from model.arrays import Array
from model.errors import FileError
from model.motion.axes import as_recorded, stated_unit
from model.motion.formats.c3d import BLOCK, FULL, INTEL, SOFTWARE
from model.motion.motion import Motion
from model.output import atomic

MOST = 255  # strings in a parameter, bytes in a string, and blocks of parameters
LONGEST_LABEL = 128  # bytes; a parameter's link to the next has 15 bits
RIGHTWARD = {"x": "+Y", "y": "+X", "z": "+X"}  # the axis across the screen, by the axis that points up

Value = int | float | str | list[str] | Array


def write_c3d(path: Path | str, motion: Motion) -> None:
    """In the axes and the unit that the motion was recorded in."""
    unit, motion = stated_unit(motion)
    if max(len(point.encode()) for point in motion.points) > LONGEST_LABEL:
        raise FileError(path, f"C3D holds no name of over {LONGEST_LABEL} bytes; write TRC or CSV")
    blocks = math.ceil(len(_parameters(motion, unit, 0)) / BLOCK)
    if blocks > MOST:
        raise FileError(path, f"C3D has no room for {len(motion.points):,} such names; write TRC or CSV")
    counts = (len(motion.points), 0, 1, min(len(motion), FULL), 0)  # points, analogs, first, last, gap
    header = struct.pack("<2B5Hf2Hf", 2, 80, *counts, -1, blocks + 2, 0, motion.rate)

    samples = np.zeros((len(motion), len(motion.points), 4), "<f4")
    samples[..., :3] = np.nan_to_num(as_recorded(motion))
    samples[..., 3] = np.where(motion.visible, 0, -1)  # a negative residual marks a gap
    with atomic(path) as draft, draft.open("wb") as file:
        file.write(header.ljust(BLOCK, b"\0"))
        file.write(_parameters(motion, unit, blocks).ljust(blocks * BLOCK, b"\0"))
        file.write(samples.data)
        if len(motion) < FULL:  # readers of longer files count to the end, and would take padding for frames
            file.write(bytes(-samples.nbytes % BLOCK))


def _parameters(motion: Motion, unit: str, blocks: int) -> bytes:
    point: dict[str, Value] = {
        "USED": len(motion.points),
        "FRAMES": min(len(motion), FULL),
        "LONG_FRAMES": float(len(motion)),
        "DATA_START": blocks + 2,
        "SCALE": -1.0,
        "RATE": float(motion.rate),
        "UNITS": unit,
        "X_SCREEN": RIGHTWARD[motion.up[-1]],
        "Y_SCREEN": motion.up.upper().rjust(2, "+"),
    }
    for start in range(0, len(motion.points), MOST):
        suffix = start // MOST + 1 if start else ""
        labels = list(motion.points[start : start + MOST])
        point[f"LABELS{suffix}"] = labels
        point[f"DESCRIPTIONS{suffix}"] = [""] * len(labels)
    groups: dict[str, dict[str, Value]] = {
        "POINT": point,
        "ANALOG": {"USED": 0, "RATE": 0.0, "GEN_SCALE": 1.0},
        "FORCE_PLATFORM": {"USED": 0},
        "TRIAL": {"ACTUAL_START_FIELD": _two_words(1), "ACTUAL_END_FIELD": _two_words(len(motion))},
        "MANUFACTURER": {"SOFTWARE": SOFTWARE},
    }
    records = [bytes([1, 80, blocks, INTEL])]
    for number, (group, parameters) in enumerate(groups.items(), 1):
        records.append(_record(group, -number, b""))
        records += [_record(name, number, _typed(value)) for name, value in parameters.items()]
    return b"".join(records) + bytes(2)  # a name of no length ends them


def _record(name: str, group: int, content: bytes) -> bytes:
    """The name, the distance to the next record, the content, and an empty description."""
    link = struct.pack("<h", 2 + len(content) + 1)
    return struct.pack("bb", len(name), group) + name.encode() + link + content + b"\0"


def _typed(value: Value) -> bytes:
    """The bytes of one element, the shape, and the elements."""
    match value:
        case int():
            return struct.pack("<bBH", 2, 0, value)
        case float():
            return struct.pack("<bBf", 4, 0, value)
        case str():
            return struct.pack("bBB", -1, 1, len(value)) + value.encode()
        case list():
            texts = [text.encode() for text in value]
            length = max(1, *map(len, texts))
            return struct.pack("bBBB", -1, 2, length, len(texts)) + b"".join(t.ljust(length) for t in texts)
    return struct.pack("bBB", 2, 1, len(value)) + value.tobytes()


def _two_words(number: int) -> Array:
    return np.array([number], "<u4").view("<u2")
