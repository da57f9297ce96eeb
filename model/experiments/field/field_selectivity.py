"""Neural field: selectivity for the order of frames

The same snapshots are played forward, reversed, and shuffled in pieces of 55 ms. The response is the mean
of the summed motion-pattern neurons. Snapshot neurons learn one stride of a training walker, and respond
to the flat, unnamed dots of the six test walkers from several sides. The poster's model of this has
neither noise nor a rival view, so the main comparison has neither. A second one has both. The kernel
was chosen so that the idealised input is selective, so that result is no test.
"""

import numpy as np
import pandas as pd

from model.arrays import Array
from model.experiments import plots, post_hoc
from model.experiments.context import Context
from model.experiments.field.protocol import TRAINING_WALK, from_dots, idealised, pattern_neurons
from model.experiments.results import Claim, Figure, Result, every, tidy
from model.field.field import STEP
from model.field.idealised import SHUFFLED_FRAMES
from model.field.lattice import Lattice
from model.motion.motion import Motion
from model.settings.field import FieldSettings

ORDERS = ("forward", "reversed", "shuffled")
CONDITIONS = {"One view, no noise": FieldSettings(noise=0, bias=1), "Two views, noise": FieldSettings()}
FACTOR = 5


def responses(settings: FieldSettings, forward: Array, seed: int = 0) -> Array:
    """(orders,) to one pass through the input."""
    seconds = len(forward) * STEP
    pieces = np.array_split(forward, round(seconds / settings.cycle * SHUFFLED_FRAMES))
    order = np.random.default_rng(seed).permutation(len(pieces))
    shuffled = np.concatenate([pieces[index] for index in order])
    z = pattern_neurons([(settings, [forward, forward[::-1], shuffled], seconds)], seed)
    return z.sum(axis=-1).mean(axis=0)  # from (samples, orders, views)


def to_idealised(views: int) -> dict[str, Array]:
    """(conditions, 1, orders)"""
    z = []
    for settings in CONDITIONS.values():
        z.append([responses(settings, idealised(settings, Lattice(views), cycles=10))])
    return {"z": np.array(z)}


def to_dots(training_walk: Motion, clip: Motion, azimuths: list[float], seed: int) -> dict[str, Array]:
    """(conditions, azimuths, orders)"""
    z = []
    for settings in CONDITIONS.values():
        inputs = [from_dots(settings, training_walk, clip, azimuth) for azimuth in azimuths]
        z.append([responses(settings, rates, seed) for rates in inputs])
    return {"z": np.array(z)}


def run(context: Context) -> Result:
    training_walk = context.recordings.trial(TRAINING_WALK)
    walkers = context.recordings.clips("test", "walk")
    azimuths = context.size([-75.0, -45.0, -15.0, 0.0, 30.0, 45.0, 60.0], [45.0])
    flat, ring = context.map(to_idealised, [(24,), (1,)])["z"]
    dots = context.map(to_dots, [(training_walk, clip, azimuths, seed) for seed, clip in enumerate(walkers)])[
        "z"
    ]
    inputs = {"idealised, 1D": ring, "idealised, 2D": flat, "dots": np.concatenate(dots, axis=1)}

    tables = []
    for name, z in inputs.items():  # (conditions, trials, orders)
        labels = {"Condition": CONDITIONS, "Trial": range(z.shape[1]), "Order": ORDERS}
        tables.append(tidy(labels, {"Response": z}).assign(Input=name))
    data = pd.concat(tables).reset_index(drop=True)
    figure, axes = plots.panels(2, sharey=True)
    for panel, (condition, rows) in zip(axes, data.groupby("Condition", sort=False), strict=True):
        plots.points(panel, rows, "Input", "Response", "Order", str(condition))

    expected = f"reversed and shuffled play give at most {1 / FACTOR:.0%} of the forward response"
    shares = {name: z[..., 1:].max(axis=-1) / z[..., 0] for name, z in inputs.items()}  # (conditions, trials)
    one_view, two_views = shares.pop("dots") <= 1 / FACTOR
    claims = [
        Claim(
            "Frames out of order give very little activity (poster, basic model).",
            expected,
            " and ".join(f"{share[0, 0]:.0%} ({name})" for name, share in shares.items()),
            all(share[0, 0] <= 1 / FACTOR for share in shares.values()),
            source="paper",
            fitted=True,
        ),
        *(
            Claim(claim, f"{expected}, in every trial", *every(met), post_hoc=post_hoc.SNAPSHOTS)
            for claim, met in (
                (f"From dots, forward play is {FACTOR} times as strong as any other order.", one_view),
                ("So it is with noise and the rival view.", two_views),
            )
        ),
    ]
    caption = "The response to each order. A dot is one test walker from one side."
    return Result(claims, [Figure("field-selectivity", caption, figure, data)])
