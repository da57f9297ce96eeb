"""Processor time until an observer itself is sure, and how often it is right then, beside a classical binder.

Each gets up to a second of the same dots of people who are in no training clip, from any view. No clock
looks at the truth. An observer's time includes making and tracking the dots, and the binder's does not.
"""

import time
from typing import NamedTuple

import numpy as np

from model.experiments.observers.accuracy import NOISE_CM, SURE
from model.experiments.observers.trials import RATE, draw_trials, new_people
from model.gestalt.files import load_model
from model.motion.joints import JOINTS
from model.motion.recordings import Recordings
from model.run import Run
from model.settings.observer import ObserverSettings
from model.stimulus.stimulus import Stimulus
from model.stimulus.stream import next_dots
from model.tracking.tracker import Tracker
from tests.benchmarks.classical import ClassicalBinder
from tests.benchmarks.timing import DATA, Row, duration

TRIALS = 70  # about two for each clip
LOOKS = range(0, RATE, 12)  # the frames that the binder tries, since neighbouring ones fail alike


class Lock(NamedTuple):
    seconds: float  # until it is sure, or has run out of frames
    sure: bool
    right: bool  # every joint, at that moment


def measure():
    if not DATA:
        return
    recordings, model = Recordings(DATA), load_model("actions")
    binder = ClassicalBinder(recordings.clips("train"))
    for extra in (0, 30):
        changes = {"noise": NOISE_CM, "distractors": extra}
        trials = draw_trials(new_people(recordings), TRIALS, RATE, changes, any_view=True)
        locks = [
            (
                observer_lock(model, trial, "search"),
                observer_lock(model, trial, "neural"),
                classical_lock(binder, trial),
            )
            for trial in trials
        ]
        search, neural, classical = map(summary, zip(*locks, strict=True))
        for name, figure in (("Search", search), ("Neural observer", neural)):
            yield Row(f"{name}, time to lock", "Python", f"{len(JOINTS) + extra} dots", figure, classical)


def observer_lock(model, trial, kind):
    run = Run(model, [trial], ObserverSettings(kind=kind))
    start = time.process_time()
    for snapshot in run.steps(RATE):
        if sure := snapshot.percept.confidence[0] > SURE:
            break
    return Lock(time.process_time() - start, sure, snapshot.score.correct.all())


def classical_lock(binder, trial):
    stimulus, tracker = Stimulus(trial.clips, JOINTS, 3, trial.stimulus, trial.seed), Tracker()
    seconds = 0.0
    for frame in range(RATE):
        dots, truth = next_dots([stimulus], tracker, len(JOINTS))
        if frame not in LOOKS:
            continue
        slots = np.flatnonzero(dots.visible[0])
        start = time.process_time()
        fit = binder.bind(dots.position[0, slots])
        seconds += time.process_time() - start
        right = (slots[fit.assignment] == truth.assignment[0]).all()
        if fit.sure:
            break
    return Lock(seconds, fit.sure, right)


def summary(locks):
    """A trial that never locks counts with all the time that it took."""
    seconds, sure, right = np.array(locks).T
    times = f"median {duration(np.median(seconds))}, mean {duration(seconds.mean())}"
    return f"{times}; sure in {sure.sum():.0f} of {len(locks)}, and then right in {right @ sure:.0f}"
