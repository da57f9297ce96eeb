"""The outcome of one step of a run."""

from dataclasses import dataclass
from typing import Any

from model.arrays import Array, Batch
from model.metrics import Scores
from model.observers.interface import Percept
from model.stimulus.source import Truth
from model.tracking.dots import Dots


@dataclass(frozen=True)
class Snapshot(Batch):
    """One step of every trial; `snapshot[0]` is the first trial's. Nothing in it changes later."""

    step: Array  # () since the reset, from 0
    frame: Array  # () within the chained clips
    dots: Dots
    truth: Truth
    percepts: dict[str, Percept]  # by observer
    scores: dict[str, Scores]
    followers: dict[str, Any]  # the PatternState under "patterns", the FieldState under "field", if they run

    @property
    def percept(self) -> Percept:
        """The first observer's."""
        return next(iter(self.percepts.values()))

    @property
    def score(self) -> Scores:
        """The first observer's."""
        return next(iter(self.scores.values()))
