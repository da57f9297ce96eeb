"""4.4 Binding among distractors (Figs. 4.6 and 4.7, Table 4.4)

As the third binding experiment, with two more dots. The static ones stand near the hip and above the head;
the thesis gives no coordinates, so the places are ours. The moving ones are the walker's own right toe and
left wrist, which lie a few centimetres from the foot, the radius and the hand.

Last, the built-in model of walking, which has learned several people at the standard joints, meets the same
distractors on all six test walkers.
"""

import numpy as np
import pandas as pd

from model.arrays import Array
from model.experiments import plots
from model.experiments.context import Context
from model.experiments.outcomes import FBE
from model.experiments.record import first_step, record
from model.experiments.results import Claim, Figure, Result, Table, duration, exceeds, spread
from model.experiments.thesis.materials import POINTS
from model.experiments.thesis.protocol import FBE_CRITERION, bind, networks, settled, time_courses
from model.run import Trial
from model.settings.observer import ObserverSettings
from model.settings.stimulus import StimulusSettings

CONDITIONS = {
    "none": StimulusSettings(),
    "static": StimulusSettings(fixed_points=((25, 0, 0), (0, 80, 0))),
    "moving": StimulusSettings(extra_points=("rtoes", "lwrist")),
}
EXTRA_DOTS = {"static": ("by the hip", "overhead"), "moving": ("rtoes", "lwrist")}
THESIS_STEPS = np.array([400, 650, 900])  # Table 4.4
NEGLECTED = 0.5  # no joint holds a neglected dot more strongly


def run(context: Context) -> Result:
    runs = bind(context, networks(context, {}), {}, *CONDITIONS.values())
    steps = first_step(runs["fbe"] < FBE_CRITERION)
    data = time_courses("Distractors", list(CONDITIONS), {FBE: runs["fbe"]})

    plot, axes = plots.panels(3, height=2.3)
    claims = []
    for panel, (kind, dots), binding in zip(axes, EXTRA_DOTS.items(), runs["binding"][1:], strict=False):
        key = "Binding strength" if kind == "moving" else ""
        plots.heatmap(panel, binding.mean(axis=(0, 1)), POINTS, POINTS + dots, key, f"Two {kind} distractors")
        strongest = binding[..., len(POINTS) :].max(axis=-2)
        claims.append(
            Claim(
                f"No joint takes a {kind} distractor (4.4).",
                f"a distractor's strongest binding ends below {NEGLECTED}",
                spread(strongest, digits=2),
                strongest.mean() < NEGLECTED,
                source="paper",
            )
        )
    plots.curves(axes[2], data, "Step", FBE, "Distractors")
    plots.level(axes[2], FBE_CRITERION)
    axes[2].set(ylim=(0, None), box_aspect=0.9)
    caption = "Figs. 4.6 and 4.7. The mean final binding, with the distractors last, and its error over time."

    built_in = _built_in_steps(context)
    table = {
        "Distractors": list(CONDITIONS),
        "Thesis (steps)": THESIS_STEPS,
        "The thesis's networks": map(duration, steps),
        "Their final FBE": map(spread, settled(runs["fbe"])),
        "The built-in model": map(duration, built_in),
    }
    return Result(
        [
            *claims,
            *_order_claims(steps, runs["fbe"].shape[-1]),
            _target_claim("the networks of one walk", steps),
            _target_claim("the built-in model of walking", built_in),
        ],
        [Figure("fig-4-6-and-4-7", caption, plot, data)],
        [Table("table-4-4", "Table 4.4. Until FBE first falls below 3.", pd.DataFrame(table))],
    )


def _built_in_steps(context: Context) -> Array:
    """(conditions, walkers)"""
    walks = context.recordings.clips("test", "walk")
    trials = [Trial([walk], stimulus) for stimulus in CONDITIONS.values() for walk in walks]
    observer = ObserverSettings(kind="gradient", perspective="given")
    (fbe,) = context.map(record, [("walking", trials, observer, context.size(1000, 150))])["fbe"]
    return first_step(fbe < FBE_CRITERION).reshape(len(CONDITIONS), -1)


def _order_claims(steps: Array, limit: int) -> list[Claim]:
    none, static, moving = np.minimum(steps, limit)  # never counts as the whole run
    return [
        Claim(
            "Static distractors are easier than moving ones (Table 4.4).",
            "FBE below 3 after about 650 against 900 steps; reliably sooner, at least",
            f"{duration(steps[1])} against {duration(steps[2])}",
            exceeds(moving, static),
            source="paper",
        ),
        Claim(
            "Static distractors delay the binding (Table 4.4).",
            "about 650 against 400 steps; reliably later, at least",
            f"{duration(steps[1])} against {duration(steps[0])}",
            exceeds(static, none),
            source="paper",
        ),
    ]


def _target_claim(models: str, steps: Array) -> Claim:
    return Claim(
        f"With {models}, FBE falls below 3 in half the thesis's steps.",
        "in every trial; on average within 200, 325 and 450 steps (no, static and moving distractors)",
        "; ".join(map(duration, steps)),
        (steps.reshape(len(CONDITIONS), -1).mean(axis=1) <= THESIS_STEPS / 2).all(),
    )
