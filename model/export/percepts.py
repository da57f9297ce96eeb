"""The percept table: what the observer makes of each frame, from that frame and earlier ones alone."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from model.arrays import Array
from model.export.steps import with_progress
from model.observers.interface import BODY_SEEN, Direction, Perspective
from model.output import csv_file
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
    write_bodies([path], run, steps, watchers, progress)


def write_bodies(
    paths: Sequence[Path | str],
    run: Run,
    steps: int | None = None,
    watchers: Sequence[Callable[[Snapshot], None]] = (),
    progress: Progress = silent,
) -> list[bool]:
    """The same, with a table for each of the first bodies. Returns whether each has ever been seen."""
    stimulus = run.stimuli[0]
    header = [*COLUMNS, *run.model.points, *DIRECTION]
    actions = (*run.model.actions, "")  # the last stands for none
    count = steps or len(stimulus)
    seen = [False] * len(paths)
    time = 0.0
    with ExitStack() as files:
        tables = [files.enter_context(csv_file(path, header)) for path in paths]
        for step in with_progress(range(count), count, progress, "Perceiving"):
            snapshot = run.step()[0]
            for watch in watchers:
                watch(snapshot)
            time += float(snapshot.dots.seconds) if step else 0
            names = stimulus.slot_names()
            for k, (add, body) in enumerate(zip(tables, snapshot.percept.bodies, strict=False)):
                lead = [step, round(time, 9), actions[body.reading.action], round(float(body.confidence), 6)]
                cells = body_cells(body.perspective, body.assignment, names)
                add([[*lead, *cells, *direction_cells(body.direction)]])
                seen[k] |= bool(body.confidence >= BODY_SEEN)
    return seen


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
