"""Derives the standard joints from skin markers or keypoints, by the sets in assets/rigs.toml."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from model.arrays import Array
from model.motion.anatomy import has_human_limbs
from model.motion.joints import JOINTS, SIDES
from model.motion.motion import Motion
from model.motion.rigs import ENOUGH, name_key, points_by_key, rig_table

Recipe = str | Mapping[str, float]  # the mean of those names, or with those weights
Find = Callable[[str, int], Array | None]  # a name and a side, to (frames, dims)


def with_derived_joints(motion: Motion, wanted: Sequence[str] = JOINTS) -> Motion:
    """The joints follow its own points. A model that wants other points, such as markers, gets none."""
    has_joints = motion.bones or motion.joints or set(wanted) <= set(motion.points)
    if has_joints or not set(wanted) <= set(JOINTS):
        return motion
    columns = {key: motion.points.index(point) for key, point in points_by_key(motion.points).items()}
    found = max((_joints(motion, columns, each) for each in rig_table()["markers"].values()), key=len)
    if len(found) < ENOUGH:
        return motion
    names = {joint: f"{joint} (derived)" for joint in found}
    positions = np.hstack([motion.positions, np.stack(list(found.values()), axis=1)])
    derived = replace(motion, points=(*motion.points, *names.values()), positions=positions, joints=names)
    return derived if has_human_limbs(derived) else motion


def _joints(motion: Motion, columns: Mapping[str, int], marker_set: Mapping[str, Any]) -> dict[str, Array]:
    def marker(name: str, side: int) -> Array | None:
        keys = (name_key(name.replace("*", mark)) for mark in marker_set["sides"][side].split())
        return next((motion.positions[:, columns[key]] for key in keys if key in columns), None)

    def landmark(name: str, side: int) -> Array | None:
        if name.startswith("other_"):
            name, side = name.removeprefix("other_"), 1 - side
        return _place(marker_set.get(name, []), marker, [side])

    if "needs" in marker_set and marker(marker_set["needs"], 0) is None:
        return {}
    found = {}
    for joint in JOINTS:
        side, _, name = joint.rpartition("_")
        sides = [SIDES.index(side)] if side else [0, 1]
        if name in marker_set:
            place = _place(marker_set[name], marker, sides)
        else:
            place = _place(rig_table()["skin"][name], landmark, sides)
        if place is not None:
            found[joint] = place
    return found


def _place(recipes: Sequence[Recipe], find: Find, sides: Sequence[int]) -> Array | None:
    """(frames, dims) in each frame by the first recipe whose points are all seen; the mean of those sides."""
    place = None
    for recipe in recipes:
        weights = dict.fromkeys(recipe.split(), 1.0) if isinstance(recipe, str) else recipe
        terms = [term for name in weights for side in sides if (term := find(name, side)) is not None]
        if len(terms) == len(weights) * len(sides):
            mean = np.average(terms, axis=0, weights=np.repeat(list(weights.values()), len(sides)))
            place = mean if place is None else np.where(np.isnan(place), mean, place)
    return place if place is not None and np.isfinite(place).any() else None
