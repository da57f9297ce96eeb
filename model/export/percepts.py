"""The percept table: what the observer makes of each frame, from that frame and earlier ones alone."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from model.arrays import Array
from model.export.steps import with_progress
from model.observers.interface import Direction, Perspective
from model.output import write_csv
from model.progress import Progress, silent
from model.run import Run
from model.snapshot import Snapshot

TRANSFORM = ("qx", "qy", "qz", "qw", "scale", "tx", "ty", "tz")
COLUMNS = ("frame", "time", "action", "confidence", *TRANSFORM)
DIRECTION = ("facing", "moving")  # after the joints


def write_percepts(
    path: Path | str,
    run: Run,
    steps: int | None = None,
    watchers: Sequence[Callable[[Snapshot], None]] = (),
    progress: Progress = silent,
) -> None:
    """Steps the run, by default once through its clips, and shows each step to the watchers as well."""
    stimulus = run.stimuli[0]
    actions = (*run.model.actions, "")  # the last stands for none
    count = steps or len(stimulus)

    def rows() -> Iterator[list[Any]]:
        time = 0.0
        for step in with_progress(range(count), count, progress, "Perceiving"):
            snapshot = run.step()[0]
            for watch in watchers:
                watch(snapshot)
            percept = snapshot.percept
            time += float(snapshot.dots.seconds) if step else 0
            cells = body_cells(percept.perspective, percept.assignment, stimulus.slot_names())
            action = actions[percept.reading.action]
            confidence = round(float(percept.confidence), 6)
            yield [step, round(time, 9), action, confidence, *cells, *direction_cells(percept.direction)]

    write_csv(path, [*COLUMNS, *run.model.points, *DIRECTION], rows())


def body_cells(perspective: Perspective, assignment: Array, names: Sequence[str]) -> list[Any]:
    """The transform, then each joint's point."""
    points = [names[slot] if slot >= 0 else "" for slot in assignment.tolist()]
    return [*_transform_cells(perspective), *points]


def direction_cells(direction: Direction | None) -> list[str]:
    return [" ".join(direction.facing_words), direction.moving_word] if direction else [""] * len(DIRECTION)


def _transform_cells(perspective: Perspective) -> list[Any]:
    """Quaternion, scale and translation. A 2D transform turns about z, and leaves z as it is."""
    if not np.isfinite(perspective.rotation).all():
        return [""] * len(TRANSFORM)
    dims = len(perspective.translation)
    rotation = np.eye(3)
    rotation[:dims, :dims] = perspective.rotation
    quaternion = Rotation.from_matrix(rotation, assume_valid=True).as_quat(canonical=True)
    translation = np.zeros(3)
    translation[:dims] = perspective.translation
    numbers = [*quaternion.tolist(), float(perspective.scale), *translation.tolist()]
    return [float(f"{number:.7g}") for number in numbers]
