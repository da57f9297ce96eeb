"""Masks of static, moving and scrambled dots

An upright test walker is shown for a second among other dots. Static ones stand still, moving ones swing
on random paths, and scrambled ones each copy a joint's motion in a random place. For people, a mask that
moves like the walker is the hardest; the thesis (4.4) finds the same order with two dots.
"""

from model.experiments import plots, post_hoc
from model.experiments.context import Context
from model.experiments.observers.curves import GRADIENT, SEARCH, compare, contrast, right_at
from model.experiments.outcomes import LOCK, RIGHT
from model.experiments.results import Claim, Figure, Result

KINDS = ("static", "moving", "scrambled")
COUNT, KIND = "Mask dots", "Mask"
OBSERVERS = (SEARCH, GRADIENT)


def run(context: Context) -> Result:
    counts = context.size((0, 5, 10, 20, 30), (0, 30))
    conditions = [
        ({KIND: kind, COUNT: count}, {"distractor_kind": kind, "distractors": count})
        for count in counts
        for kind in KINDS
    ]
    data = compare(context, OBSERVERS, conditions)

    plot, axes = plots.panels(2, 2, height=1.9, sharex=True, sharey="row")
    for column, observer in enumerate(OBSERVERS):
        rows = data[data["Observer"] == observer]
        plots.curves(axes[column], rows, COUNT, RIGHT, KIND, f"The {observer} observer")
        plots.curves(axes[2 + column], rows, COUNT, LOCK, KIND)
    axes[0].set(xticks=counts, ylim=(0, 103))
    for panel in axes:
        panel.label_outer()

    crowded = {kind: {KIND: kind, COUNT: counts[-1]} for kind in KINDS}
    searched = [right_at(data, SEARCH, where) for where in crowded.values()]
    static, _, scrambled = (right_at(data, GRADIENT, where) for where in crowded.values())
    claims = [
        Claim(
            "30 scrambled dots hinder the gradient observer.",
            "reliably more joints right with no mask than among 30 scrambled dots",
            *contrast(right_at(data, GRADIENT, {KIND: "scrambled", COUNT: 0}), scrambled),
        ),
        Claim(
            "A static mask hinders it less than a scrambled walker.",
            "reliably more joints right among 30 static dots",
            *contrast(static, scrambled),
        ),
        Claim(
            "Among 30 dots of each kind, the search gets 90% of joints.",
            "on average, among static, moving and scrambled ones",
            ", ".join(f"{right.mean():.0f}%" for right in searched),
            all(right.mean() >= 90 for right in searched),
            post_hoc=post_hoc.SEARCH,
        ),
    ]
    caption = "Accuracy, and the lock time of the trials that lock, against the number and kind of mask dots."
    return Result(claims, [Figure("masks", caption, plot, data)])
