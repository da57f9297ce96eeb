"""4.6 The behaviour module and its ablations (Figs. 4.3 and 4.12 to 4.17, Table 4.6)

Networks with the thesis's points and its 60 LSTM cells learn a walk (35_07), jumping jacks (subject 13,
in place of the thesis's 23_15) and a dance (the first 1000 frames of 55_02). The gradient observer then
watches a new walker (05_01 or 12_01), new jumping jacks (22_16) and the rest of the dance, 400 frames each,
with no reset between them. In all experiments but the first, the VAE's input is cut after the first 100
frames of each action, and the imagined body becomes the target for binding and perspective.

As in the thesis, the inferred action is the best of the three, even where none fits well. It is judged at
frame 100, when the loop closes. Final errors are means over the last quarter of the sequence, in which the
dance is imagined. An ordering holds if it is over two standard errors, across networks.
"""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from model.arrays import Array
from model.experiments import plots
from model.experiments.context import Arrays, Context
from model.experiments.outcomes import FBE, OD
from model.experiments.record import first_step, train
from model.experiments.results import Claim, Figure, Result, Table, duration, exceeds, spread, tidy
from model.experiments.thesis.materials import POINTS, training_walk
from model.experiments.thesis.protocol import (
    FBE_CRITERION,
    RAW,
    THINNING,
    TURNING,
    Changes,
    settled,
    training_settings,
    viewed,
)
from model.experiments.thesis.sequence import ACTIONS, NAMES, PRESENCE, imagination_claim, sequences, watch
from model.gestalt.files import load_model
from model.run import Trial
from model.settings.observer import ObserverSettings

ANGLES = (10, 20, 30, 45, 60)  # degrees about each axis; the thesis's own cannot be read in its scan
TURNED_BACK = 15  # degrees; imagination is one typical person, who leans otherwise than the one seen
ERROR, LOSS = "Prediction error of Z", "Training loss"


@dataclass(frozen=True)
class Setup:
    encoding: str = "population"
    cut: str = "input"
    binding: str = "given"
    perspective: str = "given"
    codes: Changes = field(default_factory=dict)
    rule: Changes = field(default_factory=dict)


TABLE_4_6 = {
    1: Setup(cut="nothing"),
    2: Setup(),
    3: Setup(perspective="inferred", rule=TURNING),
    4: Setup(binding="inferred"),
    5: Setup("raw values", binding="inferred", codes=RAW, rule={"binding_rate": 0.3}),
    6: Setup("posture alone", binding="inferred", codes={"codes.direction": False, "codes.magnitude": False}),
}


def run(context: Context) -> Result:
    runs = {number: _observe(context, setup) for number, setup in TABLE_4_6.items()}
    losses = np.array([load_model(path).losses["behaviour"] for path in _networks(context, {})])
    figures = [_errors(losses, runs), _beliefs(runs), _turning(runs[3]), _binding(runs)]
    return Result([*_action_claims(losses, runs), *_adaptation_claims(runs)], figures, [_table(runs)])


def _networks(context: Context, codes: Changes) -> list[Path]:
    recordings = context.recordings
    clips = [
        replace(training_walk(recordings), action="walk"),
        *recordings.clips("train", "jumping_jack"),
        *recordings.clips("train", "dance"),
    ]
    sizes = {"hidden": 64, "latent": 25, "cells": 60, "steps": context.size(400, 100)}
    changes = {"steps": context.size(500, 100), **{f"behaviour.{name}": size for name, size in sizes.items()}}
    return context.networks(train, clips, training_settings(context, {**changes, **codes}))


def _observe(context: Context, setup: Setup) -> Arrays:
    """Each measure as (networks, trials, actions, frames, ...)."""
    views = [viewed([angle] * 3) for angle in ANGLES] if setup.perspective == "inferred" else [viewed()]
    trials = [Trial(clips, view) for view in views for clips in sequences(context)]
    observer = ObserverSettings.parse(
        {
            "kind": "gradient",
            "binding": setup.binding,
            "perspective": setup.perspective,
            "gradient": setup.rule,
        }
    )
    return context.map(
        watch, [(path, trials, observer, setup.cut) for path in _networks(context, setup.codes)]
    )


def _right(runs: Arrays) -> Array:
    """(networks, trials, actions) whether the best action is the true one when the loop closes."""
    return runs["belief"][..., PRESENCE - 1, :].argmax(axis=-1) == np.arange(len(ACTIONS))


def _confusion(runs: Arrays) -> Array:
    """(true, inferred) shares of all frames."""
    return (runs["belief"].argmax(axis=-1)[..., None] == np.arange(len(ACTIONS))).mean(axis=(0, 1, 3))


def _settled(values: Array) -> Array:
    """From (..., actions, frames)."""
    return settled(values.reshape(*values.shape[:-2], -1))


def _count(right: Array) -> str:
    return f"{right.sum()} of {right.size}"


