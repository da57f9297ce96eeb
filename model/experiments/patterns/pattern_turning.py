"""Pattern network: turning a rotated walker toward the learned view

Each network learns a training walk from the front. With learning off, it then watches a stride of a test
walker who is turned about the vertical, and the gradient of its prediction error turns the view. What
remains is the angle between the view that it reaches and the learned one. It includes any difference
in how the two people carry themselves.
"""

from copy import deepcopy

import numpy as np

from model.arrays import Array
from model.experiments import plots
from model.experiments.context import Context
from model.experiments.patterns.protocol import shown, trained_follower, training_walks, watch
from model.experiments.results import Claim, Figure, Result, every, tidy
from model.geometry import degrees_between, euler_matrix
from model.motion.cycle import cycle_of
from model.motion.motion import Motion

ANGLES = np.array([0, 30, 60, 90, 120, 150, 180])
STRIDES = 5
REACH, CLOSE = 60, 15  # degrees


def turn_back(training_walk: Motion, test_walk: Motion, seed: int) -> dict[str, Array]:
    """(angles, strides + 1): the degrees that remain."""
    learned = trained_follower(training_walk, seed, learning=False)
    stride = cycle_of(test_walk)
    remaining = np.tile(ANGLES[:, None], STRIDES + 1).astype(float)
    for row, angle in zip(remaining, ANGLES * (-1) ** seed, strict=True):
        follower = deepcopy(learned)
        frames = shown(stride, rotation_y=angle)
        for done in range(1, STRIDES + 1):
            watch(follower, frames)
            row[done] = degrees_between(follower.view, euler_matrix(np.radians([0, -angle, 0])))
    return {"remaining": remaining}


def run(context: Context) -> Result:
    test_walks = context.recordings.clips("test", "walk")
    calls = [
        (walk, test_walks[seed % len(test_walks)], seed) for seed, walk in enumerate(training_walks(context))
    ]
    remaining = context.map(turn_back, calls)["remaining"]
    axes = {"Network": range(len(calls)), "Rotation (°)": ANGLES, "Strides": range(STRIDES + 1)}
    data = tidy(axes, {"Remaining (°)": remaining})
    figure, (course, end) = plots.panels(2)
    near = data[data["Rotation (°)"].between(1, REACH)]
    plots.curves(course, near, "Strides", "Remaining (°)", "Rotation (°)", "The view turns")
    plots.points(end, data[data["Strides"] == STRIDES], "Rotation (°)", "Remaining (°)", title="In the end")
    last = remaining[..., -1]  # (networks, angles)
    within = last[:, (ANGLES > 0) & (ANGLES <= REACH)]
    claim = Claim(
        f"Prediction error turns a new walker back from up to {REACH}°.",
        f"after {STRIDES} strides, in every trial",
        *every(within < CLOSE, f"within {CLOSE}°"),
    )
    caption = "From beyond a quarter turn the network settles on a walker who faces the other way."
    return Result([claim], [Figure("pattern-turning", caption, figure, data)])
