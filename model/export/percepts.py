"""The percept table: what the observer makes of each frame, from that frame and earlier ones alone."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from model.arrays import Array
from model.export.steps import reported
from model.observers.interface import Perspective
from model.output import write_csv
from model.progress import Progress, silent
from model.run import Run, Snapshot

COLUMNS = ("frame", "time", "action", "confidence", "qx", "qy", "qz", "qw", "scale", "tx", "ty", "tz")


def write_percepts(
    path: Path | str,
    run: Run,
    steps: int | None = None,
    watchers: Sequence[Callable[[Snapshot], None]] = (),
    progress: Progress = silent,
) -> None:
    """Steps the run, by default once through its clips, and shows each step to the watchers as well."""
    stimulus, actions = run.stimuli[0], (*run.model.actions, "")
    count = steps or len(stimulus)

    def rows() -> Iterator[list[Any]]:
        time = 0.0
        for step in reported(range(count), count, progress, "Perceiving"):
            snapshot = run.step()[0]
            for watch in watchers:
                watch(snapshot)
            percept = snapshot.percept
            time += float(snapshot.dots.seconds) if step else 0
            cells = body_cells(percept.perspective, percept.assignment, stimulus.slot_names())
            action, confidence = actions[percept.reading.action], float(percept.confidence)
            yield [step, round(time, 9), action, round(confidence, 6), *cells]

    write_csv(path, [*COLUMNS, *run.model.points], rows())


def body_cells(view: Perspective, assignment: Array, names: Sequence[str]) -> list[Any]:
    """The transform, then each joint's point. A 2D transform turns about z, and leaves z as it is."""
    dims = len(view.translation)
    rotation, numbers = np.eye(3), np.zeros(8)
    rotation[:dims, :dims] = view.rotation
    numbers[4 : 5 + dims] = view.scale, *view.translation
    transform: list[Any] = [""] * len(numbers)
    if np.isfinite(rotation).all():
        numbers[:4] = Rotation.from_matrix(rotation, assume_valid=True).as_quat(canonical=True)
        transform = [float(f"{number:.7g}") for number in numbers.tolist()]
    return [*transform, *(names[slot] if slot >= 0 else "" for slot in assignment.tolist())]
