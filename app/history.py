"""What happened since the last reset. The worker alone writes; anyone may read, without a lock."""

import time
from collections import deque
from dataclasses import dataclass

import numpy as np

from model.arrays import Array, padded
from model.export.series import series_prefix, series_values
from model.snapshot import Snapshot

STEPS_KEPT = 2**18  # 36 minutes at 120 steps a second, in 1 MB a series
SNAPSHOTS_KEPT = 1200
MARKS_KEPT = 500
GESTURE_SECONDS = 0.7  # changes of one setting that follow each other sooner leave one mark


@dataclass(frozen=True)
class Mark:
    step: int
    what: str
    value: str = ""


class History:
    """Every step's figures, under names such as search.fbe, search.error.posture or search.belief.walk."""

    def __init__(self, actions: tuple[str, ...]) -> None:
        self.steps = 0
        self.snapshots: deque[Snapshot] = deque(maxlen=SNAPSHOTS_KEPT)  # read it through list()
        self.marks: tuple[Mark, ...] = ()
        self._actions = actions
        self._rings: dict[str, Array] = {}
        self._marked = 0.0
        self._choices: dict[str, tuple[Array, int]] = {}  # by body: (joints, labels) counts, and steps

    @property
    def first(self) -> int:
        """The oldest step that is still kept."""
        return max(0, self.steps - STEPS_KEPT + 1)

    def add(self, snapshot: Snapshot) -> None:
        row = series_values(snapshot, self._actions)
        if new := [name for name in row if name not in self._rings]:
            self._rings = self._rings | {name: np.full(STEPS_KEPT, np.nan, np.float32) for name in new}
        place = self.steps % STEPS_KEPT
        for name, ring in self._rings.items():
            ring[place] = row.get(name, np.nan)
        self._count_choices(snapshot)
        self.snapshots.append(snapshot)
        self.steps += 1

    def mark(self, what: str, value: str = "") -> None:
        marks, step, now = self.marks, self.steps, time.monotonic()
        if marks and marks[-1].what == what and now - self._marked < GESTURE_SECONDS:
            marks, step = marks[:-1], marks[-1].step
        self.marks, self._marked = (*marks, Mark(step, what, value))[-MARKS_KEPT:], now

    def series(self, name: str, start: int, stop: int) -> Array:
        """(stop - start,) with NaN for steps that have no such figure."""
        steps, ring = np.arange(start, stop), self._rings.get(name)
        if ring is None:
            return np.full(len(steps), np.nan)
        return np.where((steps >= self.first) & (steps < self.steps), ring[steps % STEPS_KEPT], np.nan)

    def confusion(self, prefix: str, joints: int, labels: int) -> Array:
        """(joints, labels) the share of the steps in which that body has bound that joint to that dot."""
        counts, steps = self._choices.get(prefix, (np.zeros((joints, 0)), 1))
        return padded(counts[:, :labels], (joints, labels)) / steps

    def forget_confusion(self) -> None:
        self._choices = {}

    def table(self) -> dict[str, Array]:
        """All that is kept, as columns of equal length."""
        start, stop = self.first, self.steps
        return {"step": np.arange(start, stop)} | {
            name: self.series(name, start, stop) for name in self._rings
        }

    def _count_choices(self, snapshot: Snapshot) -> None:
        if not snapshot.dots.visible.any():
            return
        source = snapshot.truth.source
        for kind, percept in snapshot.percepts.items():
            for place, body in enumerate(percept.bodies):
                prefix, slot = series_prefix(kind, place), body.assignment
                counts, steps = self._choices.get(prefix, (np.zeros((len(slot), 0)), 0))
                counts = padded(counts, (len(slot), max(counts.shape[1], source.max() + 1)))
                joints = np.flatnonzero(slot >= 0)
                counts[joints, source[slot[joints]]] += 1
                self._choices[prefix] = counts, steps + 1
