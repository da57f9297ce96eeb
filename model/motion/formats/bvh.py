"""Biovision hierarchy files."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from model.arrays import Array
from model.motion.formats.capture import Capture, distinct
from model.motion.formats.kinematics import Link, bones_of, pose
from model.motion.formats.text import Text, quoted
from model.motion.limits import MAX_DEPTH, check_size
from model.progress import Progress, part, silent

CHANNELS = {
    f"{axis}{kind}": f"{code}{axis}"
    for axis in "xyz"
    for kind, code in (("position", "t"), ("rotation", "r"))
}


@dataclass
class _Joint:
    name: str
    parent: int
    offset: Array = field(default_factory=lambda: np.zeros(3))
    columns: dict[str, int] = field(default_factory=dict)  # by channel


def read_bvh(path: Path, progress: Progress = silent) -> Capture:
    text = Text(path, part(progress, 0, 0.6))
    lines = text.lines()
    joints = _hierarchy(text, lines)
    declared, line = _field(text, lines, "Frames")
    check_size(path, int(declared), len(joints), line)
    seconds, line = _field(text, lines, "Frame Time")
    if seconds < 1e-6:
        raise text.error("the frame time must be above 0", line)
    values = _frames(text, line, joints)
    if len(values) < declared - 1:  # exporters often count one too many
        raise text.error(f"the file is cut short: it has {len(values)} of {declared:.0f} frames")

    names = distinct([joint.name for joint in joints])
    links = [_link(name, joint, values) for name, joint in zip(names, joints, strict=True)]
    # BVH lists first the rotation that acts last.
    order = [column for joint in joints for column in reversed(joint.columns.values())]
    positions = pose(links, values[:, order], math.pi / 180, part(progress, 0.6, 1))
    rate = 1 / seconds
    rate = round(rate) if math.isclose(rate, round(rate), rel_tol=5e-4) else rate  # 0.00833 means 120
    return Capture(names, positions, rate, bones=bones_of(links))


def _hierarchy(text: Text, lines: Iterator[tuple[int, str]]) -> list[_Joint]:
    joints: list[_Joint] = []
    inside: list[int] = []  # the joints whose braces are open
    opened = width = 0
    for number, keyword, words in _statements(lines):
        if keyword in ("root", "joint", "end"):
            if opened < len(joints) or (keyword != "root" and not inside):
                raise text.error("a { is missing before this joint", number)
            name = f"{joints[inside[-1]].name}_end" if keyword == "end" else " ".join(words)
            joints.append(_Joint(name, inside[-1] if inside else -1))
            check_size(text.path, 1, len(joints), number)
        elif keyword == "{" and opened < len(joints):
            inside.append(opened)
            opened += 1
            if len(inside) > MAX_DEPTH + 1:
                raise text.error(f"the skeleton is over the limit of {MAX_DEPTH} joints deep", number)
        elif keyword == "}" and inside:
            inside.pop()
        elif keyword == "offset" and inside:
            joint = joints[inside[-1]]
            joint.offset = np.array(_numbers(text, words, 3, f"the offset of {quoted(joint.name)}", number))
        elif keyword == "channels" and inside:
            joint = joints[inside[-1]]
            if joint.columns:
                raise text.error(f"{quoted(joint.name)} has a second line of channels", number)
            channels = dict.fromkeys(CHANNELS.get(word.lower(), "") for word in words[1:])
            if "" in channels or words[:1] != [str(len(channels))] or len(words) != len(channels) + 1:
                cause = "must be a count, then that many of Xposition to Zrotation"
                raise text.error(f"the channels of {quoted(joint.name)} {cause}", number)
            joint.columns = {channel: column for column, channel in enumerate(channels, width)}
            width += len(channels)
        elif keyword == "motion" and joints:
            if inside:
                raise text.error(f"the joint {quoted(joints[inside[-1]].name)} lacks its }}", number)
            if not width:
                raise text.error("no joint has channels", number)
            return joints
        elif keyword != "hierarchy":
            raise text.error(f"{quoted(keyword)} does not belong here in a BVH hierarchy", number)
    raise text.error("there is no MOTION section; the file may be cut short")


def _statements(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str, list[str]]]:
    """The line, the keyword and the other words. A brace is a statement, wherever it stands."""
    for number, line in lines:
        if not line.lstrip().startswith("#"):
            for keyword, *words in filter(None, map(str.split, re.split(r"([{}])", line))):
                yield number, keyword.lower(), words


def _field(text: Text, lines: Iterator[tuple[int, str]], name: str) -> tuple[float, int]:
    number, line = next(lines, (0, ""))
    if not number:
        raise text.error(f"the file is cut short before {name}")
    key, _, value = line.partition(":")
    if key.lower().split() != name.lower().split():
        raise text.error(f"expected '{name}:', but found {quoted(line.strip())}", number)
    return _numbers(text, value.split(), 1, name, number)[0], number


def _numbers(text: Text, words: list[str], count: int, what: str, line: int) -> list[float]:
    return text.numbers([word.replace(",", ".") for word in words], count, what, line)


def _frames(text: Text, after: int, joints: list[_Joint]) -> Array:
    width, blocks, frames = sum(len(joint.columns) for joint in joints), [], 0
    for first, lines in text.blocks(after):
        numbers = [number for number, line in enumerate(lines, first) if line.strip()]
        frames += len(numbers)
        check_size(text.path, frames, len(joints))
        rows = [lines[number - first].replace(",", ".") for number in numbers]
        blocks.append(text.matrix(rows, width, "the frame", numbers))
    if not frames:
        raise text.error("there are no frames")
    return np.concatenate(blocks)


def _link(name: str, joint: _Joint, values: Array) -> Link:
    """Position channels take the place of the offset, unless an exporter has left them all at 0."""
    shifts = {
        "xyz".index(channel[1]): column for channel, column in joint.columns.items() if channel[0] == "t"
    }
    offset = joint.offset.copy()
    if joint.parent < 0 or values[:, list(shifts.values())].any():
        offset[list(shifts)] = 0
    return Link(name, joint.parent, tuple(reversed(joint.columns)), offset)
