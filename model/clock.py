"""Fixed steps within frames of any length, so that a model's results do not depend on the frame rate."""

from collections.abc import Iterator

LONGEST_FRAME = 1.0  # s; a longer gap in a recording is not simulated in full


class Clock:
    def __init__(self, step: float) -> None:
        self.step = step
        self.ticks = 0
        self._ahead = 0.0  # seconds since the last tick

    @property
    def time(self) -> float:
        return self.ticks * self.step

    def through(self, seconds: float) -> Iterator[float]:
        """For each tick within the next frame, how far through the frame it falls, up to 1."""
        seconds = min(seconds, LONGEST_FRAME)
        self._ahead += seconds
        while self._ahead >= self.step - 1e-9:
            self._ahead -= self.step
            self.ticks += 1
            yield 1 - self._ahead / seconds
