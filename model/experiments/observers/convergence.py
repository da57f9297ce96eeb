"""Convergence of the neural observer

The observer gets the dots of a test person in any action, and neither binding nor view. In the first part the
body is put on the spot by its named hips, as in the window. After half a second one slider is thrown: a
rotation by 60° to 180°, or a translation by 100 cm. The error has jumped if the prediction error of the
posture reaches five times its level before. The observer is back once every joint is right, and the view is
within 20° and 10 cm of the one that it had, for a tenth of a second.

In the second part a test walker travels through the room as recorded, from any view, at a size from half to
double, with one joint hidden and four distractors. Each condition switches one extension off, or gives the
VAEs random weights of the same spread. Accuracy is the share of visible joints that are right in the last
quarter of a second.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import torch
from scipy.ndimage import minimum_filter1d

from model.experiments import plots
from model.experiments.context import Arrays, Context
from model.experiments.observers.trials import RATE, draw_trials, observe
from model.experiments.outcomes import BATCH, LOCK_DEGREES, RIGHT, full_measures, outcomes
from model.experiments.record import first_step, series
from model.experiments.results import Claim, Figure, Result, Table, tidy
from model.geometry import degrees_between
from model.gestalt.files import load_model
from model.run import Run, Trial
from model.settings.neural import THESIS
from model.settings.observer import ObserverSettings
from model.settings.stimulus import StimulusSettings
from model.snapshot import Snapshot

NEURAL = ObserverSettings(kind="neural")
BEFORE, AFTER, HELD = 60, 180, 12  # steps
JUMP = 5
NEAR_CM = 10
EXTENSIONS = ("competition", "outlet", "rival_views", "balance", "size", "follow")
ERROR = "Prediction error of the posture"


def run(context: Context) -> Result:
    claims, figure = _throws(context)
    table = _ablations(context)
    right = table.set_index("Condition")[RIGHT]
    claims.append(
        Claim(
            "The trained networks do the binding.",
            "with random weights, under 15% of joints right",
            f"{right['random weights']:.0f}%, against {right['all extensions']:.0f}%",
            right["random weights"] < 15,
        )
    )
    whole = right["all extensions"]
    without = right[[f"without {name}" for name in EXTENSIONS]]
    claims.append(
        Claim(
            "Each extension of the thesis's rule is needed.",
            f"fewer joints right without it than the {whole:.0f}% with all",
            ", ".join(f"{name} {share:.0f}%" for name, share in without.items()),
            (without < whole).all(),
        )
    )
    caption = "Each extension switched off in turn."
    return Result(claims, [figure], [Table("extensions", caption, table)])


def _throws(context: Context) -> tuple[list[Claim], Figure]:
    count, size = context.size(120, 4), BATCH["neural"]
    trials = draw_trials(context.recordings.clips("test"), count, BEFORE + AFTER, {}, any_view=True)
    batches = context.each(_thrown, [(trials[start : start + size],) for start in range(0, count, size)])
    runs = {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}

    error = runs["error"]  # (trials, steps)
    jumped = error[:, BEFORE : BEFORE + 3].max(axis=1) > JUMP * error[:, BEFORE - HELD : BEFORE].mean(axis=1)
    # The view that it had is the measure, since a body that lies or bends has no one upright.
    turned = degrees_between(runs["view"], runs["view"][:, [BEFORE - 1]])
    near = (np.minimum(turned, runs["od"]) < LOCK_DEGREES) & (runs["td"] < NEAR_CM)
    good = (near & (runs["right"] == 1))[:, BEFORE:]
    back = first_step(minimum_filter1d(good, HELD, origin=-(HELD // 2), mode="constant"))
    both = jumped & np.isfinite(back)
    claim = Claim(
        "A thrown slider makes the error jump, and the observer is back within 1.5 s.",
        "in 95% of trials",
        f"in {both.sum()} of {count}; jumped in {jumped.sum()}; back after {np.median(back) / RATE:.2f} s "
        "at the median",
        both.mean() >= 0.95,
    )

    axes = {"Trial": range(count), "Time (s)": np.arange(BEFORE + AFTER) / RATE}
    data = tidy(axes, {ERROR: error, RIGHT: 100 * runs["right"]})
    plot, panels = plots.panels(2, sharex=True)
    for panel, measure in zip(panels, (ERROR, RIGHT), strict=True):
        plots.curves(panel, data, "Time (s)", measure)
        panel.set_ylim(bottom=0)
    caption = "From the first frame, with a slider thrown at 0.5 s."
    return [claim], Figure("convergence", caption, plot, data, main=True)


def _thrown(trials: Sequence[Trial]) -> Arrays:
    run = Run(load_model("actions"), trials, NEURAL)
    before = series(run.steps(BEFORE), _measures)
    for stimulus in run.stimuli:
        stimulus.settings = _throw(stimulus.settings, np.random.default_rng([stimulus.seed, 2]))
    after = series(run.steps(AFTER), _measures)
    return {name: np.concatenate([before[name], after[name]], axis=1) for name in before if name != "binding"}


def _throw(settings: StimulusSettings, rng: np.random.Generator) -> StimulusSettings:
    axis = rng.choice(list("xyz"))
    if rng.random() < 0.25:
        place = settings.value(f"translation_{axis}")
        return settings.changed({f"translation_{axis}": place - float(np.copysign(100, place))})
    angle = settings.value(f"rotation_{axis}") + rng.choice([-1, 1]) * rng.uniform(60, 180)
    return settings.changed({f"rotation_{axis}": float((angle + 180) % 360 - 180)})


def _measures(snapshot: Snapshot) -> Arrays:
    """Adds the prediction error, and the turn from the true canonical frame to the observer's."""
    view = snapshot.percept.perspective.rotation @ snapshot.truth.rotation.mT
    return full_measures(snapshot) | {"error": snapshot.percept.reading.errors["posture"], "view": view}


def _ablations(context: Context) -> pd.DataFrame:
    count, steps = context.size(24, 2), context.size(RATE, 40)
    display = {"travel": True, "hidden": 1, "distractors": 4}
    trials = draw_trials(context.recordings.clips("test", "walk"), count, steps, display, any_view=True)
    sizes = 2 ** np.linspace(-1, 1, count)
    trials = [
        replace(trial, stimulus=trial.stimulus.changed({"size": float(size)}))
        for trial, size in zip(trials, sizes, strict=True)
    ]
    conditions = {"all extensions": NEURAL}
    for name in EXTENSIONS:
        conditions[f"without {name}"] = NEURAL.changed({f"neural.{name}": False})
    conditions["none: the thesis's rule"] = NEURAL.changed({"neural": THESIS})
    runs = {name: observe(context, trials, steps, observer) for name, observer in conditions.items()}
    (runs["random weights"],) = context.each(_untrained, [(trials, steps)])
    rows = [
        (name, outcomes(each)[RIGHT].mean(), 100 * (each["right"][:, -1] == 1).mean())
        for name, each in runs.items()
    ]
    return pd.DataFrame(rows, columns=["Condition", RIGHT, "Wholly right at the end (%)"]).round(0)


def _untrained(trials: Sequence[Trial], steps: int) -> Arrays:
    model = load_model("actions")
    generator = torch.Generator().manual_seed(0)
    for weights in model.networks.get_submodule("vaes").parameters():
        weights.normal_(0, float(weights.std()), generator=generator)
    return series(Run(model, trials, NEURAL).steps(steps), full_measures)
