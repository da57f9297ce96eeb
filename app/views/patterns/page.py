"""The pattern network as it learns, replays and turns the view."""

import numpy as np
from PySide6.QtWidgets import QVBoxLayout, QWidget

from app.controls.form import Section
from app.controls.widgets import ElidedLabel, packed, quiet_button
from app.run_update import RunUpdate
from app.session import Session
from app.views.diagrams import by_share
from app.views.page import Page
from app.views.patterns.charts import Charts
from app.views.patterns.ring import Ring
from app.views.plots import make_board
from model.arrays import Array
from model.geometry import degrees_between
from model.patterns.follower import PatternState

CONTROLS = "input learning threshold margin chance turning"


class PatternsPage(Page):
    title = "Patterns"
    followers = ("patterns",)
    lesson = (
        "Watch the network cut the movement into patterns: "
        "each new stretch adds a small body to the ring, until the winner just goes round."
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.ring, self.charts, self.status, self.board = Ring(), Charts(), ElidedLabel(), make_board()
        self.state: PatternState | None = None
        self.board.addItem(self.ring.plot, 0, 0, rowspan=3)
        grid = self.board.ci.layout
        shares = {self.charts.transitions: 6, self.charts.winners: 5, self.charts.matches: 5}
        for row, (plot, share) in enumerate(shares.items()):
            self.board.addItem(plot, row, 1)
            grid.setRowStretchFactor(row, share)
        for plot in self.board.ci.items:
            by_share(plot)
        for column, share in enumerate((5, 4)):
            grid.setColumnStretchFactor(column, share)
        layout = packed(QVBoxLayout(self), 4)
        layout.addWidget(self.board, 1)
        layout.addWidget(self.status)

    def controls(self) -> list[QWidget]:
        section = Section("Pattern network", self.session, [f"patterns.{name}" for name in CONTROLS.split()])
        tip = "Forgets every pattern, and the turn of the view. The observer goes on."
        self.forget = quiet_button("Forget the patterns", "reset", tip, self.session.forget_patterns)
        section.addWidget(self.forget)
        return [section]

    def draw(self, latest: RunUpdate) -> None:
        self.state = state = latest.snapshot.followers["patterns"]
        self.ring.draw(state, latest.info, bool(latest.snapshot.dots.flat))
        self.charts.draw(state, self.session.settings.patterns.threshold)
        self.status.show_text(_summary(state, latest.settings.patterns.learning))
        self.status.setToolTip(f"The neurons' noise is γ = {state.gamma:.2g}")

    def copy_of_plots(self, latest: RunUpdate) -> QWidget:
        copy = PatternsPage(self.session)
        copy.draw(latest)
        return copy

    def table(self) -> dict[str, Array]:
        if self.state is None:
            return {}
        time, place, match = self.state.history.T
        rows = {f"after pattern {number}": row for number, row in enumerate(self.state.successions, 1)}
        return {"time (s)": time, "winner": place + 1, "match": match, **rows}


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
    return f"{count} pattern{'s' * (count != 1)} · view turned by {turned:.0f}° · {doing}"
