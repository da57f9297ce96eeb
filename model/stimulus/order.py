"""Which frame of the recording is shown when."""

from typing import NamedTuple

import numpy as np

from model.arrays import Array
from model.stimulus.playlist import Playlist

HOLD_SECONDS = 0.05  # of each shuffled posture; a screen could not show a new one in every recorded frame


class Order(NamedTuple):
    frame: Array  # (frames,) of the playlist
    seconds: Array  # (frames,) since the frame before


def play_order(playlist: Playlist, play: str, rng: np.random.Generator) -> Order:
    """Clips keep their turns, and each is reversed or shuffled in itself."""
    frame = np.arange(playlist.starts[-1])
    seconds = playlist.poses.seconds.copy()
    for clip, start in zip(playlist.clips, playlist.starts, strict=False):
        own = slice(start, start + len(clip))
        if play == "backward":
            frame[own] = frame[own][::-1]
            seconds[own][1:] = seconds[own][1:][::-1]
        elif play == "shuffled":
            hold = max(1, round(HOLD_SECONDS * clip.rate))
            frame[own] = rng.permutation(frame[own][::hold]).repeat(hold)[: len(clip)]
    return Order(frame, seconds)


def exposed_frames(seconds: Array, exposure: float) -> int:
    """How many frames begin within the exposure, given the seconds before each. 0 has no end."""
    onsets = np.cumsum(seconds) - seconds[0]
    return max(1, int(onsets.searchsorted(exposure - 1e-6))) if exposure else len(seconds)
