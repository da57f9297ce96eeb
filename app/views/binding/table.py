"""What the binding matrix holds: a row for each joint of each body, and a column for each dot."""

import numpy as np

from app.history import History
from app.run_info import RunInfo
from app.summary import attended, shown_bodies
from model.arrays import Array
from model.export.series import series_prefix
from model.observers.confidence import BOUND
from model.snapshot import Snapshot

MOST_COLUMNS = 120  # of a file with more points than this, only the visible ones get a column


class BindingTable:
    """One snapshot's matrices, by observer, with the dots sorted back from their shuffle."""

    def __init__(
        self, snapshot: Snapshot, info: RunInfo, chosen: int = 0, history: History | None = None
    ) -> None:
        """`chosen` is a body's place. With a `history`, its confusion matrices stand in for the binding."""
        self.snapshot, self.info = snapshot, info
        self.chosen, self.summed = chosen, history is not None
        self.labels = np.array(info.shown)  # by column
        if len(self.labels) > MOST_COLUMNS and snapshot.dots.visible.any():
            self.labels = np.sort(snapshot.truth.source[snapshot.truth.source >= 0])
        self.joint_columns = int((self.labels < info.people * len(info.points)).sum())  # they come first
        self.attended = {kind: attended(percept, chosen) for kind, percept in snapshot.percepts.items()}
        self.bodies = {kind: self._places(kind) for kind in snapshot.percepts}  # a block of rows each
        self.matrices = {
            kind: np.vstack([self._block(kind, place, history) for place in places])
            for kind, places in self.bodies.items()
        }

    def meaning_of(self, kind: str, row: int) -> tuple[int, int]:
        """The body's place, and the joint."""
        block, joint = divmod(row, len(self.info.points))
        return self.bodies[kind][block], joint

    def wrong_cells(self, kind: str) -> Array:
        """(cells, 2) rows and columns: where a joint chooses or firmly holds a dot that is not its own."""
        snapshot, joints = self.snapshot, len(self.info.points)
        if not snapshot.truth.known:
            return np.empty((0, 2), int)
        scores = [snapshot.scores[kind].of_body(place) for place in self.bodies[kind]]
        chosen = self.matrices[kind] > BOUND
        own = np.concatenate([each.person * joints + np.arange(joints) for each in scores])  # labels, by row
        if not self.summed:
            bodies = [snapshot.percepts[kind].bodies[place] for place in self.bodies[kind]]
            slots = np.concatenate([body.assignment for body in bodies])
            correct = np.concatenate([each.correct for each in scores])
            label = np.where(slots >= 0, snapshot.truth.source[slots], -1)
            drawn = np.concatenate([np.isfinite(body.posture[:, 0]) for body in bodies])
            chosen |= (label[:, None] == self.labels) & drawn[:, None]
            own = np.where(correct & (slots >= 0), label, own)  # it may be the mirror's
        return np.argwhere(chosen & (own[:, None] != self.labels))

    def _places(self, kind: str) -> list[int]:
        """In the order of the people whom they are, so that right blocks lie on the diagonal."""
        scores = self.snapshot.scores[kind]
        shown = shown_bodies(self.snapshot.percepts[kind], self.chosen)
        return sorted(shown, key=lambda place: int(scores.of_body(place).person))

    def _block(self, kind: str, place: int, history: History | None) -> Array:
        """(joints, columns)"""
        if history:
            shape = len(self.info.points), len(self.info.labels)
            return history.confusion(series_prefix(kind, place), *shape)[:, self.labels]
        sorting = self.snapshot.truth.source[:, None] == self.labels  # (slots, columns)
        return self.snapshot.percepts[kind].bodies[place].binding @ sorting
