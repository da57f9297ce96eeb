"""What naming and imagining an action add to a frame, and how long the module takes to learn a walk."""

import numpy as np

from model.gestalt.behaviour.training import fit_behaviour
from model.gestalt.files import load_model
from model.motion.canonical import canonical
from model.motion.files import load_clip
from model.observers.interpreter import Interpreter
from model.progress import silent
from model.settings.behaviour import BehaviourSettings
from model.settings.source import ClipSettings
from model.settings.training import TrainingSettings
from tests.benchmarks.timing import Row, duration, seconds

MODES = {"Naming the action": BehaviourSettings(), "Imagining": BehaviourSettings(imagine="walk")}


def measure():
    model = load_model("actions")
    walk = canonical(load_clip(ClipSettings(file="walk", action="walk"))).select(model.points)
    for feature, settings in MODES.items():
        for trials in (1, 10):
            figure = duration(frame_seconds(model, walk, trials, settings))
            target = "under 0.35 ms" if trials == 1 else ""
            yield Row(feature, "Python", f"a frame of {trials} at 120 Hz", figure, target=target)
    learning = seconds(
        lambda: fit_behaviour([walk], model.codes, ["walk"], TrainingSettings(), silent, {}), 2
    )
    yield Row("Training the behaviour module", "Python", "one walk", duration(learning), target="under 5 s")


def frame_seconds(model, walk, trials, settings):
    interpreter, apart = Interpreter(model, trials), np.full(trials, 1 / 120)
    frames = np.repeat(walk.positions[:, None], trials, axis=1)
    return seconds(lambda: [interpreter.read_posture(body, apart, settings) for body in frames]) / len(frames)
