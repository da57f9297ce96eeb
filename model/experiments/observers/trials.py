"""Trials on the test people, and what is measured in them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from model.arrays import Array
from model.experiments.context import Arrays, Context
from model.experiments.outcomes import BATCH, full_measures
from model.experiments.record import record
from model.motion.motion import Motion
from model.motion.recordings import Recordings, subject
from model.motion.recordings import trials as trial_names
from model.run import Trial
from model.settings.observer import ObserverSettings
from model.settings.stimulus import StimulusSettings

Changes = Mapping[str, Any]

RATE = 120  # frames a second, of all the recordings


def new_people(recordings: Recordings) -> list[Motion]:
    """The test clips of people who are in no training clip."""
    known = set(map(subject, trial_names("train")))
    return [clip for clip in recordings.clips("test") if subject(clip.name) not in known]


def draw_trials(
    clips: Sequence[Motion], count: int, frames: int, changes: Changes, any_view: bool = False
) -> list[Trial]:
    """Random stretches of the clips in turn. The n-th trial has the same stretch and view in every call.

    Distractors crowd about the body, which in 3D is harder than a field.
    """
    trials = []
    for seed in range(count):
        rng, clip = np.random.default_rng(seed), clips[seed % len(clips)]
        view = random_view(rng) if any_view else {}
        start = int(rng.integers(max(1, len(clip) - frames)))
        stimulus = StimulusSettings(distractor_spread="body").changed({**view, **changes})
        trials.append(Trial([clip.cut(start, start + frames)], stimulus, seed))
    return trials


def random_view(rng: np.random.Generator) -> dict[str, float]:
    """Uniform over all orientations, and shifted by up to a metre along each axis."""
    angles = Rotation.from_quat(rng.normal(size=4)).as_euler("XYZ", degrees=True)
    values = {"rotation": angles, "translation": rng.uniform(-100, 100, 3)}
    return {f"{kind}_{axis}": float(v[k]) for kind, v in values.items() for k, axis in enumerate("xyz")}


def observe(
    context: Context,
    trials: Sequence[Trial],
    steps: int,
    observer: ObserverSettings | None = None,
) -> Arrays:
    """Each measure as (trials, steps). Each observer gets the built-in model on which it does best."""
    observer = observer or ObserverSettings(kind="search")
    model, size = "walking" if observer.kind == "gradient" else "actions", BATCH[observer.kind]
    batches = [trials[start : start + size] for start in range(0, len(trials), size)]
    results = context.each(record, [(model, batch, observer, steps, full_measures) for batch in batches])
    return {name: np.concatenate([one[name] for one in results]) for name in results[0] if name != "binding"}


def swings(time: Array, points: int, rng: np.random.Generator) -> Array:
    """(frames, points, 3) between -1 and 1: each coordinate swings at a pace of its own, 0.5 to 2 Hz."""
    hertz, phase = rng.uniform(0.5, 2, (points, 3)), rng.uniform(0, 2 * np.pi, (points, 3))
    return np.cos(np.multiply.outer(time, 2 * np.pi * hertz) + phase)
