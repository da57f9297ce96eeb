"""Acclaim skeleton files."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from model.arrays import Array
from model.errors import FileError
from model.motion.formats.kinematics import Link, rotation
from model.motion.formats.text import Text, quoted
from model.motion.limits import MAX_DEPTH, check_size

CHANNELS = ("tx", "ty", "tz", "rx", "ry", "rz", "l")
AS_SPACES = str.maketrans(",()", "   ")

Line = tuple[int, list[str]]  # its number and its words


@dataclass(frozen=True)
class Skeleton:
    links: tuple[Link, ...]  # the root first, and every parent before its children
    length: float | None  # the `length` of :units
    radians_per_unit: float
    position: Array  # (3,) and
    orientation: Array  # (3, 3): these move the whole motion


def read_asf(path: Path) -> Skeleton:
    text = Text(path)
    sections = _sections(text)
    if not {"root", "bonedata"} & sections.keys():
        raise text.error("this is no ASF skeleton: it has neither :root nor :bonedata")
    units, root = _Fields(text, sections.get("units", [])), _Fields(text, sections.get("root", []))
    angle = units.words("angle", "deg")[0].lower()
    if not angle.startswith(("deg", "rad")):
        raise units.error("angle", f"the angle unit {quoted(angle)} is neither deg nor rad")
    radians_per_unit = math.pi / 180 if angle.startswith("deg") else 1.0
    length = units.numbers("length", "1")[0] if "length" in units.lines else None
    if length is not None and length < 1e-9:
        raise units.error("length", "the length unit must be above 0")

    bones = _bones(text, sections.get("bonedata", []))
    links = [Link("root", -1, root.channels("order", "tx ty tz rx ry rz"))]
    for name, parent in _hierarchy(text, sections.get("hierarchy", []), bones):
        links.append(_link(bones[name], parent, radians_per_unit))
    angles = root.numbers("orientation", "0 0 0") * radians_per_unit
    orientation = rotation(root.order("axis", root.words("axis", "xyz")), angles)
    return Skeleton(tuple(links), length, radians_per_unit, root.numbers("position", "0 0 0"), orientation)


class _Fields:
    """Lines that each begin with a keyword."""

    def __init__(self, text: Text, lines: list[Line]) -> None:
        self.text = text
        self.lines = {words[0].lower(): (number, words[1:]) for number, words in lines}

    def error(self, key: str, cause: str) -> FileError:
        return self.text.error(cause, self.lines[key][0])

    def words(self, key: str, default: str) -> list[str]:
        return self.lines.get(key, (0, []))[1] or default.split()

    def numbers(self, key: str, default: str, words: list[str] | None = None) -> Array:
        line, given = self.lines.get(key, (0, default.split()))
        return np.array(self.text.numbers(words or given, len(default.split()), key, line))

    def order(self, key: str, words: list[str]) -> str:
        order = "".join(words).lower() or "xyz"
        if sorted(order) != ["x", "y", "z"]:
            raise self.error(key, f"{quoted(order)} is no order of x, y and z")
        return order

    def channels(self, key: str, default: str) -> tuple[str, ...]:
        channels = tuple(word.lower() for word in self.words(key, default))
        for channel in channels:
            if channel not in CHANNELS:
                raise self.error(key, f"{quoted(channel)} is none of {' '.join(CHANNELS)}")
        if len(channels) > len(set(channels)):
            raise self.error(key, f"{key} names a channel twice")
        return channels


def _sections(text: Text) -> dict[str, list[Line]]:
    sections: dict[str, list[Line]] = {}
    current: list[Line] = []
    for number, line in text.lines():
        words = line.partition("#")[0].translate(AS_SPACES).split()
        if words and words[0].startswith(":"):
            current = sections.setdefault(words.pop(0)[1:].lower(), [])
        if words:
            current.append((number, words))
    return sections


def _bones(text: Text, lines: list[Line]) -> dict[str, _Fields]:
    """By name in lower case."""
    bones: dict[str, _Fields] = {}
    block: list[Line] = []
    for number, words in lines:
        keyword = words[0].lower()
        if keyword == "begin" and block:
            raise text.error("a bone begins before the last one has ended", number)
        block.append((number, words))
        if keyword == "end":
            bone = _Fields(text, block)
            for key in ("name", "direction", "length"):
                if not bone.words(key, ""):
                    raise text.error(f"the bone has no {key}", block[0][0])
            name = bone.words("name", "")[0]
            if name.lower() in bones or name.lower() == "root":
                raise bone.error("name", f"a second bone is named {quoted(name)}")
            bones[name.lower()], block = bone, []
            check_size(text.path, 1, len(bones), number)
    if block:
        raise text.error("the bone has no end; the file is cut short", block[-1][0])
    return bones


def _hierarchy(text: Text, lines: list[Line], bones: dict[str, _Fields]) -> list[tuple[str, int]]:
    """Each bone with its parent's index, depth first from the root, which has index 0."""
    if bones and not lines:
        raise text.error("there is no :hierarchy; the file may be cut short")
    children: dict[str, list[str]] = {name: [] for name in ("root", *bones)}
    attached: dict[str, int] = {}
    for number, words in lines:
        parent, *names = (word.lower() for word in words)
        if parent in ("begin", "end") and not names:
            continue
        for name in (parent, *names):
            if name not in children:
                raise text.error(f"the hierarchy names {quoted(name)}, which is no bone", number)
        for name in names:
            if name == "root":
                raise text.error("the hierarchy has a cycle: the root is given a parent", number)
            if name in attached:
                raise text.error(f"{quoted(name)} is given a second parent", number)
            attached[name] = number
        children[parent] += names

    ordered: list[tuple[str, int]] = []
    waiting = [(name, 0, 1) for name in reversed(children["root"])]
    while waiting:
        name, index, depth = waiting.pop()
        if depth > MAX_DEPTH:
            raise text.error(f"the skeleton is over the limit of {MAX_DEPTH} bones deep", attached[name])
        ordered.append((name, index))
        waiting += [(child, len(ordered), depth + 1) for child in reversed(children[name])]
    for name in bones:
        if name not in attached:
            raise bones[name].error("name", f"{quoted(name)} has no parent in the hierarchy")
    if looped := sorted(bones.keys() - dict(ordered).keys()):
        raise text.error(f"the hierarchy has a cycle at or above {quoted(looped[0])}", attached[looped[0]])
    return ordered


def _link(bone: _Fields, parent: int, radians_per_unit: float) -> Link:
    direction, axis = bone.numbers("direction", "0 0 0"), bone.words("axis", "0 0 0")
    axes = rotation(bone.order("axis", axis[3:]), bone.numbers("axis", "0 0 0", axis[:3]) * radians_per_unit)
    return Link(
        bone.words("name", "")[0],
        parent,
        bone.channels("dof", ""),
        direction=direction / (np.linalg.norm(direction) or 1),
        length=bone.numbers("length", "0")[0],
        axes=axes,
    )
