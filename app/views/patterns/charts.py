"""Who follows whom, who has won lately, and how well the winner matched."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from app.theme import theme
from app.views.diagrams import Curve, Matrix, PlotLegend, PlotScale
from app.views.legend import Key
from app.views.plots import make_plot
from model.patterns.follower import HISTORY, PatternState

SHARES = {"0": 0, "50%": 0.5, "100%": 1}


class Charts:
    def __init__(self) -> None:
        self.transitions = make_plot(
            "Which pattern follows which",
            "Next pattern",
            "Last pattern",
            "How often each pattern is the next other one to win. The lateral input from the last winner k "
            "to j is tanh(−2γ/tan(w<sub>kj</sub>π)), for a probability w<sub>kj</sub> in each step.",
        )
        self.winners = make_plot(
            "The winning pattern",
            "Time (s)",
            "Pattern",
            "The pattern g with the greatest output. A learned cycle shows as a rising staircase.",
        )
        self.matches = make_plot(
            "How well it matches the motion",
            "Time (s)",
            "Match (cosine)",
            "The cosine between the input and the winning pattern, net<sub>g</sub>. Below the threshold θ, "
            "the free neuron wins and becomes a new pattern.",
        )
        self.matrix = Matrix()
        self.scale = PlotScale(self.transitions, "Share of changes", theme().heat, SHARES)
        self.legends = [
            PlotLegend(self.winners, [Key("line", theme().accent, "winner: a staircase is a learned cycle")]),
            PlotLegend(
                self.matches,
                [
                    Key("line", theme().series[1], "match"),
                    Key("dashed", theme().muted, "new pattern below this"),
                ],
            ),
        ]
        self.winner = Curve(theme().accent, 3, connect="pairs")
        self.match = Curve(theme().series[1])
        self.threshold = pg.InfiniteLine(angle=0, pen=pg.mkPen(theme().muted, style=Qt.PenStyle.DashLine))
        self.transitions.addItem(self.matrix)
        self.transitions.invertY()
        self.transitions.getViewBox().setBorder(theme().grid)
        self.winners.addItem(self.winner)
        self.matches.addItem(self.threshold)
        self.matches.addItem(self.match)
        self.matches.setYRange(0.25, 1.05, padding=0)
        self.matches.getAxis("left").setTicks([[(match, f"{match:g}") for match in (0.4, 0.6, 0.8, 1)]])
        for plot in (self.transitions, self.winners, self.matches):
            plot.getAxis("left").setWidth(44)
        for plot in (self.winners, self.matches):
            plot.setXRange(-HISTORY, 0.2, padding=0)
        self._count = -1

    def draw(self, state: PatternState, threshold: float) -> None:
        count = max(len(state.numbers), 1)
        shares = state.successions if state.numbers else np.zeros((1, 1))
        self.matrix.show_values(shares)
        if count != self._count:
            self._fit(count)
        time, place, match = state.history.T
        starts = np.flatnonzero(np.diff(place, prepend=-1) != 0)
        stops = np.append(starts[1:], len(place) - 1)[: len(starts)]
        starts, stops = (ends[np.isfinite(place[starts])] for ends in (starts, stops))
        self.winner.setData(time[np.column_stack([starts, stops]).ravel()], np.repeat(place[starts] + 1, 2))
        self.match.setData(time, match)
        self.threshold.setValue(threshold)

    def _fit(self, count: int) -> None:
        self._count, span = count, (0.5, count + 0.5)
        self.transitions.setRange(xRange=span, yRange=span, padding=0)
        self.winners.setYRange(*span, padding=0)
        for plot, side, most in (
            (self.transitions, "left", 12),
            (self.transitions, "bottom", 14),
            (self.winners, "left", 5),
        ):
            numbers = range(1, count + 1, -(-count // most))
            plot.getAxis(side).setTicks([[(number, str(number)) for number in numbers]])
