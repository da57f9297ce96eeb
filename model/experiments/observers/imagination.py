"""Imagination with no dots at all

The built-in model of all actions watches the thesis's sequence through the search observer: a walk,
jumping jacks and a dance, 400 frames each, from a view that it is not told. After the first 100 frames of
each action the dots are gone. Then it is asked to imagine each of its actions for three minutes, having
seen nothing. Amplitude is the root mean square distance of the joints from their own mean places.
As in the thesis, the dancer is also in the training clips.
"""

import numpy as np

from model.arrays import Array
from model.experiments import plots, post_hoc
from model.experiments.context import Arrays, Context
from model.experiments.results import Claim, Figure, Result, every, tidy
from model.experiments.thesis.protocol import FIG_4_11
from model.experiments.thesis.sequence import ACTIONS, PRESENCE, imagination_claim, ranges, sequences, watch
from model.geometry import euler_matrix
from model.gestalt.behaviour.network import TICK
from model.gestalt.files import load_model
from model.observers.interpreter import Interpreter
from model.run import Trial
from model.settings.behaviour import BehaviourSettings
from model.settings.observer import ObserverSettings
from model.tracking.tracker import Tracker

MODEL = "actions"
WINDOW = round(3 / TICK)  # ticks, longer than any cycle
PICTURES, TICKS_APART = 10, 2


def run(context: Context) -> Result:
    model, seconds = load_model(MODEL), context.size(180, 9)
    trials = [Trial(clips, FIG_4_11) for clips in sequences(context)]
    runs = context.map(watch, [(MODEL, trials, ObserverSettings(), "dots", Tracker)])
    right = runs["action"][..., PRESENCE - 1] == [model.actions.index(action) for action in ACTIONS]

    bodies = context.map(_imagine, [(action, seconds) for action in model.actions])["body"]
    windows = bodies.reshape(len(bodies), -1, WINDOW, *bodies.shape[2:])[:, 1:]  # the first is the start
    amplitude = np.linalg.norm(ranges(windows), axis=-1) / np.sqrt(len(model.points))
    kept = amplitude.min(axis=1) / amplitude[:, 0]
    claims = [
        Claim(
            "The search names the actions of the thesis's sequence.",
            f"each right at frame {PRESENCE}, among all the model's actions and none",
            *every(right, of="actions"),
            post_hoc=post_hoc.SEARCH,
        ),
        imagination_claim(runs),
        Claim(
            f"Imagined for {seconds} s, every action keeps 70% of its amplitude.",
            "in every 3 s, at least 70% of the first amplitude, which is 3 cm or more",
            f"at least {kept.min():.0%}",
            kept.min() >= 0.7 and amplitude[:, 0].min() >= 3,
            post_hoc=post_hoc.IMAGINATION,
        ),
    ]
    return Result(claims, [_filmstrips(bodies[:, -PICTURES * TICKS_APART :: TICKS_APART], seconds)])


def _imagine(action: str, seconds: int) -> Arrays:
    model, settings = load_model(MODEL), BehaviourSettings(imagine=action)
    interpreter, nobody = Interpreter(model, 1), np.full((1, len(model.points), model.dims), np.nan)
    ticks = range(round(seconds / TICK))
    return {
        "body": np.array([interpreter.read_posture(nobody, np.array([TICK]), settings)[1][0] for _ in ticks])
    }


def _filmstrips(bodies: Array, seconds: int) -> Figure:
    """From (actions, pictures, joints, 3)."""
    model = load_model(MODEL)
    plot, axes = plots.panels(2, (len(bodies) + 1) // 2, height=0.95, sharex=True, sharey=True)
    for panel in axes:
        panel.set_axis_off()
    for panel, action, strip in zip(axes, model.actions, bodies, strict=False):
        azimuth = 20 if action in ("jumping_jack", "dance") else 70
        for number, body in enumerate(strip @ euler_matrix(np.radians([0, azimuth, 0])).T):
            plots.skeleton(panel, body + np.array([90 * number, 0, 0]), model.points, model.bones)
        for dots in panel.collections:
            dots.set_visible(False)  # at this size they would hide the bones
        panel.set_title(action.replace("_", " "))
    times = np.round(TICK * TICKS_APART * np.arange(PICTURES), 3)
    places = {f"{axis} (cm)": bodies[..., index] for index, axis in enumerate("xyz")}
    data = tidy({"Action": model.actions, "Time (s)": times, "Joint": model.points}, places)
    caption = f"Each action after {seconds} s of imagination, in pictures {TICK * TICKS_APART:.2f} s apart."
    return Figure("imagined", caption, plot, data, main=True)
