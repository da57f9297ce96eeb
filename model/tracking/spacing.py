"""Notes which dots keep their distance, and how much they jitter."""

import numpy as np

from model.arrays import Array, padded
from model.geometry import distances
from model.tracking.dots import Spacing

MEMORY_SECONDS = 1.5
FASTEST = 12.0  # a distance changes by at most this many cloud sizes a second: about 7 m/s
SLACK = 0.08  # and by this many at any frame rate
LEAST_ZOOM = 0.02  # a smaller change of all distances is the body's own doing
FIRST_SIZE_CM = 60.0  # a body's, for as long as too few dots have been seen to measure one
NOISE_FRAMES = 10  # over which the noise is averaged
NOISE_GAIN = 0.6745 * 12**0.5  # two dots over three frames give √12 times the noise; the median is 0.6745 σ


def reach(spacing: Spacing, seconds: Array) -> Array:
    """How far a dot can get in that time."""
    return spacing.size * (SLACK + FASTEST * seconds) + 3 * spacing.noise


class SpacingMeter:
    """All arrays lead with trials."""

    def __init__(self, trials: int) -> None:
        pairs = np.zeros((trials, 0, 0), np.float32)
        size = np.full(trials, FIRST_SIZE_CM)
        self.spacing = Spacing(pairs, pairs, pairs, size, np.zeros(trials), np.ones(trials, bool))
        self._variance = pairs
        self._last = pairs  # the distances in the frame before; NaN where unknown
        self._last_change = pairs
        self._noise_frames = np.zeros(trials)

    def update(self, position: Array, new: Array, seconds: Array) -> Spacing:
        """Takes (slots, dims) with NaN for a dark slot, and (slots,) which dots are new."""
        before = self.spacing
        now = distances(position).astype(np.float32)  # (slots, slots)
        seen = now > 0
        mean = padded(before.distance, now.shape)
        watched = padded(before.watched, now.shape)
        variance = padded(self._variance, now.shape)
        last = padded(self._last, now.shape)
        last_change = padded(self._last_change, now.shape)
        if new.any():
            fresh = _either(new)
            watched = watched * ~fresh
            last = np.where(fresh, np.nan, last)

        known = seen & (last > 0)
        last = np.where(known, last, np.nan)
        zoom = _median(now / last, known, 1)
        zoomed = np.abs(zoom - 1) > LEAST_ZOOM + before.noise / before.size
        if zoomed.any():
            zoom = np.where(zoomed, zoom, 1).astype(np.float32)[:, None, None]
            mean = mean * zoom
            variance = variance * zoom**2
            last = last * zoom
            last_change = last_change * zoom

        change = now - last
        too_fast = np.abs(change) > reach(before, seconds)[:, None, None]
        partners = known.sum(axis=2)  # (slots,)
        jumped = 3 * too_fast.sum(axis=2) > partners
        if jumped.any():
            watched = watched * ~_either(jumped)
            change = np.where(_either(jumped), np.nan, change)
        visible = np.isfinite(position[..., 0])
        changed = 2 * (visible & (jumped | (partners == 0))).sum(axis=1) > visible.sum(axis=1)

        noise = self._noise(change - last_change, seconds)
        step = seen * np.maximum(seconds, 1e-6).astype(np.float32)[:, None, None]
        watched = watched + step
        rate = np.minimum(step / watched.clip(1e-9, MEMORY_SECONDS), 1)
        surprise = np.where(seen, now - mean, 0)
        mean = mean + rate * surprise
        self._variance = (1 - rate) * (variance + rate * surprise**2)
        self._last = now
        self._last_change = np.where(seconds[:, None, None] > 0, change, last_change)

        wobble = np.maximum(self._variance - 2 * noise[:, None, None] ** 2, 0)
        size = _median(now, seen, before.size)
        size = np.where(visible.sum(axis=1) > 2, size, np.maximum(size, before.size))  # two dots may meet
        self.spacing = Spacing(mean, wobble, watched, size, noise, changed)
        return self.spacing

    def _noise(self, second_differences: Array, seconds: Array) -> Array:
        known = np.isfinite(second_differences)
        measured = known.any(axis=(1, 2)) & (seconds > 0)
        self._noise_frames = np.minimum(self._noise_frames + measured, NOISE_FRAMES)
        estimate = _median(np.abs(second_differences), known, 0) / NOISE_GAIN
        noise = self.spacing.noise
        return noise + measured * (estimate - noise) / np.maximum(self._noise_frames, 1)


def _either(dots: Array) -> Array:
    """(trials, slots) to the pairs that have one of those dots, (trials, slots, slots)."""
    return dots[:, :, None] | dots[:, None]


def _median(values: Array, valid: Array, otherwise: Array | float) -> Array:
    """Each trial's upper median of its valid values. np.nanmedian takes ten times as long."""
    trials = len(values)
    count = valid.sum(axis=(1, 2))
    ranked = np.sort(np.where(valid, values, np.inf).reshape(trials, -1))
    return np.where(count > 0, ranked[np.arange(trials), count // 2], otherwise).astype(float)
