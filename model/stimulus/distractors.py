"""Dots that belong to no joint: a mask that fills a field of its own, or a crowd about the body."""

import numpy as np

from model.arrays import Array
from model.geometry import distances
from model.settings.stimulus import MOST_DISTRACTORS, StimulusSettings
from model.stimulus.playlist import Playlist

# As shares of the body's height:
MARGIN = 0.15  # of a crowd around the body's box: about 25 cm
SWING = 0.08  # of a moving dot along each axis; about a wrist's in walking
ELBOW_ROOM = 0.18  # within which a dot of the body stands in for one of the mask

HERTZ = (0.5, 1.5)


class Distractors:
    """All are drawn at once, so that adding one leaves the others where they are."""

    def __init__(self, playlist: Playlist, rng: np.random.Generator) -> None:
        self.playlist = playlist
        low, high = playlist.box
        self._height = (high - low).max()
        shape = (MOST_DISTRACTORS, len(low))
        self._crowd = rng.uniform(low - MARGIN * self._height, high + MARGIN * self._height, shape)
        self._swing = SWING * self._height * rng.uniform(0.5, 1.5, shape)
        self._pace = 2 * np.pi * rng.uniform(*HERTZ, shape)
        self._phase = rng.uniform(0, 2 * np.pi, shape)
        # Each point of the recording is copied once before any is copied twice.
        self._copied = np.resize(rng.permutation(playlist.present), MOST_DISTRACTORS)
        self._delay = rng.integers(len(playlist.poses.on_spot), size=MOST_DISTRACTORS)
        # Half of the copies face the other way, or they would tell which way the body does.
        turned = rng.random((MOST_DISTRACTORS, 1)) < 0.5
        self._facing = np.where(turned, [-1, 1, -1][: len(low)], 1)
        self._candidates = rng.uniform(-0.5, 0.5, (MOST_DISTRACTORS + len(playlist.labels), len(low)))
        self._roam = rng.uniform(-0.5, 0.5, len(low))

    def tune(self, settings: StimulusSettings, rotation: Array, body: Array) -> None:
        """`body` has the labels of the body's dots."""
        self._settings, self._rotation = settings, rotation
        self.body_shift = np.zeros(len(rotation))  # before the rotation, to the body's place in the field
        self.field: Array | None = None  # (2, dims) its low and high corner as seen, at a size of 1
        if not settings.distractors or settings.distractor_spread == "body":
            return
        playlist = self.playlist
        path = playlist.poses.origin if settings.travel else np.zeros((1, len(rotation)))
        middles = (path + playlist.box.mean(axis=0)) @ rotation.T  # (frames, dims)
        reach = settings.mask_size * self._height / 2
        self.field = np.array([middles.min(axis=0) - reach, middles.max(axis=0) + reach])
        place = self._roam * (settings.mask_size - 1) * self._height  # anywhere that it fits
        self.body_shift = place @ rotation
        candidates = self.field.mean(axis=0) + self._candidates * np.ptp(self.field, axis=0)
        dots = playlist.centres[body] @ rotation.T + place
        self._places = (
            candidates if settings.travel else _thinned(candidates, dots, ELBOW_ROOM * self._height)
        )

    def at(self, frame: int, time: float, shift: Array) -> Array:
        """(count, dims) as seen at a size of 1. Only a crowd follows the body's shift, turn and travel."""
        count = self._settings.distractors
        motion = self._motion(count, frame, time)
        if self.field is not None:
            return self._places[:count] + motion @ self._rotation.T
        origin = self.playlist.poses.origin[frame] * self._settings.travel
        return (self._crowd[:count] + motion + origin + shift) @ self._rotation.T

    def _motion(self, count: int, frame: int, time: float) -> Array:
        """(count, dims) about each dot's place."""
        kind = self._settings.distractor_kind
        if kind == "static":
            return np.zeros_like(self._swing[:count])
        if kind == "moving":
            return self._swing[:count] * np.sin(self._pace[:count] * time + self._phase[:count])
        paths, copied = self.playlist.poses.on_spot, self._copied[:count]
        frames = (frame + self._delay[:count]) % len(paths)
        return (paths[frames, copied] - self.playlist.centres[copied]) * self._facing[:count]


def _thinned(candidates: Array, body: Array, radius: float) -> Array:
    """Each dot of the body replaces the first place near it, so that the picture is no denser there."""
    near = distances(body[:, :2], candidates[:, :2]) < radius  # (body, candidates)
    kept = np.ones(len(candidates), bool)
    for own in near:
        kept[np.flatnonzero(own & kept)[:1]] = False
    return candidates[kept]
