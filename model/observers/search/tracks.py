"""Follows dots from frame to frame, and notes which keep their distance. No view can change that."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from model.arrays import Array
from model.geometry import distances

MEMORY_SECONDS = 1.5
FASTEST = 12.0  # a distance changes by at most this many cloud sizes a second: about 7 m/s
SLACK = 0.08  # and by this many at any frame rate


class Tracks:
    """Every array is over the dots that are visible now."""

    def __init__(self) -> None:
        self.slots: Array = np.empty(0, int)
        self.position: Array = np.empty((0, 3))
        self.size = 1.0  # the median distance between two dots
        self.noise = 0.0  # the standard deviation of a dot's jitter
        self.cut = False  # whether most dots have just jumped
        self._memory: Array = np.empty((5, 0, 0))
        self._noise_samples = 0

    @property
    def distance(self) -> Array:
        """(dots, dots) its running mean."""
        return self._memory[1]

    @property
    def wobble(self) -> Array:
        """(dots, dots) the running variance of each distance, beyond what the noise explains."""
        return np.maximum(self._memory[2] - 2 * self.noise**2, 0)

    def update(self, position: Array, seconds: float) -> tuple[Array, Array]:
        """Takes (slots, 3). Returns what each earlier index, and -1, has become, and which dots are new."""
        slots = np.flatnonzero(np.isfinite(position[:, 0]))
        now = distances(position[slots])
        # Rigs stack joints in one place, and those are one dot. Only in a flat picture can two overlap.
        if np.count_nonzero(now) < now.size - len(now) and position[slots, 2].any():
            repeated = np.tril(now == 0, -1).any(axis=1)
            slots, now = slots[~repeated], now[~repeated][:, ~repeated]
        position = position[slots]
        self.size = _median(now[now > 0]) or 1.0
        limit = self.size * (SLACK + FASTEST * seconds) + 3 * self.noise
        before = self._predecessors(slots, position, now, limit)
        self._remember(now, before, limit, seconds)
        successor = np.full(len(self.slots) + 1, -1)
        successor[before[before >= 0]] = np.flatnonzero(before >= 0)
        self.slots, self.position = slots, position
        return successor, before < 0

    def dots_in(self, slots: Array) -> Array:
        """The index of the dot in each of those slots; -1 where there is none."""
        return np.where((slots[:, None] == self.slots).any(axis=1), np.searchsorted(self.slots, slots), -1)

    def _predecessors(self, slots: Array, position: Array, now: Array, limit: float) -> Array:
        """Dots keep their slots, unless nearness explains the distances much better: a new shuffle."""
        by_slot = self.dots_in(slots)
        strain = self._strain(now, by_slot)
        if len(self.slots) < 3 or len(slots) < 3 or strain < limit / 4:
            return by_slot
        drift = position.mean(axis=0) - self.position.mean(axis=0) if len(slots) == len(self.slots) else 0
        gaps = distances(position, self.position + drift)
        new, old = linear_sum_assignment(np.minimum(gaps, 2 * limit) ** 2)
        by_nearness = np.full(len(slots), -1)
        by_nearness[new] = np.where(gaps[new, old] < 2 * limit, old, -1)
        enough = 2 * (by_nearness >= 0).sum() > len(new)
        return by_nearness if enough and self._strain(now, by_nearness) < strain / 2 else by_slot

    def _strain(self, now: Array, before: Array) -> float:
        """The mean change of the distances between dots that go on, apart from a change of size."""
        kept = np.flatnonzero(before >= 0)
        if len(kept) < 3:
            return np.inf
        now, last = now[kept][:, kept], self._memory[3][before[kept]][:, before[kept]]
        return float(np.abs(now - last * now.sum() / (last.sum() + 1e-30)).mean())

    def _remember(self, now: Array, before: Array, limit: float, seconds: float) -> None:
        kept = before >= 0
        memory = np.zeros((5, *now.shape))
        if kept.any():
            memory = self._memory[:, before][:, :, before] * (kept[:, None] & kept)
        count, mean, variance, last, last_change = memory  # views
        known = last > 0
        zoom = _median(now[known] / last[known]) or 1.0
        if abs(zoom - 1) > 0.02 + self.noise / self.size:
            memory *= np.array([1, zoom, zoom**2, zoom, zoom])[:, None, None]
        change = (now - last) * known

        jumped = 3 * (np.abs(change) > limit).sum(axis=1) > known.sum(axis=1)
        self.cut = 2 * (jumped | ~kept).sum() > len(now)
        count *= ~(jumped[:, None] | jumped)
        self._measure_noise((change - last_change)[known & (count >= 2)])

        count += 1
        rate = np.maximum(1 / count, min(1, seconds / MEMORY_SECONDS))
        surprise = now - mean
        mean += rate * surprise
        variance[:] = (1 - rate) * (variance + rate * surprise**2)
        last[:], last_change[:] = now, change
        self._memory = memory

    def _measure_noise(self, second_differences: Array) -> None:
        """Two dots over three frames give √12 times the noise; a normal's median size is 0.6745."""
        if second_differences.size:
            self._noise_samples = min(self._noise_samples + 1, 10)
            estimate = _median(np.abs(second_differences)) / (0.6745 * 12**0.5)
            self.noise += (estimate - self.noise) / self._noise_samples


def _median(values: Array) -> float:
    """The upper median, 0 of nothing. np.median takes five times as long on so few values."""
    return float(np.partition(values, len(values) // 2)[len(values) // 2]) if len(values) else 0.0
