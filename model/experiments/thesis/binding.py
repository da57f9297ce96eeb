"""4.3 Feature binding (Figs. 4.4 and 4.5)

The gradient observer is told the perspective, and must find which dot is which of the thesis's 15 points.
Every network watches the thesis's two test walkers, 05_01 and 12_01. The three experiments have the loss
weights of Table 4.3: raw values; population codes of posture alone; and population codes of posture,
direction and magnitude. Raw values give far smaller gradients, so they get a binding rate of their own, the
best of those tried on other training people. Our posture grid has 8 levels of 4 × 4 cells, not 4 levels;
the experiment as-printed shows what that changes. Final values are means over the last quarter.

A trial is 1000 steps, so the walk starts again. Here and in sections 4.4 to 4.7 each dot keeps its identity
across such a cut, as the thesis's input features do.
"""

import numpy as np

from model.experiments import plots
from model.experiments.context import Context
from model.experiments.outcomes import FBE
from model.experiments.results import Claim, Figure, Result, every, exceeds
from model.experiments.thesis.materials import POINTS
from model.experiments.thesis.protocol import (
    FBE_CRITERION,
    RAW,
    Changes,
    bind,
    filmstrip,
    networks,
    settled,
    time_courses,
)

EXPERIMENTS: dict[str, tuple[Changes, Changes]] = {  # Table 4.3; the third's weights are the defaults
    "1: raw values": (RAW, {"posture_weight": 5, "direction_weight": 1, "binding_rate": 0.3}),
    "2: posture codes": ({}, {"posture_weight": 6, "direction_weight": 0, "magnitude_weight": 0}),
    "3: all codes": ({}, {}),
}


def run(context: Context) -> Result:
    runs = [bind(context, networks(context, code), rule) for code, rule in EXPERIMENTS.values()]
    fbe, right, binding = (
        np.concatenate([run[name] for run in runs]) for name in ("fbe", "right", "binding")
    )
    data = time_courses("Experiment", list(EXPERIMENTS), {FBE: fbe})

    plot, axes = plots.panels(3, 2, height=2.15, height_ratios=(1.35, 1))
    for column, label in enumerate(EXPERIMENTS):
        key = "Binding strength" if column == 2 else ""
        plots.heatmap(axes[column], binding[column].mean(axis=(0, 1)), POINTS, POINTS, key, label)
        plots.curves(axes[3 + column], data[data["Experiment"] == label], "Step", FBE)
        plots.level(axes[3 + column], FBE_CRITERION)
        axes[3 + column].set_ylim(0, len(POINTS) + 0.5)
    figures = [
        Figure(
            "fig-4-4",
            "Fig. 4.4. The mean final binding of joints (rows) to dots, and its error over time.",
            plot,
            data,
            main=True,
        ),
        filmstrip(
            "fig-4-5",
            "Fig. 4.5. The first network binds walker 05_01: each joint at the weighted mean of its dots.",
            runs[-1]["body"][0, 0, 0],
            azimuth=60,
        ),
    ]

    raw, posture, whole = last = settled(fbe)
    step = min(400, right.shape[-1] - 1)
    claims = [
        Claim(
            "The binding error falls with every kind of code (Fig. 4.4).",
            "lower at the end than at the start, in every trial",
            *every(last < fbe[..., 0]),
            source="paper",
        ),
        Claim(
            "Population codes bind better than raw values (Fig. 4.4).",
            "a reliably lower final FBE in experiments 2 and 3 than in 1",
            f"FBE {posture.mean():.1f} and {whole.mean():.1f} against {raw.mean():.1f}",
            exceeds(raw, posture) and exceeds(raw, whole),
            source="paper",
        ),
        Claim(
            "All submodalities bind better than posture alone (Fig. 4.4).",
            "a reliably lower final FBE in experiment 3 than in 2",
            f"FBE {whole.mean():.1f} against {posture.mean():.1f}",
            exceeds(posture, whole),
            source="paper",
        ),
        Claim(
            "With all codes, the binding stays (Fig. 4.4).",
            f"FBE below {FBE_CRITERION} at the very last step, in every trial",
            *every(fbe[-1, ..., -1] < FBE_CRITERION, f"last FBE under {FBE_CRITERION}"),
            source="paper",
        ),
        Claim(
            "With all codes, each dot has its joint by step 400 (Fig. 4.5).",
            f"all joints right at step {step}, in every trial",
            *every(right[-1, ..., step] == 1),
            source="paper",
        ),
    ]
    return Result(claims, figures)
