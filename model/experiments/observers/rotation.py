"""Lock time against the angle of rotation

The six test walkers are turned about the vertical axis, and watched for two seconds. An observer has locked
once every joint is right and the rotation is within 20°, and both stay so. People need longer the further a
figure is turned; the thesis (4.5) claims the same of its rule.

In this and the other curves, the search and the neural observer have the built-in model of all actions.
The gradient observer has the model of walking, on which it does best. The walker is put on the spot by its
named hips. No observer is given the binding or the view, unless the legend says so. A point is 18 trials.
"""

from scipy.stats import spearmanr

from model.experiments import plots, post_hoc
from model.experiments.context import Context
from model.experiments.observers.curves import GRADIENT, SEARCH, TOLD_BINDING, compare
from model.experiments.outcomes import LOCK, LOCKED
from model.experiments.results import Claim, Figure, Result

ANGLE = "Rotation about the vertical (°)"
SECONDS = 2


def run(context: Context) -> Result:
    angles = context.size((0, 15, 30, 45, 60, 90, 120, 150, 180), (0, 45, 90, 180))
    conditions = [({ANGLE: angle}, {"rotation_y": angle}) for angle in angles]
    data = compare(context, (SEARCH, GRADIENT, TOLD_BINDING), conditions, SECONDS)

    plot, axes = plots.panels(2, sharex=True)
    plots.curves(axes[0], data, ANGLE, LOCK, "Observer")
    plots.curves(axes[1], data, ANGLE, LOCKED, "Observer", band=False)
    axes[0].set(xticks=range(0, 181, 30), ylim=(0, None))
    plots.legend_above(plot)

    times = data.fillna({LOCK: SECONDS}).groupby(["Observer", ANGLE])[LOCK].median()
    rank = spearmanr(angles, times[TOLD_BINDING]).statistic
    claims = [
        Claim(
            "With the built-in model too, a larger rotation takes longer (4.5).",
            "told the binding, a rank correlation of angle and median lock time above 0.8",
            f"rank correlation {rank:.2f}",
            rank > 0.8,
            source="paper",
        ),
        Claim(
            "At every angle, the search is right within 0.25 s.",
            "at the median",
            f"at worst {times[SEARCH].max():.2f} s",
            times[SEARCH].max() <= 0.25,
            post_hoc=post_hoc.SEARCH,
        ),
    ]
    caption = "The lock time of the trials that lock, and their share, against the angle of rotation."
    return Result(claims, [Figure("rotation", caption, plot, data)])
