"""Which of a file's points are the standard joints, by the table in assets/rigs.toml."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache

from model.assets import ASSETS
from model.motion.joints import JOINTS, LIMB_JOINTS, SIDES

ENOUGH = 10  # joints that a rig must find


def recognise(points: Sequence[str]) -> dict[str, str]:
    """Standard joint -> point, by the rig that finds the most. Empty if none fits."""
    own = {_key(point): point for point in reversed(points)}
    best: dict[str, str] = {}
    for rig in _rigs():
        found = {joint: own[key] for joint in JOINTS for key in reversed(rig.get(joint, [])) if key in own}
        best = max(best, found, key=len)
    return best if len(best) >= ENOUGH else {}


def _key(name: str) -> str:
    """The name without its namespace, case and punctuation."""
    return re.sub(r"^mixamorig\d*|[\W_]", "", name.rpartition(":")[2].lower())


@cache
def _rigs() -> list[dict[str, list[str]]]:
    rigs = []
    for rig in tomllib.loads((ASSETS / "rigs.toml").read_text(encoding="utf-8")).values():
        names = {joint: rig[joint] for joint in JOINTS if joint in rig}
        for side, mark in zip(SIDES, rig["sides"], strict=True):
            names |= {
                f"{side}_{joint}": [name.replace("*", mark) for name in rig[joint]] for joint in LIMB_JOINTS
            }
        rigs.append({joint: list(map(_key, choices)) for joint, choices in names.items()})
    return rigs
