"""The pattern network as it learns, replays and turns the view."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QVBoxLayout, QWidget

from app.controls.form import Section
from app.controls.widgets import ElidedLabel, packed, quiet_button
from app.moment import Moment
from app.session import Session
from app.views.diagrams import by_share
from app.views.page import Page
from app.views.patterns.charts import Charts
from app.views.patterns.ring import Ring
from app.views.plots import make_board
from model.arrays import Array
from model.geometry import degrees_between
from model.gestalt.model import GestaltModel
from model.motion.motion import Motion
from model.patterns.follower import PatternFollower, PatternState
from model.settings.run import RunSettings

CONTROLS = "input learning threshold margin chance turning"


class PatternsPage(Page):
    title = "Patterns"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.ring, self.charts, self.status, self.board = Ring(), Charts(), ElidedLabel(), make_board()
        self.state: PatternState | None = None
        self.board.addItem(self.ring.plot, 0, 0, rowspan=3)
        grid = self.board.ci.layout
        shares = {self.charts.transitions: 7, self.charts.winners: 5, self.charts.matches: 5}
        for row, (plot, share) in enumerate(shares.items()):
            self.board.addItem(plot, row, 1)
            grid.setRowStretchFactor(row, share)
        for plot in self.board.ci.items:
            by_share(plot)
        for column, share in enumerate((4, 3)):
            grid.setColumnStretchFactor(column, share)
        layout = packed(QVBoxLayout(self), 4)
        layout.addWidget(self.board, 1)
        layout.addWidget(self.status)

    def controls(self) -> list[QWidget]:
        section = Section("Pattern network", self.session, [f"patterns.{name}" for name in CONTROLS.split()])
        tip = "Forgets every pattern, and the turn of the view. The observer goes on."
        self.forget = quiet_button("Forget the patterns", "reset", tip, self._forget)
        section.addWidget(self.forget)
        return [section]

    @staticmethod
    def follower(model: GestaltModel, clips: Sequence[Motion], settings: RunSettings) -> PatternFollower:
        return PatternFollower(len(model.points), settings.patterns, settings.seed)

    def draw(self, moment: Moment) -> None:
        self.state = moment.state
        self.ring.draw(moment.state, moment.cast, bool(moment.snapshot.dots.flat))
        self.charts.draw(moment.state, self.session.settings.patterns.threshold)
        self.status.show_text(_summary(moment.state, moment.settings.patterns.learning))

    def table(self) -> dict[str, Array]:
        if self.state is None:
            return {}
        time, place, match = self.state.history.T
        rows = {f"after pattern {number}": row for number, row in enumerate(self.state.successions, 1)}
        return {"time (s)": time, "winner": place + 1, "match": match, **rows}

    def _forget(self) -> None:
        self.session.tell_follower(PatternFollower.forget)


def _summary(state: PatternState, learning: bool) -> str:
    count = len(state.numbers)
    if not count and (state.replaying or not learning):
        return "Nothing is learned yet. Show the dots, and tick Input and Learning."
    if state.replaying:
        doing = "replaying without input"
    elif state.winner is None:
        doing = "waiting for a moving body"
    else:
        doing = "learning" if learning else "learning is off: rotate the dots, and the view turns them back"
    turned = degrees_between(state.view, np.eye(3))
    parts = [
        f"{count} pattern{'s' * (count != 1)}",
        f"γ = {state.gamma:.2g}",
        f"view turned by {turned:.0f}°",
        doing,
    ]
    return " · ".join(parts)
