"""A binding as it is drawn."""

from collections import deque

import numpy as np

from app.verdict import sees_body
from app.views.stage.lens import eased
from model.arrays import Array
from model.observers.interface import Percept
from model.run import Snapshot

GROW_SECONDS, FADE_SECONDS = 0.45, 0.12
TRAIL_PICTURES = 30


class Bonds:
    """One observer's. A bond grows over a moment, however suddenly it was made."""

    def __init__(self, joints: int) -> None:
        self.strength, self.presence = np.zeros(joints), 0.0
        self.trail: deque[Array] = deque(maxlen=TRAIL_PICTURES)  # the joints' dots, as seen; newest last
        self._source, self._step = np.full(joints, -1), -1

    @property
    def body_shows(self) -> bool:
        return self.presence > 0.03

    def follow(self, snapshot: Snapshot, percept: Percept, seconds: float) -> None:
        slot, body = percept.assignment, sees_body(percept)
        source = np.where(slot >= 0, snapshot.truth.source[slot], self._source)
        self.strength = np.where(source == self._source, self.strength, np.minimum(self.strength, 0.25))
        self._source = source
        if snapshot.step != self._step:
            self._step = int(snapshot.step)
            self.trail.append(np.where(slot[:, None] >= 0, snapshot.dots.position[slot], np.nan))
        # The gradient observer has no rival to turn to, and its half-made bonds are what there is to see.
        target = percept.binding[np.arange(len(slot)), slot] * (slot >= 0) * (body or percept.rivals is None)
        rates = np.where(target > self.strength, eased(seconds, GROW_SECONDS), eased(seconds, FADE_SECONDS))
        self.strength = np.clip(self.strength + rates * (np.nan_to_num(target) - self.strength), 0, 1)
        self.presence += eased(seconds, GROW_SECONDS if body else FADE_SECONDS) * (body - self.presence)
