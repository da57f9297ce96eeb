"""Which frame of a trial is due, and how evenly the frames were really shown."""

from itertools import pairwise


class Presentation:
    """Frames keep to the clock: one that comes too late is dropped, so that the trial lasts as it should."""

    def __init__(self, frames: int, rate: float, onset: float) -> None:
        self.frames, self.rate, self.onset = frames, rate, onset
        self._drawn: dict[int, float] = {}  # when, by frame; the one after the last is the dark screen

    def due(self, now: float) -> int:
        return min(int((now - self.onset) * self.rate + 0.05), self.frames)

    def wait(self, now: float) -> float:
        """Seconds until the frame after the last one drawn."""
        return max(0.0, self.onset + (max(self._drawn, default=-1) + 1) / self.rate - now)

    def drew(self, frame: int, now: float) -> None:
        self._drawn.setdefault(frame, now)

    @property
    def shown(self) -> int:
        """Fewer than all if some were dropped, or if the answer came before the end."""
        return sum(frame < self.frames for frame in self._drawn)

    @property
    def dropped(self) -> int:
        return max(self._drawn, default=-1) + 1 - len(self._drawn)

    @property
    def longest(self) -> float:
        """The seconds for which one frame stayed."""
        return max((after - before for before, after in pairwise(self._drawn.values())), default=0.0)
