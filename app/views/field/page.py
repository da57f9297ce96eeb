"""The neural field, its rival readings of the dots, and its stability."""

import numpy as np
from PySide6.QtWidgets import QVBoxLayout, QWidget

from app.controls.form import Section
from app.controls.widgets import ElidedLabel, packed
from app.run_update import RunUpdate
from app.session import Session
from app.views.diagrams import add_row
from app.views.field.activity import Activity
from app.views.field.readings import NAMES, Readings
from app.views.field.rivalry import Rivalry
from app.views.field.stability import Analyst, Roots, verdict
from app.views.page import Page
from app.views.plots import make_board
from model.arrays import Array
from model.field.follower import SAMPLE, FieldState, at_rest
from model.field.idealised import as_played
from model.field.rivalry import TOWARD
from model.field.stability import analysed_settings
from model.settings.run import RunSettings

SECTIONS = {  # title: whether it is open at first, and its settings
    "Neural field": (True, "dimensions drive upright learned_from play cycle noise bias"),
    "Adaptation": (False, "fatigue input_fatigue rate_fatigue fatigue_tau spike_adaptation pooling"),
    "Kernel and input": (False, "excitation inhibition asymmetry threshold tau strength"),
}
ONLY_FOR = {
    "field.upright": "dots",
    "field.learned_from": "dots",
    "field.play": "idealised",
    "field.cycle": "idealised",
}


class FieldPage(Page):
    title = "Neural field"
    followers = ("field",)
    lesson = (
        "Watch a pulse of firing travel through the postures as the body moves: "
        "the field gets the dots without depth, so two views fit them, and only one can win."
    )

    def __init__(self, session: Session, analyst: Analyst | None = None) -> None:
        super().__init__(session)
        self.activity, self.readings, self.rivalry, self.roots = Activity(), Readings(), Rivalry(), Roots()
        self.analyst, self.status, self.board = analyst or Analyst(session.tasks), ElidedLabel(), make_board()
        self.latest: RunUpdate | None = None
        self.analyst.answered.connect(self._redraw)
        add_row(self.board, {self.activity.plot: 5, self.readings.plot: 4}, 3)
        add_row(self.board, {self.rivalry.course: 5, self.rivalry.histogram: 4, self.roots.plot: 4}, 2)
        layout = packed(QVBoxLayout(self), 4)
        layout.addWidget(self.board, 1)
        layout.addWidget(self.status)

    def controls(self) -> list[QWidget]:
        self.sections = [
            Section(title, self.session, [f"field.{name}" for name in names.split()], expanded)
            for title, (expanded, names) in SECTIONS.items()
        ]
        self.session.changed.connect(self._offer_what_applies)
        self._offer_what_applies()
        return list(self.sections)

    def draw(self, latest: RunUpdate) -> None:
        self.latest = latest
        state = latest.snapshot.followers["field"]
        self.analyst.ask(analysed_settings(as_played(self.session.settings), state.cycle))
        self.activity.draw(state, self._predicted_edge(state, latest.settings))
        self.readings.draw(latest)
        self.rivalry.draw(state)
        self.roots.draw(self.analyst)
        self.status.show_text(f"{_seeing(state, latest)} · {verdict(self.analyst)}")

    def copy_of_plots(self, latest: RunUpdate) -> QWidget:
        copy = FieldPage(self.session, self.analyst)
        copy.draw(latest)
        return copy

    def table(self) -> dict[str, Array]:
        if self.latest is None:
            return {}
        state, pulse = self.latest.snapshot.followers["field"], self.analyst.pulse
        roots = pulse.growths if pulse else np.empty(0)
        return {
            "time (s)": SAMPLE * np.arange(1 - len(state.history), 1),
            "toward": state.history[:, 0],
            "away": state.history[:, 1],
            "dominance time (s)": np.array(state.dominance_times),
            "Re lambda (1/s)": roots.real,
            "Im lambda (1/s)": roots.imag,
            **{f"u at view {360 * view // len(state.u)}°": row for view, row in enumerate(state.u)},
        }

    def _predicted_edge(self, state: FieldState, settings: RunSettings) -> Array | None:
        """In degrees, where the idealised input now is, at the view that has won."""
        pulse, own = self.analyst.pulse, as_played(settings)
        travelling = own.drive == "idealised" and own.play not in ("shuffled", "fragment")
        if not (
            travelling
            and pulse
            and pulse.stable
            and self.analyst.analysed == analysed_settings(own, state.cycle)
        ):
            return None
        toward = np.degrees(np.arcsin(np.sin(np.radians(settings.stimulus.rotation_y))))
        view = toward if state.winner == TOWARD else 180 - toward
        edge = pulse.edge.points + np.array([-pulse.edge.centre[0], state.shown])
        return np.degrees(edge) + np.array([view, 0])

    def _offer_what_applies(self) -> None:
        for path, drive in ONLY_FOR.items():
            self.sections[0].form.controls[path].setVisible(self.session.settings.field.drive == drive)

    def _redraw(self) -> None:
        """The run may be paused, and nothing else would then show the answer."""
        if self.latest is not None and self.isVisible():
            self.draw(self.latest)


def _seeing(state: FieldState, latest: RunUpdate) -> str:
    if at_rest(state.history):
        crowded = latest.snapshot.dots.visible.sum() > len(latest.info.points)
        if crowded and latest.settings.field.drive == "dots":
            return "The field is at rest: it cannot pick a body out of other dots"
        return "The field is at rest"
    if state.winner in NAMES:
        return f"The field sees the body facing {NAMES[state.winner]}"
    return "The field is active"