def _course(by: str, name: str, values: dict[str, Array]) -> pd.DataFrame:
    """Values of (networks, trials, actions, frames) for each label, as a table over the whole sequence."""
    joined = np.array([part.reshape(*part.shape[:2], -1) for part in values.values()])
    _, networks, trials, frames = joined.shape
    axes = {
        by: values,
        "Network": range(networks),
        "Trial": range(trials),
        "Frame": range(0, frames, THINNING),
    }
    return tidy(axes, {name: joined[..., ::THINNING]})


def _mark_actions(axes: Axes, frames: int, closed: bool = True) -> None:
    """Names the actions, and shades where the loop is closed."""
    for number, name in enumerate(NAMES):
        start = number * frames
        if closed:
            axes.axvspan(start + PRESENCE, start + frames, color=plots.GREY, alpha=0.1, linewidth=0)
        place = axes.get_xaxis_transform()
        axes.text(start + frames / 2, 0.99, name, transform=place, ha="center", va="top", fontsize=6.5)
    axes.set_ylim(0, 1.08 * axes.get_ylim()[1])
    axes.set_xticks(frames * np.arange(len(NAMES) + 1))


def _errors(losses: Array, runs: dict[int, Arrays]) -> Figure:
    plot, axes = plots.panels(2, 2, height=1.9)
    training = tidy({"Network": range(len(losses)), "Update": range(losses.shape[1])}, {LOSS: losses})
    plots.curves(axes[0], training, "Update", LOSS, title="Training")
    shown = (1, 2, 4)
    data = _course("Experiment", ERROR, {str(number): runs[number]["error"] for number in shown})
    for panel, number in zip(axes[1:], shown, strict=True):
        rows = data[data["Experiment"] == str(number)]
        plots.curves(panel, rows, "Frame", ERROR, title=f"Experiment {number}")
        _mark_actions(panel, runs[number]["error"].shape[-1], closed=number != 1)
    caption = (
        "Figs. 4.3, 4.12 and 4.14a. The LSTM's loss in training, and the squared distance between the code "
        "that it predicts or imagines and the code of what is shown. In the shaded parts the loop is closed."
    )
    return Figure("fig-4-12", caption, plot, pd.concat([training, data]))


def _beliefs(runs: dict[int, Arrays]) -> Figure:
    plot, axes = plots.panels(3, 2, height=2.0)
    shares = np.array([_confusion(part) for part in runs.values()])
    for panel, number, matrix in zip(axes, runs, shares, strict=True):
        key = "Share of frames" if number % 3 == 0 else ""
        short = [name.split()[-1] for name in NAMES]
        plots.heatmap(panel, matrix, short, short, key, f"Experiment {number}")
        for (row, column), share in np.ndenumerate(matrix):
            colour = plots.INK if share > 0.5 else "white"
            panel.text(column, row, f"{share:.0%}", ha="center", va="center", color=colour, fontsize=7)
    data = tidy({"Experiment": runs, "Shown": NAMES, "Inferred": NAMES}, {"Share of frames": shares})
    caption = "Figs. 4.13 to 4.17. The inferred action (columns) while each action (rows) is shown."
    return Figure("fig-4-13", caption, plot, data, main=True)


def _by_angle(values: Array) -> Array:
    """(networks, trials, ...) to (angles, networks, walkers, ...)."""
    return values.reshape(len(values), len(ANGLES), -1, *values.shape[2:]).swapaxes(0, 1)


def _turning(runs: Arrays) -> Figure:
    by = "Turned about each axis"
    data = _course(by, OD, {f"{angle}°": od for angle, od in zip(ANGLES, _by_angle(runs["od"]), strict=True)})
    plot, (panel,) = plots.panels()
    plots.curves(panel, data, "Frame", OD, by, band=False)
    _mark_actions(panel, runs["od"].shape[-1])
    plots.legend_above(plot)
    return Figure(
        "fig-4-15", "Fig. 4.15. Experiment 3: perspective taking, open and closed loop.", plot, data
    )


def _binding(runs: dict[int, Arrays]) -> Figure:
    labels = {number: f"{number}: {TABLE_4_6[number].encoding}" for number in (4, 5, 6)}
    data = _course("Experiment", FBE, {label: runs[number]["fbe"] for number, label in labels.items()})
    plot, axes = plots.panels(3, 2, height=2.15, height_ratios=(1.35, 1))
    for above, below, (number, label) in zip(axes[:3], axes[3:], labels.items(), strict=True):
        key = "Binding strength" if number == 6 else ""
        plots.heatmap(above, runs[number]["binding"].mean(axis=(0, 1)), POINTS, POINTS, key, label)
        plots.curves(below, data[data["Experiment"] == label], "Frame", FBE)
        plots.level(below, FBE_CRITERION)
        below.set_ylim(0, data[FBE].max())
        _mark_actions(below, runs[number]["fbe"].shape[-1])
    caption = (
        "Figs. 4.16 and 4.17. The mean binding at the end of experiments 4 to 6, and its error over time."
    )
    return Figure("fig-4-16", caption, plot, data)


