"""Runs a batch of trials through the run loop, and keeps what was measured."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.ndimage import minimum_filter1d

from model.arrays import Array
from model.gestalt import training
from model.gestalt.files import load_model
from model.gestalt.model import GestaltModel
from model.motion.motion import Motion
from model.run import Run, Trial
from model.settings.observer import ObserverSettings
from model.settings.training import TrainingSettings
from model.snapshot import Snapshot
from model.tracking.tracker import Tracker

Measure = Callable[[Snapshot], Mapping[str, Array]]

HELD = 12  # steps, a tenth of a second


def train(clips: Sequence[Motion], settings: TrainingSettings, seed: int) -> GestaltModel:
    """A job for `Context.networks`."""
    return training.train(clips, settings.changed({"seed": seed}))


def measures(snapshot: Snapshot) -> dict[str, Array]:
    """The first observer's numbers of one step, each (trials,)."""
    percept, scores = snapshot.percept, snapshot.score
    return {
        "fbe": scores.fbe,
        "od": scores.od,
        "td": scores.td,
        "right": scores.right / percept.assignment.shape[-1],  # the share of joints
        "confidence": percept.confidence,
        "action": percept.reading.action,
    }


def record(
    model: Path | str,
    trials: Sequence[Trial],
    observer: ObserverSettings,
    steps: int,
    measure: Measure = measures,
    tracker: type[Tracker] = Tracker,
) -> dict[str, Array]:
    """A job for `Context.map`: each measure as (trials, steps, ...), and the last `binding`."""
    return series(start(model, trials, observer, tracker).steps(steps), measure)


def start(
    model: Path | str, trials: Sequence[Trial], observer: ObserverSettings, tracker: type[Tracker]
) -> Run:
    run = Run(load_model(model), trials, observer)
    run.tracker = tracker(len(trials), run.model.dims)
    return run


def series(snapshots: Iterable[Snapshot], measure: Measure = measures) -> dict[str, Array]:
    history = []
    for snapshot in snapshots:
        history.append(measure(snapshot))
    stacked = {name: np.stack([step[name] for step in history], axis=1) for name in history[0]}
    return stacked | {"binding": _unshuffled_binding(snapshot)}


def first_step(met: Array) -> Array:
    """(..., steps) booleans to the first step that is true; inf where none is."""
    return np.where(met.any(axis=-1), met.argmax(axis=-1), np.inf)


def first_held(met: Array) -> Array:
    """The first step of `HELD` true ones in a row. A swing through the criterion does not count."""
    return first_step(minimum_filter1d(met, HELD, origin=-(HELD // 2), mode="constant"))


def _unshuffled_binding(snapshot: Snapshot) -> Array:
    """(trials, joints, dots): the joints' own dots first, then the distractors."""
    source = snapshot.truth.source
    order = np.argsort(np.where(source < 0, source.max() + 1, source), axis=-1, kind="stable")
    return np.take_along_axis(snapshot.percept.binding, order[:, None], axis=-1)
