"""Dots that belong to no joint."""

import numpy as np

from model.arrays import Array
from model.stimulus.reel import Reel

MOST = 30
MARGIN = 0.15  # around the body's box, as a share of its height: about 25 cm
SWING = 0.08  # of a moving dot along each axis, as such a share; about a wrist's in walking
HERTZ = (0.5, 1.5)


class Distractors:
    """All are drawn at once, so that adding one leaves the others where they are."""

    def __init__(self, reel: Reel, rng: np.random.Generator) -> None:
        self.paths = reel.frames.on_spot
        low, high = reel.box
        extent, shape = (high - low).max(), (MOST, len(low))
        self.place = rng.uniform(low - MARGIN * extent, high + MARGIN * extent, shape)
        self.swing = SWING * extent * rng.uniform(0.5, 1.5, shape)
        self.pace = 2 * np.pi * rng.uniform(*HERTZ, shape)
        self.phase = rng.uniform(0, 2 * np.pi, shape)
        # Each point of the recording is copied once before any is copied twice.
        self.copied = np.resize(rng.permutation(reel.present), MOST)
        self.delay = rng.integers(len(self.paths), size=MOST)
        self.centre = reel.centres[self.copied]

    def at(self, kind: str, count: int, frame: int, time: float) -> Array:
        """(2, count, dims) positions and velocities in the canonical frame."""
        place = self.place[:count]
        if kind == "static":
            return np.array([place, np.zeros_like(place)])
        if kind == "moving":
            swing, pace = self.swing[:count], self.pace[:count]
            angle = pace * time + self.phase[:count]
            return np.array([place + swing * np.sin(angle), swing * pace * np.cos(angle)])
        frames = (frame + self.delay[:count]) % len(self.paths)
        copies = self.paths[frames, :, self.copied[:count]].swapaxes(0, 1)
        copies[0] += place - self.centre[:count]
        return copies
