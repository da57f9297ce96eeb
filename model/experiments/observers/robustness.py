"""The rest of the search observer's accuracy: no body, sudden changes, other rates, and no depth."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.interpolate import CubicSpline

from model.arrays import Array
from model.commands import Scramble
from model.experiments import plots, post_hoc
from model.experiments.context import Arrays, Context
from model.experiments.observers.trials import RATE, draw_trials, new_people, observe, random_view, swings
from model.experiments.outcomes import LOCK_DEGREES, RIGHT
from model.experiments.record import series
from model.experiments.results import Claim, Figure, Result, tidy
from model.gestalt.files import load_model
from model.metrics import lock_step
from model.motion.joints import JOINTS
from model.motion.motion import Motion
from model.run import Run, Trial
from model.settings.observer import ObserverSettings

Part = tuple[list[Claim], pd.DataFrame]

CHANGES = ("slider jump", "scramble", "another clip")
RATES = (30, 60, 120, 240)


def robustness(context: Context) -> Result:
    walks = context.recordings.clips("test", "walk")
    count, steps = context.size(24, 2), context.size(RATE, 40)
    parts = {  # title: the part, and its x, y and series
        "No body": (_no_body(context, walks, count, steps), "Frame", "Confidence", "Dots"),
        "A sudden change": (_recovery(context, walks, count), "Frames since the change", RIGHT, "Change"),
        "Frame rates": (_rates(context, walks, count, steps), "Time (s)", RIGHT, "Frames a second"),
        "No depth": (_flat(context, walks, steps), "Azimuth (°)", RIGHT, None),
    }
    plot, axes = plots.panels(2, 2, height=2.1)
    for panel, (title, ((_, data), x, y, by)) in zip(axes, parts.items(), strict=True):
        plots.curves(panel, data, x, y, by, title)
        panel.set_ylim((-3, 103) if y == RIGHT else (-0.03, 1.03))
    for panel, corner in zip(axes, ("upper right", "lower right", "lower right"), strict=False):
        plots.dashed(panel, corner)
    axes[-1].set_xticks(range(0, 360, 90))
    caption = (
        "Confidence where there is no body, and accuracy after a change, at several frame rates, and for "
        "flat walkers after a second, up to the mirror reading."
    )
    tables = {title: table for title, ((_, table), *_) in parts.items()}
    data = pd.concat(tables, names=["Panel"]).reset_index(level=0)
    claims = [claim for (found, _), *_ in parts.values() for claim in found]
    return Result(claims, [Figure("hardships", caption, plot, data)])


def _no_body(context: Context, walks: Sequence[Motion], count: int, steps: int) -> Part:
    kinds = ("random dots", "a scrambled walker")
    trials = [Trial([_random_dots(steps, seed)], seed=seed) for seed in range(count)]
    trials += draw_trials(walks, count, steps, {"spatial_scramble": 1}, any_view=True)
    confidence = observe(context, trials, steps)["confidence"].reshape(len(kinds), count, steps)
    claims = [
        Claim(
            f"It takes {kind} for a body in under 1% of frames.",
            "a confidence above 0.5 counts",
            f"{share:.1%}",
            share < 0.01,
        )
        for kind, share in zip(kinds, (confidence > 0.5).mean(axis=(1, 2)), strict=True)
    ]
    return claims, tidy(
        {"Dots": kinds, "Trial": range(count), "Frame": range(steps)}, {"Confidence": confidence}
    )


def _random_dots(frames: int, seed: int) -> Motion:
    """As many dots as a body has joints, swinging about random places in a box of a body's size."""
    rng, time = np.random.default_rng(seed), np.arange(frames) / RATE
    places = rng.uniform((-30, -90, -30), (30, 70, 30), (len(JOINTS), 3))
    positions = places + rng.uniform(0, 15, places.shape) * swings(time, len(places), rng)
    return Motion("random dots", tuple(f"dot {number}" for number in range(len(places))), positions, time)


