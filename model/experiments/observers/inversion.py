"""The inversion effect

The test walkers are turned in the picture plane, from upright to upside down, and watched for a second.
Accuracy is the share of visible joints that are bound rightly in its last quarter. People see an inverted
point-light walker poorly. So should a model that starts from an upright expectation, and not one that
tries every orientation.
"""

from model.experiments import plots
from model.experiments.context import Context
from model.experiments.observers.curves import GRADIENT, SEARCH, compare, contrast, right_at
from model.experiments.outcomes import RIGHT
from model.experiments.results import Claim, Figure, Result, spread

ANGLE = "Rotation in the picture plane (°)"


def run(context: Context) -> Result:
    angles = context.size((0, 15, 30, 45, 60, 90, 135, 180), (0, 45, 180))
    data = compare(context, (SEARCH, GRADIENT), [({ANGLE: angle}, {"rotation_z": angle}) for angle in angles])

    plot, (axes,) = plots.panels()
    plots.curves(axes, data, ANGLE, RIGHT, "Observer")
    axes.set(xticks=range(0, 181, 45), ylim=(0, 103))

    inverted = right_at(data, SEARCH, {ANGLE: 180})
    claims = [
        Claim(
            "Like people, the gradient observer fails on an inverted walker.",
            "reliably more joints right upright than upside down",
            *contrast(right_at(data, GRADIENT, {ANGLE: 0}), right_at(data, GRADIENT, {ANGLE: 180})),
        ),
        Claim(
            "Our target: the search observer binds an inverted walker.",
            "at least 95% of joints right",
            spread(inverted, "%", 0),
            inverted.mean() >= 95,
        ),
    ]
    return Result(
        claims, [Figure("inversion", "Accuracy from upright to upside down.", plot, data, main=True)]
    )
