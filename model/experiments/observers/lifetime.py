"""Dots of limited lifetime

Each dot lives for a while, and is then dark for a third as long. The tracker bridges a short gap, so a dot of
short lifetime keeps what an observer has learned about it. After a long gap it is often taken for another
dot, and must be bound afresh. Accuracy counts the visible joints alone, in the last quarter of a second of
viewing.
"""

from model.experiments import plots, post_hoc
from model.experiments.context import Context
from model.experiments.observers.curves import GRADIENT, SEARCH, compare, contrast, right_at
from model.experiments.outcomes import RIGHT
from model.experiments.results import Claim, Figure, Result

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
            "The gradient observer binds dots of 800 ms better than dots of 25 ms.",
            "reliably more joints right",
            *contrast(*(right_at(data, GRADIENT, {LIFETIME: lifetime}) for lifetime in (800, 25))),
        ),
        Claim(
            "At 100 ms, the search gets 90% of joints.",
            "on average",
            f"{brief.mean():.0f}%",
            brief.mean() >= 90,
            post_hoc=post_hoc.SEARCH,
        ),
    ]
    return Result(claims, [Figure("lifetime", "Accuracy against the lifetime of the dots.", plot, data)])