def _recovery(context: Context, walks: Sequence[Motion], count: int) -> Part:
    before, after = context.size((40, 80), (15, 35))
    others = [clip for clip in new_people(context.recordings) if clip.action != "walk"]
    trials = draw_trials(walks, count, before + after, {}, any_view=True)
    next_clips = [trial.clips for trial in draw_trials(others, count, after, {})]
    runs = context.map(_interrupted, [(trials, change, next_clips, before, after) for change in CHANGES])
    right = runs["right"] == 1
    right[0] &= runs["od"][0] < LOCK_DEGREES  # a jump of the view leaves the binding as it was
    claims = [
        Claim(
            f"{change.capitalize()}: right again within 30 frames.",
            "at the median",
            f"median {np.median(lock):.0f}; {(lock <= 30).mean():.0%} of trials",
            np.median(lock) <= 30,
        )
        for change, lock in zip(CHANGES, lock_step(np.moveaxis(right, -1, 0)), strict=True)
    ]
    axes = {"Change": CHANGES, "Trial": range(count), "Frames since the change": range(after)}
    return claims, tidy(axes, {RIGHT: 100 * runs["right"]})


def _interrupted(
    trials: Sequence[Trial], change: str, next_clips: Sequence[Sequence[Motion]], before: int, after: int
) -> Arrays:
    run = Run(load_model("actions"), trials, ObserverSettings(kind="search"))
    series(run.steps(before))
    for stimulus, clips in zip(run.stimuli, next_clips, strict=True):
        if change == "slider jump":
            stimulus.settings = stimulus.settings.changed(
                random_view(np.random.default_rng([stimulus.seed, 1]))
            )
        elif change == "another clip":
            stimulus.show(clips)
    if change != "slider jump":
        run.apply(Scramble())
    measured = series(run.steps(after))
    return {name: measured[name] for name in ("right", "od")}


def _rates(context: Context, walks: Sequence[Motion], count: int, steps: int) -> Part:
    tables, ends = [], []
    for rate in RATES:
        time = np.arange(steps * rate // RATE) / rate
        trials = [
            replace(trial, clips=[_resampled(trial.clips[0], time)])
            for trial in draw_trials(walks, count, steps + 1, {"noise": 0.1}, any_view=True)
        ]
        right = observe(context, trials, len(time))["right"]
        ends.append(100 * (right[:, -1] == 1).mean())
        labels = {"Frames a second": [str(rate)], "Trial": range(count), "Time (s)": time}
        tables.append(tidy(labels, {RIGHT: 100 * right}))
    claim = Claim(
        f"95% are wholly right at {RATES[0]} to {RATES[-1]} frames a second.",
        f"that share of trials at each of {', '.join(map(str, RATES))} frames a second",
        f"at worst {min(ends):.0f}%",
        min(ends) >= 95,
    )
    return [claim], pd.concat(tables)


def _resampled(clip: Motion, time: Array) -> Motion:
    return replace(clip, positions=CubicSpline(clip.time, clip.positions)(time), time=time)


def _flat(context: Context, walks: Sequence[Motion], steps: int) -> Part:
    azimuths, count = range(0, 360, context.size(30, 90)), context.size(len(walks), 1)
    views = [{"flat": True, "rotation_y": (azimuth + 180) % 360 - 180} for azimuth in azimuths]
    trials = [trial for view in views for trial in draw_trials(walks, count, steps, view)]
    right = 100 * observe(context, trials, steps)["right"][:, -1]
    worst = right.reshape(len(azimuths), -1).mean(axis=1).min()
    claim = Claim(
        "From any azimuth, 95% of a flat walker's joints are right.",
        "after a second, at every azimuth, up to the mirror reading",
        f"at worst {worst:.0f}%",
        worst >= 95,
        post_hoc=post_hoc.FLAT,
    )
    return [claim], tidy({"Azimuth (°)": azimuths, "Trial": range(count)}, {RIGHT: right})
