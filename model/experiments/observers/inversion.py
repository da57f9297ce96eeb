"""The inversion effect

The test walkers are turned in the picture plane, from upright to upside down, and watched for a second.
Accuracy is the share of visible joints that are bound rightly in its last quarter. People see an inverted
point-light walker poorly. So should a model that starts from an upright expectation, and not one that
tries every orientation. The neural observer's expectation is the setting "Expect upright".
"""

from itertools import pairwise

from model.experiments import plots, post_hoc
from model.experiments.context import Context
from model.experiments.observers.curves import EXPECTING, GRADIENT, SEARCH, compare, contrast, right_at
from model.experiments.outcomes import RIGHT
from model.experiments.results import Claim, Figure, Result, spread

ANGLE = "Rotation in the picture plane (°)"


def run(context: Context) -> Result:
    angles = context.size((0, 30, 60, 90, 135, 180), (0, 180))
    conditions = [({ANGLE: angle}, {"rotation_z": angle}) for angle in angles]
    data = compare(context, (SEARCH, GRADIENT, *EXPECTING), conditions)

    plot, (axes,) = plots.panels()
    plots.curves(axes, data, ANGLE, RIGHT, "Observer")
    axes.set(xticks=range(0, 181, 45), ylim=(0, 103))
    plots.legend_above(plot)

    inverted = right_at(data, SEARCH, {ANGLE: 180})
    graded = [right_at(data, name, {ANGLE: 180}) for name in EXPECTING]
    claims = [
        Claim(
            "Like people, the gradient observer fails on an inverted walker.",
            "reliably more joints right upright than upside down",
            *contrast(right_at(data, GRADIENT, {ANGLE: 0}), right_at(data, GRADIENT, {ANGLE: 180})),
            source="people",
        ),
        Claim(
            "The search observer binds an inverted walker.",
            "at least 95% of joints right",
            spread(inverted, "%", 0),
            inverted.mean() >= 95,
            post_hoc=post_hoc.SEARCH,
        ),
        Claim(
            "The neural observer's inversion effect grows with its expectation.",
            "fewer joints right at each stronger expectation",
            "; ".join(spread(each, "%", 0) for each in graded),
            all(weaker.mean() > stronger.mean() for weaker, stronger in pairwise(graded)),
            post_hoc=post_hoc.NEURAL,
        ),
    ]
    return Result(
        claims, [Figure("inversion", "Accuracy from upright to upside down.", plot, data, main=True)]
    )
