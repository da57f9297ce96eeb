"""The thesis's condition, in which nothing has to be tracked: each input feature keeps its place."""

import numpy as np

from model.arrays import Array
from model.tracking.tracker import Tracker


class OrderedTracker(Tracker):
    """The n-th point of every frame is the n-th dot, also across a cut. That tells nothing of its joint."""

    def _identify(self, points: Array, seconds: Array) -> tuple[Array, Array, Array, Array]:
        seen = np.isfinite(points[..., 0])  # (trials, points)
        self._grow(seen.shape[1])
        slots = np.where(seen, np.arange(seen.shape[1]), -1)
        return slots, seen & np.isinf(self._dark), seen, np.zeros(self.trials, bool)
