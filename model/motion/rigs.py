"""Which of a file's points are the standard joints: by the user's earlier choice, or by assets/rigs.toml."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_config_path
from pydantic import TypeAdapter, ValidationError

from model.assets import ASSETS
from model.errors import FileError
from model.motion.anatomy import by_hierarchy, has_human_limbs
from model.motion.joints import JOINTS, LIMB_JOINTS, SIDES
from model.motion.motion import Motion
from model.output import write_text

ENOUGH = 8  # joints that a rig must find by name

Choice = tuple[list[str], dict[str, str]]  # a file's points, and the joints among them


def recognise(motion: Motion) -> dict[str, str]:
    """Standard joint -> point. Empty where that would lose or mislabel one: then the observer decides."""
    for known, joints in _choices():
        if set(known) == set(motion.points) >= set(joints.values()):
            return joints
    joints = suggest(motion.points)
    if len(joints) < ENOUGH:
        return {}
    joints = by_hierarchy(motion, joints)
    is_whole = len(set(joints.values())) == min(len(JOINTS), len(motion.points))
    return joints if is_whole and has_human_limbs(replace(motion, joints=joints)) else {}


def suggest(points: Sequence[str]) -> dict[str, str]:
    """The joints of the rig that finds the most, however few: a start for the user's own choice."""
    own = points_by_key(points)
    found = (
        {joint: own[key] for joint in JOINTS for key in reversed(rig.get(joint, [])) if key in own}
        for rig in _rigs()
    )
    return max(found, key=len)


def remember_rig(points: Sequence[str], joints: Mapping[str, str]) -> None:
    """From now on, files with just these points have these joints. No joints forgets the choice."""
    choices = [choice for choice in _choices() if set(choice[0]) != set(points)]
    if chosen := {joint: point for joint, point in joints.items() if point}:
        choices.append((list(points), chosen))
    write_text(_choices_file(), json.dumps(choices, indent=1))


def toolbox_columns() -> tuple[str, ...]:
    """The joints in the columns of the BioMotion Toolbox's data3d."""
    return tuple(rig_table()["columns"]["data3d"])


def points_by_key(points: Sequence[str]) -> dict[str, str]:
    """Of points with one key, the first."""
    return {name_key(name): point for point, name in reversed(_without_prefix(points).items())}


def _choices_file() -> Path:
    return user_config_path("gestalt-viewer", appauthor=False) / "rigs.json"


def _choices() -> list[Choice]:
    if not (path := _choices_file()).is_file():
        return []
    try:
        return TypeAdapter(list[Choice]).validate_json(path.read_bytes())
    except (OSError, ValidationError):
        raise FileError(path, "the remembered rigs cannot be read; repair or delete the file") from None


def _without_prefix(points: Sequence[str]) -> dict[str, str]:
    """Each point's name without a namespace, or the words that most begin with, such as Bip01."""
    words = {point: re.split(r"[\s_]+", point.rpartition(":")[2]) for point in points}
    while firsts := Counter(each[0] for each in words.values() if len(each) > 1):
        ((first, count),) = firsts.most_common(1)
        if count < 0.8 * len(points):
            break
        words = {point: each[1:] if each[0] == first and each[1:] else each for point, each in words.items()}
    return {point: "".join(each) for point, each in words.items()}


def name_key(name: str) -> str:
    return re.sub(r"^mixamorig\d*|[\W_]", "", name.lower())


@cache
def rig_table() -> dict[str, Any]:
    return tomllib.loads((ASSETS / "rigs.toml").read_text(encoding="utf-8"))


@cache
def _rigs() -> list[dict[str, list[str]]]:
    rigs = []
    for rig in rig_table()["rigs"].values():
        names = {joint: rig[joint] for joint in JOINTS if joint in rig}
        for side, mark in zip(SIDES, rig["sides"], strict=True):
            for joint in LIMB_JOINTS:
                names[f"{side}_{joint}"] = [name.replace("*", mark) for name in rig[joint]]
        rigs.append({joint: list(map(name_key, choices)) for joint, choices in names.items()})
    return rigs
