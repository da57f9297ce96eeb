"""4.5 The built-in walking model on six new walkers

The other experiments learn one walk, as the thesis does. This one takes the built-in model of all
training walks, with the standard joints, and shows it the six test walkers: with the perspective given,
with the binding given and the perturbation of Fig. 4.11, and with nothing given and a turn by 45° about
x, y or z after 300 steps.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from model.arrays import Array
from model.experiments.context import Context
from model.experiments.record import first_step, record, series
from model.experiments.results import Claim, Result, Table, every
from model.experiments.thesis.protocol import FBE_CRITERION, FIG_4_11, OD_CRITERION, TD_CRITERION, viewed
from model.gestalt.files import load_model
from model.motion.motion import Motion
from model.run import Run, Trial
from model.settings.observer import ObserverSettings

MODEL = "walking"
SOON = 200  # steps


def run(context: Context) -> Result:
    walks = context.recordings.clips("test", "walk")
    binding, turning = (
        ObserverSettings.parse({"kind": "gradient", told: "given"}) for told in ("perspective", "binding")
    )
    bound, turned = context.each(
        record,
        [
            (MODEL, [Trial([walk]) for walk in walks], binding, context.size(1000, SOON)),
            (MODEL, [Trial([walk], FIG_4_11) for walk in walks], turning, SOON),
        ],
    )
    (thrown,) = context.each(_sudden_turns, [(walks, context.size(300, 60))])
    crossing = first_step(bound["fbe"] < FBE_CRITERION)
    fbe, od, td = bound["fbe"][:, -1], turned["od"][:, -1], turned["td"][:, -1]
    binds = (crossing < SOON) & (fbe < FBE_CRITERION) & (bound["right"][:, -1] == 1)
    undoes = (od < OD_CRITERION) & (td < TD_CRITERION)
    recovers = (thrown["od"][:, -1] < OD_CRITERION) & (thrown["right"][:, -1] == 1)
    table = {
        "Walker": [walk.name for walk in walks],
        "Steps to FBE < 3": crossing,
        "Final FBE": fbe.round(1),
        "Fig. 4.11: OD (°)": od.round(1),
        "Fig. 4.11: TD (cm)": td.round(1),
        "Turns by 45° undone": recovers.reshape(3, -1).sum(axis=0),
    }
    claims = [
        Claim(
            f"The walking model binds five of six new walkers within {SOON} steps.",
            f"all joints right, with FBE below {FBE_CRITERION} within {SOON} steps and at the end",
            f"{binds.sum()} of {len(walks)}, within {crossing.max():.0f} steps",
            binds.sum() >= 5,
        ),
        Claim(
            f"It undoes the view of Fig. 4.11 in {SOON} steps.",
            f"to within {OD_CRITERION}° and {TD_CRITERION} cm in {SOON} steps, for every walker",
            *every(undoes, of="walkers"),
        ),
        Claim(
            "It recovers from nine of ten sudden turns by 45°.",
            f"all joints right and within {OD_CRITERION}° again, on the spot",
            f"{recovers.sum()} of {recovers.size}",
            recovers.mean() >= 0.9,
        ),
    ]
    return Result(claims, tables=[Table("walking-model", "Each test walker.", pd.DataFrame(table))])


def _sudden_turns(walks: Sequence[Motion], steps: int) -> dict[str, Array]:
    """That many steps upright, then as many turned about each axis."""
    run = Run(load_model(MODEL), [Trial([walk]) for walk in walks] * 3, ObserverSettings(kind="gradient"))
    series(run.steps(steps))
    for stimulus, degrees in zip(run.stimuli, np.repeat(45 * np.eye(3), len(walks), axis=0), strict=True):
        stimulus.settings = viewed(degrees.tolist())
    return series(run.steps(steps))
