"""Pattern network: learning a walk, following a new person, and replay

Each network watches one stride of a different training walk, in a loop, with the binding given. After
15 s its learning is turned off. It then watches the six test walkers as recorded, and last runs without
input. A change of winner is in order if it goes to the very next pattern of the learned cycle.
"""

from copy import deepcopy

import numpy as np
import pandas as pd

from model.arrays import Array
from model.experiments import plots
from model.experiments.context import Context
from model.experiments.patterns.protocol import (
    places,
    share_in_order,
    shown,
    trained_follower,
    training_walks,
    watch,
)
from model.experiments.results import Claim, Figure, Result, Table, every, spread, tidy
from model.motion.cycle import cycle_of
from model.motion.joints import JOINTS
from model.motion.motion import Motion
from model.patterns.follower import PatternFollower
from model.patterns.network import STEP
from model.settings.patterns import PatternSettings

THRESHOLDS = (0.7, 0.8, 0.9)
REPLAY = 30.0  # s
SHOWN_SECONDS = 4.0
IN_ORDER = 0.8


def growth(clip: Motion, seconds: int, seed: int) -> dict[str, Array]:
    """(thresholds, seconds + 1): the number of patterns."""
    frames = shown(cycle_of(clip))
    counts = np.zeros((len(THRESHOLDS), seconds + 1))
    for row, threshold in zip(counts, THRESHOLDS, strict=True):
        follower = PatternFollower(len(JOINTS), PatternSettings(threshold=threshold), seed)
        start = 0
        for second in range(1, seconds + 1):
            watch(follower, frames[start:] + frames[:start], 1.0)
            start = (start + round(1 / float(frames[-1][0].seconds))) % len(frames)
            row[second] = len(follower.network.patterns)
    return {"patterns": counts}


def order(clip: Motion, test_walks: list[Motion], seed: int) -> dict[str, Array]:
    follower = trained_follower(clip, seed, learning=False)
    cycle = cycle_of(clip)
    stride = len(cycle) / cycle.rate  # s
    patterns = len(follower.network.patterns)
    followed = []
    for test_walk in test_walks:
        viewer = deepcopy(follower)
        followed.append(places(viewer, watch(viewer, shown(test_walk))))
    follower.network.settings = PatternSettings(input=False)
    replayed = places(follower, watch(follower, shown(clip), REPLAY))
    return {
        "patterns": np.array(patterns),
        "followed": np.array([share_in_order(winners, patterns) for winners in followed]),
        "replayed": np.array(share_in_order(replayed, patterns)),
        "period": np.array(REPLAY * patterns / np.count_nonzero(np.diff(replayed)) / stride),
        "example": np.array([winners[: round(SHOWN_SECONDS / STEP)] for winners in (followed[0], replayed)]),
    }


def run(context: Context) -> Result:
    walks = training_walks(context)
    test_walks = context.recordings.clips("test", "walk")
    seconds = context.size(120, 20)
    counts = context.map(growth, [(walk, seconds, seed) for seed, walk in enumerate(walks)])["patterns"]
    orders = context.map(order, [(walk, test_walks, seed) for seed, walk in enumerate(walks)])

    grown = tidy(
        {"Network": range(len(walks)), "θ": THRESHOLDS, "Time (s)": range(seconds + 1)}, {"Patterns": counts}
    )
    time = STEP * np.arange(orders["example"].shape[-1])
    sources = ["A new person's walk", "Replay without input"]
    examples = tidy({"Panel": sources, "Time (s)": time}, {"Winner": orders["example"][0] + 1})
    figure, axes = plots.panels(3)
    plots.curves(axes[0], grown, "Time (s)", "Patterns", "θ", "Recruitment")
    for panel, (title, rows) in zip(axes[1:], examples.groupby("Panel", sort=False), strict=True):
        panel.plot(rows["Time (s)"], rows["Winner"], "s", markersize=2)
        panel.set(title=title, xlabel="Time (s)", ylabel="Winner's place in the cycle")

    by_default = counts[:, THRESHOLDS.index(PatternSettings().threshold)]  # (networks, seconds + 1)
    half = by_default[:, seconds // 2]
    end = by_default[:, seconds]
    wanted = f"at least {IN_ORDER:.0%} of changes go to the next pattern, in every trial"
    in_order = f"{IN_ORDER:.0%} in order"
    claims = [
        Claim(
            "On a walk, the number of patterns levels off.",
            "under 10% more in the second half of the time, in every network",
            *every(end < 1.1 * half, "under 10% more", "networks"),
        ),
        Claim(
            "A new person's walk activates the patterns in turn.",
            wanted,
            *every(orders["followed"] >= IN_ORDER, in_order),
        ),
        Claim(
            "Without input, the replay keeps that order.",
            wanted,
            *every(orders["replayed"] >= IN_ORDER, in_order),
        ),
    ]
    table = {
        "Patterns": spread(end),
        "Followed in order": spread(100 * orders["followed"], "%", 0),
        "By chance": f"{np.mean(1 / (orders['patterns'] - 1)):.0%}",
        "Replayed in order": spread(100 * orders["replayed"], "%", 0),
        "Strides in a replayed cycle": spread(orders["period"], "", 2),
    }
    caption = "The number of patterns, and the first network's winners."
    data = pd.concat([grown.assign(Panel="Recruitment"), examples])
    means = Table("pattern-order", "Over all networks.", pd.DataFrame([table]))
    return Result(claims, [Figure("pattern-learning", caption, figure, data, main=True)], [means])
