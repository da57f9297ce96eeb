"""Chooses the points that a model learns, and the bones between them."""

import re
from collections.abc import Sequence

import numpy as np

from model.arrays import Array
from model.errors import GestaltError
from model.motion.joints import JOINTS
from model.motion.motion import Motion

MOST_POINTS = 256
FEWEST_FRAMES = 10
STRAY = 0.1  # a marker seen in a smaller share of the frames is learned only on request
UNLABELLED = r"\*[0-9]+"  # Vicon's name for a trajectory that has none


def choose_points(clips: Sequence[Motion], wanted: Sequence[str]) -> tuple[str, ...]:
    """The wanted points; else the standard joints of a known rig; else the first clip's own points."""
    if not clips:
        raise GestaltError("There is no recording to train on.")
    points = tuple(dict.fromkeys(wanted))
    if not points:
        rigged = all((_shares(clip, JOINTS) > 0).mean() > 0.5 for clip in clips)
        names = JOINTS if rigged else [name for name in clips[0].points if not re.fullmatch(UNLABELLED, name)]
        shares = np.max([_shares(clip, names) for clip in clips], axis=0) if names else []
        points = tuple(name for name, share in zip(names, shares, strict=True) if share >= STRAY)
    if not points:
        raise GestaltError(f"{clips[0].name} has no labelled points to learn.")
    if len(points) > MOST_POINTS:
        raise GestaltError(f"A model holds up to {MOST_POINTS} points, not {len(points)}.")
    _check(clips, points)
    return points


def _shares(clip: Motion, points: Sequence[str]) -> Array:
    """Of the frames, in which each point is visible."""
    return clip.select(points).visible.mean(axis=0)


def _check(clips: Sequence[Motion], points: Sequence[str]) -> None:
    seen = np.array([_shares(clip, points) > 0 for clip in clips])  # (clips, points)
    ever_seen = seen.any(axis=0)
    if not ever_seen.all():
        raise GestaltError(f"No recording shows the point {points[int(ever_seen.argmin())]!r}.")
    for clip, shown in zip(clips, seen, strict=True):
        if clip.dims != clips[0].dims:
            raise GestaltError(f"{clip.name} is {clip.dims}D, but {clips[0].name} is {clips[0].dims}D.")
        if len(clip) < FEWEST_FRAMES:
            raise GestaltError(f"{clip.name} has {len(clip)} frames; training needs {FEWEST_FRAMES} or more.")
        if shown.mean() < 0.5:
            raise GestaltError(f"{clip.name} shows only {shown.sum()} of the {len(points)} points to learn.")


def bones_between(points: Sequence[str], bones: Sequence[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
    """Joins each point to its nearest ancestor among the points, and the topmost to one another."""
    parents = {child: parent for parent, child in bones}
    found = []
    tops = []
    for point in points:
        above = parents.get(point)
        for _ in bones:
            if above is not None and above not in points:
                above = parents.get(above)
        if above is not None and above in points:
            found.append((above, point))
        elif point in parents:
            tops.append(point)
    return (*found, *((tops[0], top) for top in tops[1:]))


def limbs(points: Sequence[str], bones: Sequence[tuple[str, str]]) -> Array:
    """(points, points) in each row, that point and all that hang on it."""
    below = np.eye(len(points), dtype=bool)
    for _ in points:
        for parent, child in bones:
            below[points.index(parent)] |= below[points.index(child)]
    return below
