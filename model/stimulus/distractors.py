"""Dots that belong to no joint."""

import numpy as np

from model.arrays import Array
from model.stimulus.playlist import Playlist

MOST = 30
MARGIN = 0.15  # around the body's box, as a share of its height: about 25 cm
SWING = 0.08  # of a moving dot along each axis, as such a share; about a wrist's in walking
HERTZ = (0.5, 1.5)


class Distractors:
    """All are drawn at once, so that adding one leaves the others where they are."""

    def __init__(self, playlist: Playlist, rng: np.random.Generator) -> None:
        self.paths = playlist.poses.on_spot
        low, high = playlist.box
        extent = (high - low).max()
        shape = (MOST, len(low))
        self.place = rng.uniform(low - MARGIN * extent, high + MARGIN * extent, shape)
        self.swing = SWING * extent * rng.uniform(0.5, 1.5, shape)
        self.pace = 2 * np.pi * rng.uniform(*HERTZ, shape)
        self.phase = rng.uniform(0, 2 * np.pi, shape)
        # Each point of the recording is copied once before any is copied twice.
        self.copied = np.resize(rng.permutation(playlist.present), MOST)
        self.delay = rng.integers(len(self.paths), size=MOST)
        self.centre = playlist.centres[self.copied]

    def at(self, kind: str, count: int, frame: int, time: float) -> Array:
        """(count, dims) in the canonical frame."""
        place = self.place[:count]
        if kind == "static":
            return place
        if kind == "moving":
            return place + self.swing[:count] * np.sin(self.pace[:count] * time + self.phase[:count])
        frames = (frame + self.delay[:count]) % len(self.paths)
        return self.paths[frames, self.copied[:count]] + place - self.centre[:count]
