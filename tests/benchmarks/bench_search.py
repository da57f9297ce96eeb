"""A whole step of a run with the search."""

import numpy as np
from scipy.spatial.transform import Rotation

from model.gestalt.files import load_model
from model.motion.files import load_clip
from model.motion.joints import JOINTS
from model.motion.motion import Motion
from model.motion.recordings import Recordings
from model.run import Run, Trial
from model.settings.observer import ObserverSettings
from model.settings.source import ClipSettings
from model.settings.stimulus import StimulusSettings
from tests.benchmarks.timing import DATA, Row, duration, seconds

FRAMES = 120


def measure():
    clips = Recordings(DATA).clips("test") if DATA else [load_clip(ClipSettings())]
    for extra, budget in ((0, 1 / 480), (30, 1 / 240)):
        cases = [_case(clip, seed, distractors=extra) for seed, clip in enumerate(clips)]
        size, target = f"{15 + extra} dots", f"at most {duration(budget)}"
        yield Row("Search step", "Python", size, duration(np.mean(cases)), "", target)
        lost = _case(clips[0], 0, distractors=extra, spatial_scramble=1)
        yield Row("Search step, no body to find", "Python", size, duration(lost), "", target)
    for people in (1, 2, 5):
        yield Row(
            "Search step, up to six bodies",
            "Python",
            f"{15 * people} dots",
            duration(_row(people)),
            "",
            "at most 8 ms",
        )


def _row(people):
    """The time of a step, over the first second of so many walkers side by side."""
    walk = load_clip(ClipSettings()).select(JOINTS)
    dots = np.hstack([walk.positions[20 * k :][:FRAMES] + np.array([70 * k, 0, 0]) for k in range(people)])
    clip = Motion("row", tuple(f"p{k}" for k in range(dots.shape[1])), dots, walk.time[:FRAMES])
    trial = Trial([clip], StimulusSettings(travel=True, noise=0.3))
    model = load_model("actions")
    return seconds(lambda: list(Run(model, [trial], ObserverSettings(bodies=6)).steps())) / FRAMES


def _case(clip, seed, **stimulus):
    """The time of a step, over the first second."""
    angles = Rotation.random(rng=np.random.default_rng(seed)).as_euler("XYZ", degrees=True)
    view = {f"rotation_{axis}": angle for axis, angle in zip("xyz", angles, strict=True)}
    trial = Trial([clip], StimulusSettings(**view, **stimulus, noise=0.1, distractor_spread="body"), seed)
    run = Run(load_model("actions"), [trial], ObserverSettings())
    return seconds(lambda: list(run.steps(FRAMES)), 1) / FRAMES
