"""Runs a batch of trials through the run loop, and keeps what was measured."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from model.arrays import Array
from model.gestalt.files import load_model
from model.run import Run, Snapshot, Trial
from model.settings.observer import ObserverSettings


def measures(snapshot: Snapshot) -> dict[str, Array]:
    """The first observer's numbers of one step, each (trials,)."""
    percept, scores = snapshot.percept, next(iter(snapshot.scores.values()))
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
    measure: Callable[[Snapshot], Mapping[str, Array]] = measures,
) -> dict[str, Array]:
    """A job for `Context.map`: each measure as (trials, steps, ...), and the last `binding`."""
    history = []
    for snapshot in Run(load_model(str(model)), trials, observer).steps(steps):
        history.append(measure(snapshot))
    series = {name: np.stack([step[name] for step in history], axis=1) for name in history[0]}
    return series | {"binding": sorted_binding(snapshot)}


def sorted_binding(snapshot: Snapshot) -> Array:
    """(trials, joints, dots), with the shuffle undone: the joints' own dots first, then the distractors."""
    source = snapshot.truth.source
    order = np.argsort(np.where(source < 0, source.max() + 1, source), axis=-1, kind="stable")
    return np.take_along_axis(snapshot.percept.binding, order[:, None], axis=-1)
