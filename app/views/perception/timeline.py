"""The errors, the confidence and the belief over time."""

import math

import numpy as np
from PySide6.QtCore import QEvent, QObject, QRectF
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from app.controls.widgets import packed, spoken
from app.history import History
from app.run_update import RunUpdate
from app.summary import attended
from app.theme import theme
from app.views.perception.traces import BINS, TEXT, Lanes, Series, Traces
from app.views.plots import make_board, make_plot
from app.views.stage.raster import pixel_font
from model.export.series import series_prefix

SPANS = (60, 240, 600, 1200, 2400, 6000, 24_000, 72_000, 280_000)  # steps across a plot
USUAL_SPAN = 1200
MARGIN = 0.04  # of a plot's height, so that a curve at 0 clears the axis
LANE_NAMES = 74  # pixels beside the right-hand plots, for the names of the actions
HEADROOM = 0.2  # for the legend and the names of marks

# name: title, the least top of its axis, and meaning
PLOTS = {
    "fbe": (
        "Binding error",
        5.0,
        "FBE = Σ<sub>j</sub> √((1 − w<sub>jj</sub>)² + Σ<sub>i≠j</sub> w<sub>ij</sub>²), eq. 3.18: "
        "0 if each joint j is bound to its own dot alone. Dotted lines mark your changes.",
    ),
    "confidence": ("Confidence", 1.0, "The observer's own belief that the whole binding is right."),
    "od": (
        "Orientation error (°)",
        20.0,
        "OD = arccos((trace(R R<sub>true</sub><sup>T</sup>) − 1)/2), eq. 3.25: "
        "the angle by which the understood body is still turned.",
    ),
    "td": (
        "Translation error (cm)",
        10.0,
        "TD, eq. 3.26: the distance that remains after the observer's transform has undone the stimulus's.",
    ),
    "error": (
        "Prediction error",
        0.01,
        "Σ (seen − expected)² over the population code of each submodality. It needs no truth.",
    ),
    "belief": (
        "Action belief",
        1.0,
        "The stronger a lane's colour, the better that action predicts the body.",
    ),
}
ABOUT_BINDING = ("fbe", "confidence")
SUBMODALITIES = ("posture", "direction", "magnitude")


def round_up(value: float) -> float:
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in (1, 2, 4, 6, 10) if step * power >= value)


