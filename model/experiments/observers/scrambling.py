"""Scrambling in space and in time

Spatial scrambling moves each joint's path some of the way to a random place, which keeps the local motion
and destroys the form. Phase scrambling delays each joint by a random time, which keeps the mean form and
destroys the coordination.
"""

import pandas as pd

from model.experiments import plots, post_hoc
from model.experiments.context import Context
from model.experiments.observers import curves
from model.experiments.observers.curves import GRADIENT, SEARCH
from model.experiments.observers.trials import Changes
from model.experiments.outcomes import CONFIDENCE, RIGHT
from model.experiments.results import Claim, Figure, Result, every

PLACES, PHASES = "Way to a random place (%)", "Longest delay (s)"


def run(context: Context) -> Result:
    shares = context.size((0, 10, 20, 35, 50, 100), (0, 100))
    delays = context.size((0, 0.1, 0.25, 0.5, 1), (0, 1))
    conditions: list[tuple[Changes, Changes]]
    conditions = [({PLACES: share}, {"spatial_scramble": share / 100}) for share in shares]
    conditions += [({PHASES: delay}, {"phase_scramble": delay}) for delay in delays]
    data = curves.compare(context, (SEARCH, GRADIENT), conditions)

    plot, axes = plots.panels(2, 2, height=1.9, sharex="col", sharey="row", height_ratios=(1.4, 1))
    for column, (amount, title) in enumerate(((PLACES, "Spatial scrambling"), (PHASES, "Phase scrambling"))):
        plots.curves(axes[column], data, amount, RIGHT, "Observer", title)
        plots.curves(axes[2 + column], data, amount, CONFIDENCE, "Observer")
    axes[0].set_ylim(0, 103)
    axes[2].set_ylim(-0.03, 1.03)
    for panel in axes:
        panel.label_outer()
    plots.legend_above(plot)

    def scrambled(observer: str, amount: str) -> pd.Series:
        return curves.right_at(data, observer, {amount: data[amount].max()})

    confidence = data.loc[(data["Observer"] == SEARCH) & (data[PLACES] == 100), CONFIDENCE]
    claims = [
        Claim(
            f"Scrambled places hinder the {observer} observer more than scrambled phases.",
            "reliably more joints right with delays of up to 1 s than in random places",
            *curves.contrast(scrambled(observer, PHASES), scrambled(observer, PLACES)),
            post_hoc=post_hoc.SEARCH if observer == SEARCH else "",
        )
        for observer in (SEARCH, GRADIENT)
    ]
    claims.append(
        Claim(
            "In scrambled places, the search sees no body.",
            "in every trial",
            *every(confidence < 0.1, "confidence under 0.1"),
            post_hoc=post_hoc.SEARCH,
        )
    )
    caption = "Accuracy, and each observer's confidence, against the amount of scrambling."
    return Result(claims, [Figure("scrambling", caption, plot, data)])
