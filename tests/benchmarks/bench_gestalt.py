"""Opening a model, a step of the gradient observer, and training."""

import tempfile
from pathlib import Path

from model.gestalt.files import load_model
from model.motion.files import load_clip
from model.observers.gradient import GradientObserver
from model.observers.interface import Given
from model.run import Run, Trial
from model.settings.observer import ObserverSettings
from model.settings.source import ClipSettings
from model.settings.stimulus import StimulusSettings
from tests.benchmarks.timing import DATA, Row, command_times, duration, seconds

SETTINGS = ObserverSettings(kind="gradient")
STEPS = 120


def step_seconds(model, trial):
    frames = [snapshot.dots for snapshot in Run(model, [trial], SETTINGS).steps(STEPS)]
    observer = GradientObserver(model, SETTINGS, 1)
    return seconds(lambda: [observer.step(dots, Given()).confidence for dots in frames]) / STEPS


def measure():
    model, walk = load_model("actions"), load_clip(ClipSettings(file="walk"))
    yield Row("Open a model", "Python", "`actions`", duration(seconds(lambda: load_model("actions"))))
    for extra in (0, 30):
        figure = duration(step_seconds(model, Trial([walk], StimulusSettings(distractors=extra))))
        yield Row("Gradient observer, a step", "Python", f"{15 + extra} dots", figure, target="under 8.3 ms")

    walks = [DATA / "cmu" / f"{name}.amc" for name in ("35_07", "35_01", "35_30")] if DATA else ["walk"] * 3
    with tempfile.TemporaryDirectory() as folder:
        for size, sources, target in (
            ("one walk", [walks[0]], "under 15 s"),
            ("one walk, with its action", [f"walk={walks[0]}"], "under 15 s"),
            ("twelve walks", walks * 4, ""),
        ):
            took = command_times("train", *sources, "--out", Path(folder, "model"), "--force")
            yield Row("Training", "command", size, took, target=target)
