"""A sweep's figure: the grid's first setting runs along x, and its second makes the lines."""

from pathlib import PurePath
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from model.experiments import outcomes, plots
from model.experiments.results import spread
from model.experiments.sweep.plan import FILES, Plan, sweepable
from model.settings.base import Declaration

MEASURES = {
    "right": outcomes.RIGHT,
    "fbe": outcomes.FBE,
    "od": outcomes.OD,
    "td": outcomes.TD,
    "confidence": outcomes.CONFIDENCE,
    "lock": outcomes.LOCK,
    "locked": outcomes.LOCKED,
}
MOST_COLUMNS = 3


def draw(plan: Plan, table: pd.DataFrame) -> Figure:
    declared = [sweepable()[path] for path in plan.grid]
    data = table.rename(columns={one.path: _label(one) for one in declared[:2]})
    x, by = _label(declared[0]), _label(declared[1]) if declared[1:] else None
    numeric = declared[0].kind in (int, float)
    measures = [MEASURES[name] for name in dict.fromkeys(plan.sweep.draw)]
    columns = min(len(measures), MOST_COLUMNS) if len(measures) != 4 else 2
    plot, axes = plots.panels(columns, -(-len(measures) // columns), height=2.6)
    for unused in axes[len(measures) :]:
        unused.remove()
    for panel, measure in zip(axes, measures, strict=False):
        if numeric:
            plots.curves(panel, data, x, measure, by, band=measure != outcomes.LOCKED)
        else:
            plots.points(panel, data, x, measure, by)
        if numeric and declared[0].log and data[x].min() > 0:
            plots.logarithmic(panel, data[x].unique()[:: 1 + data[x].nunique() // 8])
        if data[measure].isna().all():
            panel.set_title("No trial has a value", color=plots.GREY, fontweight="normal")
        panel.set(ylim=(-3, 103) if measure.endswith("(%)") else (0, None))
    plots.legend_above(plot)
    return plot


def summary(plan: Plan, table: pd.DataFrame) -> pd.DataFrame:
    """What the figure shows, as text."""
    measures = [MEASURES[name] for name in dict.fromkeys(plan.sweep.draw)]
    groups = table.groupby(list(plan.grid)[:2], sort=False)[measures]
    return groups.agg(
        lambda values: spread(values.dropna(), digits=2) if values.count() else ""
    ).reset_index()


def caption(plan: Plan) -> str:
    networks = ", each with a network of its own" if plan.sweep.train_on else ""
    pooled = "".join(f", and over {path}" for path in list(plan.grid)[2:])
    return f"Mean ± standard deviation over {plan.sweep.seeds} seeds{networks}{pooled}."


def shown(plan: Plan, path: str, value: Any) -> Any:
    """A value of the grid as the table holds it: a file by its name, if that tells it from the others."""
    if path in FILES and len({PurePath(name).name for name in plan.grid[path]}) == len(set(plan.grid[path])):
        return PurePath(value).name
    return " ".join(map(str, value)) or "none" if isinstance(value, list) else value


def _label(declaration: Declaration) -> str:
    """From the path, since a control's label may be as short as "x"."""
    words = declaration.path.removesuffix(".kind").removeprefix("stimulus.").removeprefix("observer.")
    words = words.replace(".", ": ").replace("_", " ").capitalize()
    return f"{words} ({declaration.unit})" if declaration.unit else words
