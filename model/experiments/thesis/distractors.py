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
from model.experiments.results import Claim, Figure, Result, Table, alike, duration, every, spread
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
        strongest = binding[..., len(POINTS) :].max(axis=(-2, -1))
        claims.append(
            Claim(
                f"No joint takes a {kind} distractor (4.4).",
                f"a distractor's strongest binding ends below {NEGLECTED}, in every trial",
                *every(strongest < NEGLECTED, f"weights under {NEGLECTED}"),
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
            *_duration_claims(steps, runs["fbe"].shape[-1]),
            _target_claim("one walk learned", steps),
            _target_claim("the built-in model", built_in),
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


def _duration_claims(steps: Array, limit: int) -> list[Claim]:
    means = np.minimum(steps, limit).mean(axis=(1, 2))  # never counts as the whole run
    delays, published = (np.diff(each) / each[:-1] for each in (means, THESIS_STEPS))
    return [
        Claim(
            "Without distractors, binding takes about 400 steps (Table 4.4).",
            f"FBE below {FBE_CRITERION} after half to twice as many",
            duration(steps[0]),
            alike(means[0], THESIS_STEPS[0]),
            source="paper",
        ),
        *(
            Claim(
                f"{which} delay it by {theirs:.0%}{beyond} (Table 4.4).",
                "half to twice that delay",
                f"by {ours:.0%}",
                alike(ours, theirs),
                source="paper",
            )
            for which, beyond, ours, theirs in zip(
                ("Static distractors", "Moving ones"), ("", " more"), delays, published, strict=True
            )
        ),
    ]


def _target_claim(models: str, steps: Array) -> Claim:
    return Claim(
        f"With {models}, binding takes at most half the thesis's steps.",
        f"FBE below {FBE_CRITERION} within 200, 325 and 450 steps (no, static and moving distractors), "
        "in every trial",
        *every(steps.T <= THESIS_STEPS / 2),
    )
