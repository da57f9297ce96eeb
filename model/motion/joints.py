"""The standard joints, and the bones that are drawn between them."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

SIDES = ("left", "right")
LIMB_JOINTS = ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
JOINTS = ("head", "chest", "pelvis", *(f"{side}_{joint}" for side in SIDES for joint in LIMB_JOINTS))

# Parent first, and from the pelvis outward.
BONES = (
    ("pelvis", "chest"),
    ("chest", "head"),
    *(
        bone
        for side in SIDES
        for bone in (
            ("chest", f"{side}_shoulder"),
            (f"{side}_shoulder", f"{side}_elbow"),
            (f"{side}_elbow", f"{side}_wrist"),
            ("pelvis", f"{side}_hip"),
            (f"{side}_hip", f"{side}_knee"),
            (f"{side}_knee", f"{side}_ankle"),
        )
    ),
)
LIMB_BONES = tuple(bone for bone in BONES if bone[0] not in ("pelvis", "chest"))

_MARKS = (("left", "right"), ("l", "r"))


def mirror_order(points: Sequence[str]) -> list[int]:
    """For each point, the index of its twin on the other side, or its own."""
    return [_twin(index, tuple(points))[0] for index in range(len(points))]


def sides(points: Sequence[str]) -> list[str]:
    """For each point, "left", "right", or "" where it has no twin."""
    return [_twin(index, tuple(points))[1] for index in range(len(points))]


@lru_cache(maxsize=1024)
def _twin(index: int, points: tuple[str, ...]) -> tuple[int, str]:
    """By a mark of its side at the start of its name, or else at the end."""
    names = [point.lower() for point in points]
    name = names[index]
    for at_start, marks in product((True, False), _MARKS):
        for side, own, other in zip(SIDES, marks, reversed(marks), strict=True):
            rest = name.removeprefix(own) if at_start else name.removesuffix(own)
            twin = other + rest if at_start else rest + other
            if rest != name and twin in names:
                return names.index(twin), side
    return index, ""
