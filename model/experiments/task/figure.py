"""A task's figure: each observer's accuracy and fitted curve, beside its d′."""

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from model.experiments import plots
from model.experiments.report import plot_files, table_file
from model.experiments.task.folder import ACCURACY, CURVES
from model.experiments.task.results import TaskResult
from model.tasks.psychometrics import CHANCE, CRITERION, warped

MODELS = ("neural", "search", "gradient")  # keep their colours from figure to figure
DODGE = 0.012  # of the axis, between two observers' marks


def result_files(result: TaskResult) -> dict[str, bytes]:
    files = {ACCURACY: table_file(result.accuracy), f"{CURVES}.csv": table_file(result.fits)}
    with matplotlib.rc_context(plots.STYLE | {"svg.fonttype": "none", "svg.hashsalt": CURVES}):
        return files | plot_files(draw(result), CURVES, ("png", "pdf", "svg"))


def draw(result: TaskResult) -> Figure:
    observers = list(result.accuracy["observer"].unique())
    figure, (left, right) = plots.panels(2, height=2.8 + 0.16 * len(observers), width_ratios=(3, 2))
    draw_accuracy(left, result)
    scale = result.task.scale
    for observer in observers:
        own = result.accuracy[result.accuracy["observer"] == observer]
        right.plot(warped(scale, own["level"]), own["d_prime"], **_style(observer, observers))
    plots.level(right, 0)
    _name_levels(right, result)
    right.set(ylabel="Sensitivity d′")
    left.set_title(result.task.question.text)
    figure.legend(loc="outside lower center", title="Bars and brackets are 95% intervals", alignment="left")
    return figure


def draw_accuracy(axes: Axes, result: TaskResult) -> None:
    scale, observers = result.task.scale, list(result.accuracy["observer"].unique())
    span = np.ptp(warped(scale, result.accuracy["level"]))
    for number, observer in enumerate(observers):
        own = result.accuracy[result.accuracy["observer"] == observer]
        style, label = _style(observer, observers), plots.JOINER * observer.startswith("_") + observer
        if curve := result.curves.get(observer):
            levels = curve.axis.level(np.linspace(0, 1, 100))
            axes.plot(warped(scale, levels), 100 * curve(levels), color=style["color"])
            label += f": {curve.summary}"
        label += f", {own['trials'].sum()} trials"
        places = warped(scale, own["level"]) + (number - (len(observers) - 1) / 2) * DODGE * span
        bars = 100 * np.abs(own[["low", "high"]].to_numpy().T - own["accuracy"].to_numpy())
        axes.errorbar(places, 100 * own["accuracy"], bars, linestyle="", elinewidth=0.7, label=label, **style)
    for value in (CHANCE, CRITERION):
        plots.level(axes, 100 * value)
    _name_levels(axes, result)
    lowest = min(0.35, result.accuracy["low"].min())
    axes.set(ylabel="Correct (%)", ylim=(100 * lowest - 3, 103))


def _style(observer: str, observers: list[str]) -> dict:
    people = [name for name in observers if name not in MODELS]
    number = [*MODELS, *people].index(observer)
    return {
        "color": plots.COLOURS[number % len(plots.COLOURS)],
        "marker": plots.MARKERS[number % len(plots.MARKERS)],
    }


def _name_levels(axes: Axes, result: TaskResult) -> None:
    scale, levels = result.task.scale, np.unique(result.accuracy["level"])
    levels = levels[:: 1 + len(levels) // 9]
    axes.set_xticks(warped(scale, levels), [f"{level:g}" for level in levels])
    axes.set_xlabel(scale.label)
