"""The six experiments of Table 4.6: their networks, their runs, and what is read off a run."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from model.arrays import Array
from model.experiments.context import Arrays, Context
from model.experiments.record import train
from model.experiments.thesis.materials import training_walk
from model.experiments.thesis.protocol import RAW, TURNING, Changes, settled, training_settings, viewed
from model.experiments.thesis.sequence import ACTIONS, sequences, watch
from model.run import Trial
from model.settings.observer import ObserverSettings
from model.tracking.ordered import OrderedTracker

ANGLES = (10, 20, 30, 45, 60)  # degrees about each axis; the thesis's own cannot be read in its scan


@dataclass(frozen=True)
class Setup:
    encoding: str = "population"
    cut: str = "input"
    binding: str = "given"
    perspective: str = "given"
    codes: Changes = field(default_factory=dict)
    rule: Changes = field(default_factory=dict)


TABLE_4_6 = {
    1: Setup(cut="nothing"),
    2: Setup(),
    3: Setup(perspective="inferred", rule=TURNING),
    4: Setup(binding="inferred"),
    5: Setup("raw values", binding="inferred", codes=RAW, rule={"binding_rate": 0.3}),
    6: Setup("posture alone", binding="inferred", codes={"codes.direction": False, "codes.magnitude": False}),
}


def networks(context: Context, codes: Changes) -> list[Path]:
    recordings = context.recordings
    clips = [
        replace(training_walk(recordings), action="walk"),
        *recordings.clips("train", "jumping_jack"),
        *recordings.clips("train", "dance"),
    ]
    sizes = {"hidden": 64, "latent": 25, "cells": 60, "steps": context.size(400, 100)}
    changes = {"steps": context.size(500, 100), **{f"behaviour.{name}": size for name, size in sizes.items()}}
    return context.networks(train, clips, training_settings(context, {**changes, **codes}))


def observe(context: Context, setup: Setup) -> Arrays:
    """Each measure as (networks, trials, actions, frames, ...)."""
    views = [viewed([angle] * 3) for angle in ANGLES] if setup.perspective == "inferred" else [viewed()]
    trials = [Trial(clips, view) for view in views for clips in sequences(context)]
    observer = ObserverSettings.parse(
        {
            "kind": "gradient",
            "binding": setup.binding,
            "perspective": setup.perspective,
            "gradient": setup.rule,
        }
    )
    paths = networks(context, setup.codes)
    return context.map(watch, [(path, trials, observer, setup.cut, OrderedTracker) for path in paths])


def actions_right(runs: Arrays) -> Array:
    """(networks, trials, actions) whether the true action has the highest mean belief while it lasts."""
    return runs["belief"].mean(axis=-2).argmax(axis=-1) == np.arange(len(ACTIONS))


def joined(values: Array) -> Array:
    """(..., actions, frames) to the whole sequence, (..., frames)."""
    return values.reshape(*values.shape[:-2], -1)


def final(values: Array) -> Array:
    """(..., actions, frames) to the mean of the sequence's last quarter."""
    return settled(joined(values))


def by_angle(values: Array) -> Array:
    """(networks, trials, ...) to (angles, networks, walkers, ...)."""
    return values.reshape(len(values), len(ANGLES), -1, *values.shape[2:]).swapaxes(0, 1)
