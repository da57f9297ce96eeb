"""Dots of limited lifetime

Each dot lives for a while, is dark for a third as long, and returns as a new dot, so that what an
observer has learned about it is lost. People see such walkers even at lifetimes of a few frames. Accuracy
counts the visible joints alone, in the last quarter of a second of viewing.
"""

from model.experiments import plots
from model.experiments.context import Context
from model.experiments.observers.curves import GRADIENT, SEARCH, compare, contrast, right_at
from model.experiments.outcomes import RIGHT
from model.experiments.results import Claim, Figure, Result, spread

LIFETIME = "Lifetime (ms)"


def run(context: Context) -> Result:
    lifetimes = context.size((25, 50, 100, 200, 400, 800), (25, 100, 800))
    conditions = [({LIFETIME: lifetime}, {"lifetime": lifetime / 1000}) for lifetime in lifetimes]
    data = compare(context, (SEARCH, GRADIENT), conditions)

    plot, (axes,) = plots.panels()
    plots.curves(axes, data, LIFETIME, RIGHT, "Observer")
    plots.logarithmic(axes, lifetimes)
    axes.set_ylim(0, 103)

    brief = right_at(data, SEARCH, {LIFETIME: 100})
    claims = [
        Claim(
            "The gradient observer needs dots that last.",
            "reliably more joints right at 800 ms than at 25 ms",
            *contrast(*(right_at(data, GRADIENT, {LIFETIME: lifetime}) for lifetime in (800, 25))),
        ),
        Claim(
            "The search observer binds dots that vanish and return.",
            "at least 90% of joints right at 100 ms",
            spread(brief, "%", 0),
            brief.mean() >= 90,
        ),
    ]
    return Result(claims, [Figure("lifetime", "Accuracy against the lifetime of the dots.", plot, data)])
