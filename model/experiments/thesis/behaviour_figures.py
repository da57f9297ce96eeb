"""The figures and the table of section 4.6. `runs` holds each experiment of Table 4.6 under its number."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from model.arrays import Array
from model.experiments import plots
from model.experiments.context import Arrays
from model.experiments.outcomes import FBE, OD
from model.experiments.results import Figure, Table, count, spread, tidy
from model.experiments.thesis.behaviour_runs import ANGLES, TABLE_4_6, actions_right, by_angle, final, joined
from model.experiments.thesis.materials import POINTS
from model.experiments.thesis.protocol import FBE_CRITERION, THINNING
from model.experiments.thesis.sequence import ACTIONS, NAMES, PRESENCE

ERROR, LOSS = "Prediction error of Z", "Training loss"


def error_figure(losses: Array, runs: dict[int, Arrays]) -> Figure:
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


def belief_figure(runs: dict[int, Arrays]) -> Figure:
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
    return Figure("fig-4-13", caption, plot, data)


def turning_figure(runs: Arrays) -> Figure:
    by = "Turned about each axis"
    data = _course(by, OD, {f"{angle}°": od for angle, od in zip(ANGLES, by_angle(runs["od"]), strict=True)})
    plot, (panel,) = plots.panels()
    plots.curves(panel, data, "Frame", OD, by, band=False)
    _mark_actions(panel, runs["od"].shape[-1])
    plots.legend_above(plot)
    return Figure(
        "fig-4-15", "Fig. 4.15. Experiment 3: perspective taking, open and closed loop.", plot, data
    )


def binding_figure(runs: dict[int, Arrays]) -> Figure:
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


def outcome_table(runs: dict[int, Arrays]) -> Table:
    rows = [
        {
            "Experiment": number,
            "Encoding": setup.encoding,
            "Presence": "always" if setup.cut == "nothing" else f"{PRESENCE} frames",
            "Binding": setup.binding,
            "Perspective": setup.perspective,
            "Actions right": count(actions_right(runs[number])),
            "Final FBE": spread(final(runs[number]["fbe"])) if setup.binding == "inferred" else "",
            "Final OD": spread(final(runs[number]["od"]), "°") if setup.perspective == "inferred" else "",
        }
        for number, setup in TABLE_4_6.items()
    ]
    return Table("table-4-6", "Table 4.6, with the outcome of each experiment.", pd.DataFrame(rows))


def _confusion(runs: Arrays) -> Array:
    """(true, inferred) shares of all frames."""
    return (runs["belief"].argmax(axis=-1)[..., None] == np.arange(len(ACTIONS))).mean(axis=(0, 1, 3))


def _course(by: str, name: str, values: dict[str, Array]) -> pd.DataFrame:
    """Values of (networks, trials, actions, frames) for each label, as a table over the whole sequence."""
    whole = joined(np.array(list(values.values())))
    _, networks, trials, frames = whole.shape
    axes = {
        by: values,
        "Network": range(networks),
        "Trial": range(trials),
        "Frame": range(0, frames, THINNING),
    }
    return tidy(axes, {name: whole[..., ::THINNING]})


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
