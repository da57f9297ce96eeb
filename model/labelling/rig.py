"""Lets the search observer say which of an unknown rig's points are the model's joints."""

from dataclasses import replace

import numpy as np

from model.geometry import distances
from model.gestalt.model import GestaltModel
from model.motion.motion import Motion
from model.progress import Progress, silent
from model.run import Run
from model.settings.run import RunSettings

STEPS = 120
APART = 0.04  # of the body's extent


def guess_joints(motion: Motion, model: GestaltModel, progress: Progress = silent) -> dict[str, str]:
    """Joint -> point, from the first frames. The points' names play no part."""
    motion = _without_huddles(motion.cut(0, STEPS))
    nameless = replace(motion, points=tuple(map(str, range(len(motion.points)))))
    run = Run.single(model, [nameless], RunSettings().changed({"stimulus.travel": True}))
    for step, snapshot in enumerate(run.steps(len(motion)), 1):
        slots = snapshot[0].percept.assignment
        progress(step / len(motion), "Looking for the body")
    columns = run.stimuli[0].slot_names()
    bound = zip(model.points, slots, strict=True)
    return {joint: motion.points[int(columns[slot])] for joint, slot in bound if slot >= 0}


def _without_huddles(motion: Motion) -> Motion:
    """Of points that stay together, such as a wrist and its fingers, the first: parents come first."""
    places = motion.positions[:: len(motion) // 8 + 1]
    farthest = np.nan_to_num(np.fmax.reduce(distances(places)))
    kept: list[int] = []
    for point in np.flatnonzero(np.isfinite(places[..., 0]).any(axis=0)).tolist():
        if (farthest[point, kept] > APART * farthest.max()).all():
            kept.append(point)
    return replace(motion, joints={}).select([motion.points[point] for point in kept])
