"""When the next step is due."""

import time

SPEEDS = (0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0)
SLOWEST = 0.08  # share of the chosen speed at a slow start
SLOW_STEPS = 9.6  # a second, as that makes at 120 Hz. A video with fewer frames would seem to stand still
SLOW_SECONDS = (1.2, 4.0)  # at least, and at most while the observer is unsure
RISE_SECONDS = 1.5
SURE = 0.4  # flat dots never get past 0.5
ARREARS_SECONDS = 0.1  # lost time beyond this is not made up


class Pace:
    """Real time, times a speed. After a reset, time starts slowly, so that binding can be watched."""

    def __init__(self) -> None:
        self.speed, self.slow_start = 1.0, True
        self._slowest = SLOWEST
        self.restart()

    @property
    def slowing(self) -> float:
        """From SLOWEST up to 1."""
        return self._slowest ** (1 - self._risen) if self.slow_start else 1.0

    def restart(self) -> None:
        self._watched = self._risen = 0.0
        self.resume()

    def resume(self) -> None:
        self._due = time.perf_counter()

    def wait(self) -> float:
        """Seconds until the next step."""
        return max(0.0, self._due - time.perf_counter())

    def advance(self, seconds: float, confidence: float) -> None:
        """Books a step that showed that much of the recording."""
        self._slowest = min(max(SLOWEST, SLOW_STEPS * seconds), 1.0)
        length = seconds / (self.speed * self.slowing)
        self._due = max(self._due + length, time.perf_counter() - ARREARS_SECONDS)
        self._watched += length
        if self._risen or self._watched >= SLOW_SECONDS[not confidence >= SURE]:
            self._risen = min(1.0, self._risen + length / RISE_SECONDS)