def _table(runs: dict[int, Arrays]) -> Table:
    rows = [
        {
            "Experiment": number,
            "Encoding": setup.encoding,
            "Presence": "always" if setup.cut == "nothing" else f"{PRESENCE} frames",
            "Binding": setup.binding,
            "Perspective": setup.perspective,
            "Actions right": _count(_right(runs[number])),
            "Final FBE": spread(_settled(runs[number]["fbe"])) if setup.binding == "inferred" else "",
            "Final OD": spread(_settled(runs[number]["od"]), "°") if setup.perspective == "inferred" else "",
        }
        for number, setup in TABLE_4_6.items()
    ]
    return Table("table-4-6", "Table 4.6, with the outcome of each experiment.", pd.DataFrame(rows))


def _action_claims(losses: Array, runs: dict[int, Arrays]) -> list[Claim]:
    early, late = losses[:, :10].mean(axis=1), losses[:, -10:].mean(axis=1)
    always, imagined = (np.diag(_confusion(runs[number])) for number in (1, 2))
    error = runs[2]["error"][..., 1:, :]  # after each switch
    peak, calm = error[..., : PRESENCE // 2].max(axis=-1), error[..., PRESENCE // 2 : PRESENCE].mean(axis=-1)
    return [
        Claim(
            "The LSTM learns to predict the VAE's code (Fig. 4.3).",
            "a lower loss at the end than at the start, in every network",
            f"from {spread(early)} to {spread(late)}",
            (late < early).all(),
            source="paper",
        ),
        *(
            Claim(
                text,
                f"all three actions right at frame {PRESENCE}, in every trial",
                f"{_count(_right(runs[number]))}; right in {shares.mean():.0%} of all frames",
                _right(runs[number]).all(),
                source="paper",
            )
            for number, shares, text in (
                (1, always, "With everything given, the actions are inferred (Fig. 4.13)."),
                (2, imagined, f"They are inferred from their first {PRESENCE} frames alone (Fig. 4.14b)."),
            )
        ),
        Claim(
            "The prediction error peaks when the action switches (Fig. 4.14a).",
            "in the first 50 frames, at least twice as high as in the next 50",
            f"{spread(peak)} against {spread(calm)}",
            peak.mean() >= 2 * calm.mean(),
            source="paper",
        ),
        imagination_claim("the body of experiment 2", runs[2]),
    ]


def _adaptation_claims(runs: dict[int, Arrays]) -> list[Claim]:
    od = _by_angle(runs[3]["od"])
    steps = first_step(od.reshape(*od.shape[:3], -1) < TURNED_BACK)
    last = od[..., -1, -1]
    medians = np.median(steps, axis=(1, 2))
    fbe = {number: _settled(runs[number]["fbe"]) for number in (4, 5, 6)}
    right = {number: _right(part) for number, part in runs.items()}
    belief = {number: runs[number]["belief"][..., 0, :PRESENCE, 0].mean(axis=-1) for number in (2, 4)}
    joints = _settled(runs[4]["right"])
    return [
        Claim(
            "The perspective is found while the action is inferred and imagined (Fig. 4.15).",
            f"a mean final OD under {TURNED_BACK}°, and 90% of the actions right",
            f"{spread(_settled(od), '°')} ({spread(last, '°')} at the very end); {_count(right[3])}",
            _settled(od).mean() < TURNED_BACK and right[3].mean() >= 0.9,
            source="paper",
        ),
        Claim(
            "Larger rotations take longer, also while the action is inferred (Fig. 4.15).",
            f"the median steps to an OD under {TURNED_BACK}° rise with the angle",
            "; ".join(f"{angle}°: {duration(part)}" for angle, part in zip(ANGLES, steps, strict=True)),
            (medians[1:] >= medians[:-1]).all() and medians[-1] > medians[0],
            source="paper",
        ),
        Claim(
            "The action is harder to tell while the binding error is high (Fig. 4.16b).",
            f"less belief in the walk over its first {PRESENCE} frames in experiment 4 than in 2",
            f"{spread(belief[4], digits=2)} against {spread(belief[2], digits=2)}",
            exceeds(belief[2], belief[4]),
            source="paper",
        ),
        Claim(
            "The binding is found although the VAE has input for a quarter of the time (Fig. 4.16c).",
            "at least 95% of joints right at the end of experiment 4",
            f"{spread(100 * joints, '%', 0)}, at an FBE of {spread(fbe[4])}",
            joints.mean() >= 0.95,
            source="paper",
        ),
        *(
            claim
            for number, better in (
                (5, "Population codes beat raw values"),
                (6, "All submodalities beat posture alone"),
            )
            for claim in (
                Claim(
                    f"{better} at binding against imagination (Fig. 4.17).",
                    f"a lower final FBE in experiment 4 than in {number}",
                    f"{spread(fbe[4])} against {spread(fbe[number])}",
                    exceeds(fbe[number], fbe[4]),
                    source="paper",
                ),
                Claim(
                    f"{better} at inferring the action (Fig. 4.17).",
                    f"more actions right in experiment 4 than in {number}",
                    f"{_count(right[4])} against {_count(right[number])}",
                    exceeds(1 * right[4], 1 * right[number]),
                    source="paper",
                ),
            )
        ),
    ]
