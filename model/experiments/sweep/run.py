"""Runs a sweep, and writes its table, its figure and the settings that reproduce it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import joblib
import numpy as np
import pandas as pd

from model.experiments.context import Arrays, Context
from model.experiments.folder import OutputFolder
from model.experiments.outcomes import BATCH, full_measures, outcomes
from model.experiments.record import record, train
from model.experiments.report import figure_files
from model.experiments.results import Figure
from model.experiments.runner import run_tasks
from model.experiments.sweep.figure import caption, draw, shown
from model.experiments.sweep.plan import FILES, Cell, Plan, read_plan
from model.gestalt.files import load_model
from model.gestalt.sources import find_clips, load_clips
from model.motion.files import load_clip
from model.motion.inputs import clip_inputs, run_inputs
from model.output import check_targets
from model.progress import Progress, silent
from model.run import Trial
from model.settings.behaviour import check_action
from model.settings.observer import ObserverSettings
from model.settings.source import ClipSettings
from model.stimulus.order import exposed_frames

NAME, SETTINGS = "sweep", "settings.toml"
OUTPUTS = (f"{NAME}.csv", f"{NAME}.png", f"{NAME}.pdf", SETTINGS)


@dataclass(frozen=True)
class SweepResult:
    plan: Plan
    table: pd.DataFrame  # a row for each point of the grid and seed
    caption: str


def run_sweep(
    file: Path, out: Path, force: bool = False, jobs: int = 0, progress: Progress = silent
) -> SweepResult:
    """Called again after an interruption, it goes on from there."""
    plan = read_plan(file)
    settings = plan.text(out)
    check_targets([out / name for name in OUTPUTS], force=True, inputs=_inputs(file, plan))
    folder = OutputFolder(out, settings, force)
    folder.reserve(OUTPUTS)
    (figure,) = run_tasks({NAME: partial(_figure, plan)}, folder, jobs, progress)
    folder.publish(figure_files(figure) | {SETTINGS: settings.encode()})
    return SweepResult(plan, figure.data, figure.caption)


def _inputs(file: Path, plan: Plan) -> Iterator[Path]:
    yield file
    yield from clip_inputs(find_clips(plan.sweep.train_on))
    for cell in plan.cells(FILES):
        yield from run_inputs(cell.run)


def _figure(plan: Plan, context: Context) -> Figure:
    rows = [(cell, offset) for cell in plan.cells() for offset in range(plan.sweep.seeds)]
    motions = {clip.model_dump_json(): clip for cell, _ in rows for clip in cell.run.clips}
    loaded = {key: load_clip(clip) for key, clip in motions.items()}
    trials = [
        Trial(
            [loaded[clip.model_dump_json()] for clip in cell.run.clips],
            cell.run.stimulus,
            cell.run.seed + offset,
        )
        for cell, offset in rows
    ]
    # Trials run in one batch if they share a model, an observer and a length.
    groups = defaultdict(list)
    for index, model in enumerate(_models(plan, rows, context)):
        steps = plan.sweep.steps or _steps(trials[index])
        groups[model, rows[index][0].run.observer, steps].append(index)
    order, calls = [], []
    for (model, observer, steps), indices in groups.items():
        order += indices
        for start in range(0, len(indices), BATCH[observer.kind]):
            batch = [trials[index] for index in indices[start : start + BATCH[observer.kind]]]
            calls.append((model, _contents(model), batch, observer, steps))

    measured = pd.concat(map(pd.DataFrame, context.each(_outcomes, calls))).set_axis(order).sort_index()
    labels = pd.DataFrame(
        {path: shown(plan, path, value) for path, value in cell.values.items()} | {"seed": trial.seed}
        for (cell, _), trial in zip(rows, trials, strict=True)
    )
    table = labels.join(measured)
    return Figure(NAME, caption(plan), draw(plan, table), table)


def _steps(trial: Trial) -> int:
    """Once through the clips, or through the exposure, so that the last frames still show the dots."""
    seconds = np.concatenate([clip.intervals for clip in trial.clips])
    return exposed_frames(seconds, trial.stimulus.exposure)


def _models(plan: Plan, rows: Sequence[tuple[Cell, int]], context: Context) -> Sequence[Path | str]:
    if not plan.sweep.train_on:
        # A bad model fails here, before any trial runs.
        actions = {name: load_model(name).actions for name in {cell.run.model for cell, _ in rows}}
        for cell, _ in rows:
            check_action(cell.run.observer.behaviour.imagine, actions[cell.run.model])
        return [cell.run.model for cell, _ in rows]
    reading = ClipSettings(fallback_rate=plan.run.clips[0].fallback_rate)
    clips = load_clips(find_clips(plan.sweep.train_on, reading), context.progress)
    named = list(dict.fromkeys(clip.action for clip in clips if clip.action))
    for cell, _ in rows:
        check_action(cell.run.observer.behaviour.imagine, named)
    wanted = [(cell.training, cell.training.seed + offset) for cell, offset in rows]
    distinct = list(dict.fromkeys(wanted))
    paths = dict(zip(distinct, context.trained((train, clips, *one) for one in distinct), strict=True))
    return [paths[one] for one in wanted]


def _contents(model: Path | str) -> str:
    """A built-in model counts as code."""
    return joblib.hash(Path(model).read_bytes()) if Path(model).is_file() else ""


def _outcomes(
    model: Path | str, _contents: str, trials: Sequence[Trial], observer: ObserverSettings, steps: int
) -> Arrays:
    """`_contents` is there so that a model file that has changed is run again."""
    return outcomes(record(model, trials, observer, steps, full_measures))
