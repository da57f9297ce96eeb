"""Which step to show, so that the dots move evenly although an observer's steps take uneven times."""

from app.history import History
from app.views.stage.camera import eased
from model.snapshot import Snapshot

LAG_SECONDS = 0.08  # behind the newest step


class Playout:
    def __init__(self) -> None:
        self._history: History | None = None
        self._step = 0.0

    def next(self, history: History, seconds: float) -> Snapshot:
        """`seconds` have passed since the last call."""
        snapshots = list(history.snapshots)
        newest = int(snapshots[-1].step)
        if history is not self._history:
            self._history, self._step = history, newest
        self._step += (newest - self._step) * eased(seconds, LAG_SECONDS)
        behind = newest - round(self._step)
        return snapshots[max(0, len(snapshots) - 1 - behind)]
