"""The competing views over time, and how long each spell of dominance has lasted."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from app.theme import theme
from app.views.diagrams import Curve, PlotLegend
from app.views.legend import Key
from app.views.plots import make_plot
from model.field.follower import HISTORY, SAMPLE, FieldState

BINS = 10
SPANS = (5, 10, 20, 50, 100, 200, 500)  # s: the histogram takes the first that holds nearly all spells
HEIGHTS = (0.5, 1, 2, 5, 20, 100, 1000)


class Rivalry:
    def __init__(self) -> None:
        self.course = make_plot(
            "",
            "Time (s)",
            "Activity (a.u.)",
            "The motion-pattern neurons z sum the field over all postures of a view, in arbitrary units. "
            "A reading takes over once its neurons are twice as active as its rival's.",
        )
        self.histogram = make_plot(
            "How long a view lasts",
            "Time between switches (s)",
            "Count",
            "The dominance times, counted since the field's settings last changed.",
        )
        self.course_legend, self.histogram_legend = PlotLegend(self.course), PlotLegend(self.histogram)
        self.mean = pg.InfiniteLine(pen=pg.mkPen(theme().text, style=Qt.PenStyle.DashLine))
        self.curves = [Curve(colour) for colour in theme().series[:2]]
        self.bars = pg.BarGraphItem(x=[], height=[], width=1, brush=theme().muted, pen=theme().background)
        for curve in self.curves:
            self.course.addItem(curve)
        self.course.setXRange(-HISTORY, 0.5, padding=0)
        self.course.getAxis("left").setWidth(46)
        self.histogram.addItem(self.bars)
        self.histogram.addItem(self.mean)
        self._history: object = None
        self._times: tuple[float, ...] | None = None
        self._rivals: bool | None = None

    def draw(self, state: FieldState) -> None:
        if (rivals := len(state.u) > 1) != self._rivals:
            self._rivals = rivals
            self.course.titleLabel.setText("Which view is winning" if rivals else "Response to the movement")
            names = ("toward you", "away from you") if rivals else ("motion-pattern neuron",)
            self.course_legend.show_keys(
                [Key("line", *key) for key in zip(theme().series, names, strict=False)]
            )
            self.curves[1].setVisible(rivals)
        if state.history is not self._history:
            self._history = state.history
            for curve, activity in zip(self.curves, state.history.T, strict=True):
                curve.setData(SAMPLE * np.arange(1 - len(activity), 1), activity)
            self.course.setYRange(0, 1.05 * _above(state.history.max(initial=0), HEIGHTS), padding=0)
        if state.dominance_times != self._times:
            self._times = state.dominance_times
            self._count(state.dominance_times)

    def _count(self, times: tuple[float, ...]) -> None:
        span = _above(np.quantile(times, 0.95) if times else 20, SPANS)
        counts, edges = np.histogram(np.minimum(times, span), BINS, (0, span))
        top = max(4, int(counts.max()))
        self.bars.setOpts(x=edges[:-1] + span / BINS / 2, width=span / BINS, height=counts)
        self.histogram.setRange(xRange=(0, 1.08 * span), yRange=(0, 1.1 * top), padding=0)
        self.histogram.getAxis("left").setTicks([[(tick, str(tick)) for tick in (0, top // 2, top)]])
        self.mean.setVisible(bool(times))
        keys = [Key("bar", theme().muted, "spells of one view" if times else "spells of one view: none yet")]
        if times:
            self.mean.setValue(np.mean(times))
            keys.append(Key("dashed", theme().text, f"mean {np.mean(times):.1f} s"))
        self.histogram_legend.show_keys(keys)


def _above(value: float, steps: tuple[float, ...]) -> float:
    return next((step for step in steps if step >= value), steps[-1])
