"""Whether the present settings are stable, worked out in the background."""

from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QObject, Qt, Signal

from app.tasks import Task, Tasks
from app.theme import theme
from app.views.diagrams import PlotLegend
from app.views.legend import Key
from app.views.plots import make_plot
from model.field.stability import Pulse, locked_pulse
from model.settings.field import FieldSettings

TIP = (
    "Each point is a root λ: a small disturbance of the pulse's edge grows as exp(λt). Re λ goes across, and "
    "Im λ up. The pulse is stable if all lie left of 0. The poster estimates them by an equivalent kernel. "
    "The analysis is for the idealised input at the present cycle, without noise or firing-rate fatigue."
)
SHOWN_ROOTS = 8
REACH = 1.25  # of the axes, in units of 1/τ


class Analyst(QObject):
    """One analysis at a time, and always of the newest settings: those in between are skipped."""

    answered = Signal()

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self._tasks = tasks
        self._task: Task | None = None
        self.wanted: FieldSettings | None = None
        self.analysed: FieldSettings | None = None
        self.pulse: Pulse | None = None

    @property
    def ready(self) -> bool:
        return self.wanted is not None and self.wanted == self.analysed

    def ask(self, settings: FieldSettings) -> None:
        self.wanted = settings
        if not self.ready and self._task not in self._tasks.running:
            answer = partial(self._answer, settings)
            self._task = self._tasks.start("Analysing stability", lambda _: locked_pulse(settings), answer)

    def _answer(self, settings: FieldSettings, pulse: Pulse | None) -> None:
        self.analysed, self.pulse = settings, pulse
        self.answered.emit()


class Roots:
    def __init__(self) -> None:
        self.plot = make_plot("Stability", "Growth of a disturbance (1/s)", "Oscillation (rad/s)", TIP)
        self.legend = PlotLegend(self.plot)
        self.approximate = pg.ScatterPlotItem(pen=theme().muted, brush=None, size=9)
        self.roots = pg.ScatterPlotItem(pen=None, size=6)
        self.plot.addItem(pg.InfiniteLine(0, pen=pg.mkPen(theme().muted, style=Qt.PenStyle.DashLine)))
        self.plot.addItem(self.approximate)
        self.plot.addItem(self.roots)
        self._shown: object = None

    def draw(self, analyst: Analyst) -> None:
        if analyst.analysed is None or analyst.analysed is self._shown:
            return
        self._shown, pulse, reach = analyst.analysed, analyst.pulse, REACH / analyst.analysed.tau
        growths = (pulse.growths, pulse.equivalent_growths) if pulse else (np.empty(0),) * 2
        for item, roots in zip((self.roots, self.approximate), growths, strict=True):
            roots = roots[:SHOWN_ROOTS]
            item.setData(np.minimum(roots.real, 0.45 * reach), np.clip(roots.imag, -reach, reach))
        stable = pulse is not None and pulse.stable
        colour = theme().accent if stable else theme().wrong
        self.roots.setBrush(colour)
        muted = theme().muted
        self.legend.show_keys(
            [Key("dot", colour, "exact"), Key("ring", muted, "estimated"), Key("dashed", muted, "limit")]
        )
        self.plot.setRange(xRange=(-reach, 0.5 * reach), yRange=(-1.1 * reach, 1.1 * reach), padding=0)
        word = "stable" if stable else "unstable" if pulse else "no pulse"
        self.plot.titleLabel.setText(f'Stability: <b style="color: {colour}">{word}</b>')


def verdict(analyst: Analyst) -> str:
    if not analyst.ready or analyst.analysed is None:
        return "analysing stability…"
    if analyst.pulse is None:
        return f"no single pulse can lock to a cycle of {analyst.analysed.cycle:.2f} s"
    rate = analyst.pulse.growths[0].real
    fate = f"stable: changes fade at {-rate:.1f}/s" if rate < 0 else f"unstable: changes grow at {rate:.1f}/s"
    return f"the pulse at a cycle of {analyst.analysed.cycle:.2f} s is {fate}"
