"""The losses of a training that is under way."""

import html

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from app.controls.widgets import packed
from app.dialogs.parts import row
from app.theme import theme
from app.views.plots import make_board, make_plot
from model.gestalt.descent import Losses

CURVE_POINTS = 100
REDRAW_MS = 200


class LossPlots(QWidget):
    """A plot for each network, since their losses differ by orders of magnitude."""

    def __init__(self) -> None:
        super().__init__(visible=False, minimumHeight=170, maximumHeight=170)
        self.losses: Losses = {}
        self.curves: dict[str, pg.PlotDataItem] = {}
        self.board = make_board()
        self.setLayout(packed(row(self.board, stretch=0)))
        self._timer = QTimer(self, interval=REDRAW_MS)
        self._timer.timeout.connect(self._draw)

    def follow(self, losses: Losses) -> None:
        """Draws them again and again, as another thread adds to them."""
        self.losses = losses
        self.curves = {}
        self.board.clear()
        self.board.setBackground(theme().background)  # the dialog outlives a change of theme
        self.show()
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        self._draw()

    def _draw(self) -> None:
        for name, values in list(self.losses.items()):
            if name not in self.curves:
                y_label = "" if self.curves else "Loss"  # only the first plot has it
                plot = make_plot(html.escape(name.capitalize()), "Update", y_label)
                plot.enableAutoRange()
                self.board.addItem(plot)
                self.curves[name] = plot.plot(pen=pg.mkPen(theme().accent, width=1.5), antialias=True)
            self.curves[name].setDownsampling(max(1, len(values) // CURVE_POINTS), method="mean")
            self.curves[name].setData(np.array(values[:]))