class Timeline(QWidget):
    """The axis of steps grows in stages, then turns like pages. Scrolling shows more or less of the past."""

    def __init__(self) -> None:
        super().__init__()
        self.board, self.longest = make_board(), USUAL_SPAN
        self.board.viewport().installEventFilter(self)
        self.setMinimumSize(420, 270)
        layout = packed(QVBoxLayout(self))
        layout.addWidget(self.board)
        self.plots, self.traces = {}, {}
        for place, (name, (title, _, meaning)) in enumerate(PLOTS.items()):
            last_row = place >= len(PLOTS) - 2
            plot = self.plots[name] = make_plot(title, tip=meaning)
            plot.getAxis("left").setWidth(LANE_NAMES if place % 2 else 32)
            plot.getAxis("bottom").setStyle(showValues=last_row, tickLength=3 * last_row)
            self.traces[name] = Lanes() if name == "belief" else Traces(names_marks=name == "fbe")
            plot.addItem(self.traces[name])
            self.board.addItem(plot, *divmod(place, 2))
        names = self.plots["belief"].getAxis("left")
        names.setStyle(
            tickLength=0, tickFont=pixel_font(TEXT), hideOverlappingLabels=False, textFillLimits=[]
        )
        self.board.ci.layout.setColumnStretchFactor(0, 11)
        self.board.ci.layout.setColumnStretchFactor(1, 11)
        for row, share in enumerate((9, 9, 19)):
            self.board.ci.layout.setRowStretchFactor(row, share)
        self._tops: dict[str, float] = {}
        self._checked = 0  # the steps that are drawn
        self._offered = 0  # and those at the last call
        self._turned = 0

    def draw(self, latest: RunUpdate, chosen: int) -> None:
        history, steps = latest.history, latest.history.steps
        span = next((span for span in SPANS if span >= min(steps, self.longest)), SPANS[-1])
        running = steps > self._offered
        self._offered = steps
        if running and 0 < steps - self._checked < span / BINS:  # less than a pixel is new
            return
        start = max(0, math.ceil((steps - span) / (span // 4))) * (span // 4)
        for name, traces in self.traces.items():
            series, old = self._series(name, latest, chosen), traces.area
            same = (history, series, start, span) == (traces.history, traces.series, old.left(), old.width())
            top = self._tops[name] if same else PLOTS[name][1]
            if name not in ("confidence", "belief"):
                peak = _peak(history, series, self._checked if same else start, steps)
                top = round_up(peak) if peak > top * (1 + MARGIN) else top
            self._tops[name] = top
            area = QRectF(start, -MARGIN * top, span, top * (1 + MARGIN + HEADROOM))
            if area != old:
                self._set_axes(name, area, top)
            traces.show_history(history, steps, series, area, self._note(name, latest))
            if isinstance(traces, Lanes) and not same:
                self.plots[name].getAxis("left").setTicks([traces.names()])
        self._checked = steps

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QWheelEvent):
            return False
        self._turned += event.angleDelta().y()  # a touchpad sends parts of a notch of 120
        notches = math.trunc(self._turned / 120)
        self._turned -= 120 * notches
        self.longest = SPANS[int(np.clip(SPANS.index(self.longest) - notches, 0, len(SPANS) - 1))]
        return True

    def _set_axes(self, name: str, area: QRectF, top: float) -> None:
        plot = self.plots[name]
        plot.setRange(area, padding=0)
        if name != "belief":
            plot.getAxis("left").setTicks([[(value, f"{value:.3g}") for value in (0, top / 2, top)]])
        every = area.width() // 4 * (1 if area.right() < 1500 else 2)
        first, *later = np.arange(area.left() + area.width() // 4, area.right(), every)
        plot.getAxis("bottom").setTicks(
            [[(first, f"step {first:.0f}"), *((at, f"{at:.0f}") for at in later)]]
        )

    def _series(self, name: str, latest: RunUpdate, chosen: int) -> tuple[Series, ...]:
        if name in ABOUT_BINDING and latest.info.pooled_cells:
            return ()
        bodies = _plotted_bodies(latest, chosen)
        if name == "belief":
            return tuple(
                Series(f"{body.name}.belief.{action}", body.colour, spoken(action) * (body is bodies[0]))
                for action in latest.info.actions
                for body in bodies
            )
        if name == "error":
            return tuple(
                Series(f"{body.name}.error.{part}", colour, part * (body is bodies[0]), body is not bodies[0])
                for body in bodies
                for part, colour in zip(SUBMODALITIES, theme().series[3:], strict=False)
                if part in latest.snapshot.percept.reading.errors
            )
        return tuple(
            Series(f"{body.name}.{name}", body.colour, body.legend * (name == "od")) for body in bodies
        )

    def _note(self, name: str, latest: RunUpdate) -> str:
        if name == "belief" and not latest.info.actions:
            return "this model knows no actions"
        if name in ABOUT_BINDING and latest.info.pooled_cells:
            return "nothing to bind"
        if name in ("fbe", "od", "td") and not latest.snapshot.truth.known:
            return "no truth for these dots"
        return ""


def _plotted_bodies(latest: RunUpdate, chosen: int) -> list[Series]:
    """One for each observer, with the start of its series' names."""
    percepts, bodies = latest.snapshot.percepts, []
    for order, (kind, percept) in enumerate(percepts.items()):
        place = attended(percept, chosen)
        if len(percepts) > 1:
            colour, legend = theme().observer(order), kind
        else:
            colour, legend = theme().body(place), f"body {place + 1}" * (len(percept.bodies) > 1)
        bodies.append(Series(series_prefix(kind, place), colour, legend))
    return bodies


def _peak(history: History, series: tuple[Series, ...], start: int, stop: int) -> float:
    values = np.concatenate([[0], *(history.series(each.name, start, stop) for each in series)])
    return float(values[np.isfinite(values)].max())
