"""What the experiments of sections 4.2 to 4.5 share: their networks, their trials and their pictures."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from model.arrays import Array
from model.experiments import plots
from model.experiments.context import Arrays, Context
from model.experiments.record import first_held, measures, record, train
from model.experiments.results import Figure, every, exceeds, tidy
from model.experiments.thesis.materials import BONES, POINTS, TEST_WALKS, training_walk
from model.geometry import euler_matrix
from model.run import Trial
from model.settings.observer import ObserverSettings
from model.settings.stimulus import StimulusSettings
from model.settings.training import TrainingSettings
from model.snapshot import Snapshot
from model.tracking.ordered import OrderedTracker

Changes = Mapping[str, Any]

FBE_CRITERION = 3  # section 4.4.2
OD_CRITERION, TD_CRITERION = 10, 5  # degrees and cm; the thesis states none
RAW: Changes = {"codes.population": False}
TURNING: Changes = {"posture_weight": 8, "direction_weight": 3, "magnitude_weight": 0}  # Table 4.5
THINNING = 5  # curves keep every fifth step


def viewed(degrees: Sequence[float] = (0, 0, 0), cm: Sequence[float] = (0, 0, 0)) -> StimulusSettings:
    names = [f"{kind}_{axis}" for kind in ("rotation", "translation") for axis in "xyz"]
    return StimulusSettings.parse(dict(zip(names, [*degrees, *cm], strict=True)))


FIG_4_11 = viewed((25, 35, 45), (-11, 14, -23))  # the thesis's shift is in CMU file units


def training_settings(context: Context, changes: Changes) -> TrainingSettings:
    ours = {"points": POINTS, "search": False, "steps": context.size(0, 200)}
    return TrainingSettings().changed({**ours, **changes})


def networks(context: Context, changes: Changes) -> list[Path]:
    return context.networks(train, [training_walk(context.recordings)], training_settings(context, changes))


def bind(context: Context, models: Sequence[Path], rule: Changes, *stimuli: StimulusSettings) -> Arrays:
    """With the perspective given: each measure as (stimuli, networks, walkers, steps)."""
    return _observe(context, models, "perspective", rule, stimuli or [viewed()], context.size(1000, 150))


def turn(context: Context, models: Sequence[Path], rule: Changes, *stimuli: StimulusSettings) -> Arrays:
    """The same with the binding given."""
    return _observe(context, models, "binding", {**TURNING, **rule}, stimuli, context.size(400, 100))


def _observe(
    context: Context,
    models: Sequence[Path],
    given: str,
    rule: Changes,
    stimuli: Sequence[StimulusSettings],
    steps: int,
) -> Arrays:
    walks = [context.recordings.trial(name) for name in TEST_WALKS]
    trials = [Trial([walk], stimulus) for stimulus in stimuli for walk in walks]
    observer = ObserverSettings.parse({"kind": "gradient", given: "given", "gradient": rule})
    runs = context.map(
        record, [(model, trials, observer, steps, _measures, OrderedTracker) for model in models]
    )
    return {
        name: values.reshape(len(models), len(stimuli), len(walks), *values.shape[2:]).swapaxes(0, 1)
        for name, values in runs.items()
    }


def _measures(snapshot: Snapshot) -> Arrays:
    """Adds the body as understood: each joint at the mean of the dots, weighted by their binding."""
    percept = snapshot.percept
    dots = percept.perspective.to_canonical(np.nan_to_num(snapshot.dots.position))
    body = percept.binding @ dots / (percept.binding.sum(axis=-1, keepdims=True) + 1e-12)
    return measures(snapshot) | {"body": body.astype(np.float16)}


def settled(values: Array) -> Array:
    """(..., steps) to the mean of the last quarter, which no longer depends on the phase of the stride."""
    return values[..., -values.shape[-1] // 4 :].mean(axis=-1)


def perspective_found(od: Array, td: Array) -> tuple[str, bool]:
    """A claim's measurement and verdict, from (..., steps) each."""
    found = (settled(od) < OD_CRITERION) & (settled(td) < TD_CRITERION)
    return every(found, f"within {OD_CRITERION}° and {TD_CRITERION} cm")


def slower_and_slower(errors: Array, criterion: float) -> tuple[str, bool]:
    """The same, from (grades, networks, walkers, steps): whether each takes reliably longer than the last."""
    steps = first_held(errors < criterion)
    waited = np.minimum(steps, errors.shape[-1])  # never counts as the whole run
    means = ", ".join(f"{grade.mean():.0f}" for grade in waited)
    never = f"; never in {missed} trials" if (missed := np.isinf(steps).sum()) else ""
    return f"{means} steps{never}", all(map(exceeds, waited[1:], waited[:-1]))


def time_courses(by: str, labels: Sequence[str], values: Mapping[str, Any]) -> pd.DataFrame:
    """Values of (labels, networks, walkers, steps) as a table."""
    _, count, _, steps = np.shape(next(iter(values.values())))
    axes = {by: labels, "Network": range(count), "Walker": TEST_WALKS, "Step": range(0, steps, THINNING)}
    return tidy(axes, {name: np.asarray(value)[..., ::THINNING] for name, value in values.items()})


def filmstrip(name: str, caption: str, bodies: Array, azimuth: float) -> Figure:
    """(steps, points, 3) at steps that lie ever further apart, seen from that azimuth."""
    steps = [0, *np.geomspace(5, len(bodies) - 1, 6).round().astype(int)]
    shown = bodies[steps].astype(float)
    plot, axes = plots.panels(len(steps), height=1.9, sharex=True, sharey=True)
    for panel, step, body in zip(
        axes, steps, shown @ euler_matrix(np.radians([0, azimuth, 0])).T, strict=True
    ):
        plots.skeleton(panel, body, POINTS, BONES)
        panel.set_title(f"step {step}", loc="center", fontweight="normal")
    places = {f"{axis} (cm)": shown[..., index] for index, axis in enumerate("xyz")}
    return Figure(name, caption, plot, tidy({"Step": steps, "Point": POINTS}, places))
