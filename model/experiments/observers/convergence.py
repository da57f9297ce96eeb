"""Convergence of the neural observer

The observer gets the dots of a person who is in no training clip, in any action, and neither binding nor
view. In the first part the body is put on the spot by its named hips, as in the window. After half a second
one slider is thrown: a rotation by 60° to 180°, or a translation by 100 cm. The error has jumped if the
prediction error of the posture reaches five times its level before. The observer is back once every joint is
right, and the view is within 20° and 10 cm of the one that it had, for a tenth of a second.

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

from model.experiments import plots, post_hoc
from model.experiments.context import Arrays, Context
from model.experiments.observers.trials import RATE, draw_trials, new_people, observe
from model.experiments.outcomes import BATCH, LOCK_DEGREES, RIGHT, full_measures, outcomes
from model.experiments.record import HELD, first_held, series
from model.experiments.results import Claim, Figure, Result, Table, exceeds, tidy
from model.geometry import degrees_between
from model.gestalt.files import load_model
from model.run import Run, Trial
from model.settings.neural import THESIS
from model.settings.observer import ObserverSettings
from model.settings.stimulus import StimulusSettings
from model.snapshot import Snapshot

NEURAL = ObserverSettings(kind="neural")
BEFORE, AFTER = 60, 180  # steps
JUMP = 5
NEAR_CM = 10
EXTENSIONS = ("competition", "outlet", "rival_views", "balance", "size", "follow")
ERROR = "Prediction error of the posture"


def run(context: Context) -> Result:
    thrown, figure = _throws(context)
    runs = _ablations(context)
    right = {name: outcomes(each)[RIGHT] for name, each in runs.items()}  # (trials,) each
    whole, untrained = right["all extensions"], right["random weights"]
    without = {name: right[f"without {name}"] for name in EXTENSIONS}
    needless = [name.replace("_", " ") for name, share in without.items() if not exceeds(whole, share)]
    means = [share.mean() for share in without.values()]
    claims = [
        thrown,
        Claim(
            "With random weights, under 15% of joints are right.",
            "on average, so that the trained networks do the binding",
            f"{untrained.mean():.0f}% against {whole.mean():.0f}%",
            untrained.mean() < 15,
        ),
        Claim(
            "Each extension of the thesis's rule is needed.",
            "reliably fewer joints right without it",
            f"{min(means):.0f} to {max(means):.0f}% without"
            + (f"; not reliable for {', '.join(needless)}" if needless else ""),
            not needless,
        ),
    ]
    rows = [(name, right[name].mean(), 100 * (runs[name]["right"][:, -1] == 1).mean()) for name in runs]
    data = pd.DataFrame(rows, columns=["Condition", RIGHT, "Wholly right at the end (%)"]).round(0)
    table = Table("extensions", "Each extension switched off in turn.", data)
    return Result(post_hoc.marked(claims, post_hoc.NEURAL), [figure], [table])


def _throws(context: Context) -> tuple[Claim, Figure]:
    count, size = context.size(120, 4), BATCH["neural"]
    trials = draw_trials(new_people(context.recordings), count, BEFORE + AFTER, {}, any_view=True)
    batches = context.each(_thrown, [(trials[start : start + size],) for start in range(0, count, size)])
    runs = {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}

    error = runs["error"]  # (trials, steps)
    jumped = error[:, BEFORE : BEFORE + 3].max(axis=1) > JUMP * error[:, BEFORE - HELD : BEFORE].mean(axis=1)
    # The view that it had is the measure, since a body that lies or bends has no one upright.
    turned = degrees_between(runs["view"], runs["view"][:, [BEFORE - 1]])
    near = (np.minimum(turned, runs["od"]) < LOCK_DEGREES) & (runs["td"] < NEAR_CM)
    good = (near & (runs["right"] == 1))[:, BEFORE:]
    back = first_held(good)
    both = jumped & np.isfinite(back)
    claim = Claim(
        "After 95% of thrown sliders the error jumps, and it is back within 1.5 s.",
        "both, in that share of trials",
        f"{both.sum()} of {count}; median {np.median(back) / RATE:.2f} s",
        both.mean() >= 0.95,
    )

    axes = {"Trial": range(count), "Time (s)": np.arange(BEFORE + AFTER) / RATE}
    data = tidy(axes, {ERROR: error, RIGHT: 100 * runs["right"]})
    plot, panels = plots.panels(2, sharex=True)
    for panel, measure in zip(panels, (ERROR, RIGHT), strict=True):
        plots.curves(panel, data, "Time (s)", measure)
        panel.set_ylim(bottom=0)
    caption = "The neural observer, with a slider thrown at 0.5 s."
    return claim, Figure("convergence", caption, plot, data, main=True)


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


def _ablations(context: Context) -> dict[str, Arrays]:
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
    return runs


def _untrained(trials: Sequence[Trial], steps: int) -> Arrays:
    model = load_model("actions")
    generator = torch.Generator().manual_seed(0)
    for weights in model.networks.get_submodule("vaes").parameters():
        weights.normal_(0, float(weights.std()), generator=generator)
    return series(Run(model, trials, NEURAL).steps(steps), full_measures)
