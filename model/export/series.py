"""The values of each step that the window plots."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path

import numpy as np

from model.arrays import Array
from model.export.steps import with_progress
from model.output import write_csv
from model.progress import Progress, silent
from model.snapshot import Snapshot

SCORES = ("fbe", "od", "td", "right")


def series_prefix(kind: str, place: int) -> str:
    """An observer's first body goes by its name alone."""
    return f"{kind}.body{place + 1}" if place else kind


def series_values(snapshot: Snapshot, actions: Sequence[str]) -> dict[str, Array]:
    """One trial's, under names such as search.fbe, search.belief.walk or search.body2.error.posture."""
    row = {"frame": snapshot.frame}
    for kind, percept in snapshot.percepts.items():
        for place, body in enumerate(percept.bodies):
            scores = snapshot.scores[kind].of_body(place)
            values = {name: getattr(scores, name) for name in SCORES}
            values["confidence"] = body.confidence
            values |= {f"error.{name}": error for name, error in body.reading.errors.items()}
            beliefs = zip(actions, body.reading.belief, strict=False)  # none without behaviour
            values |= {f"belief.{action}": belief for action, belief in beliefs}
            prefix = series_prefix(kind, place)
            row |= {f"{prefix}.{name}": value for name, value in values.items()}
    return row


def write_series(path: Path | str, columns: Mapping[str, Array], progress: Progress = silent) -> None:
    """A column shorter than the others ends in empty cells."""
    rows = zip_longest(*columns.values())
    count = max(map(len, columns.values()))
    write_csv(path, list(columns), with_progress(rows, count, progress, "Writing"))


@contextmanager
def series_file(path: Path | str, actions: Sequence[str]) -> Iterator[Callable[[Snapshot], None]]:
    """Gives a function that adds one trial's step."""
    columns: dict[str, array] = defaultdict(lambda: array("f"))

    def add(snapshot: Snapshot) -> None:
        for name, value in series_values(snapshot, actions).items():
            columns[name].append(float(value))

    yield add
    steps = {"step": np.arange(len(columns["frame"]))}
    write_series(path, steps | {name: np.array(values) for name, values in columns.items()})
