"""Parts for pages that are one board of plots and drawings."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy

from app.theme import theme
from app.views.colour_map import paint_cells, paint_scale, shaded
from app.views.legend import TEXT, Key, Legend
from app.views.plots import density, make_plot, small_font
from app.views.stage.raster import paint_labels
from app.views.stage.scene import Label
from model.arrays import Array

SCALE_WIDTH = 66  # pixels


def make_picture(title: str, tip: str, x: tuple[float, float], y: tuple[float, float]) -> pg.PlotItem:
    """A plot without axes that shows at least those ranges, undistorted."""
    plot = make_plot(title, tip=tip)
    plot.hideAxis("left")
    plot.hideAxis("bottom")
    plot.setAspectLocked()
    plot.getViewBox().sigResized.connect(lambda box: box.setRange(xRange=x, yRange=y, padding=0))
    return plot


class Caption(pg.TextItem):
    def __init__(self, plot: pg.PlotItem, x: float, y: float, text: str = "") -> None:
        super().__init__(text, theme().muted, anchor=(0.5, 0.5))
        self.setFont(small_font())
        self.setPos(x, y)
        plot.addItem(self)


class Curve(pg.PlotCurveItem):
    """As wide at any pixel density. NaN leaves a gap."""

    def __init__(
        self,
        colour: str,
        width: float = 1,
        style: Qt.PenStyle = Qt.PenStyle.SolidLine,
        connect: str = "finite",
    ) -> None:
        super().__init__(pen=pg.mkPen(colour, style=style), connect=connect, antialias=True)
        self._width = width
        if style == Qt.PenStyle.SolidLine:
            self.setSegmentedLineMode("on")  # a wide path is slow to draw

    def paint(self, painter: QPainter, *arguments: object) -> None:
        self.opts["pen"].setWidthF(self._width * density(painter))
        super().paint(painter, *arguments)


class PlotLegend(pg.GraphicsWidget):
    """Under a plot's title, where it covers no curve."""

    def __init__(self, plot: pg.PlotItem, keys: Sequence[Key] = ()) -> None:
        super().__init__()
        self.keys: Sequence[Key] = ()
        unused = plot.getAxis("top")
        plot.layout.removeItem(unused)
        plot.layout.addItem(unused, 4, 1)  # outside the layout, its destruction can crash
        plot.layout.addItem(self, 1, 1)
        self.geometryChanged.connect(self._wrap)
        self.show_keys(keys)

    def show_keys(self, keys: Sequence[Key]) -> None:
        if keys != self.keys:
            self.keys = keys
            self._wrap()

    def paint(self, painter: QPainter, *_: object) -> None:
        self._legend.paint(painter, QPointF(4, 0))

    def _wrap(self) -> None:
        self._legend = Legend(self.keys, self.width() - 4, theme())
        self.setFixedHeight(self._legend.height + 3)
        self.update()


class PlotScale(pg.GraphicsWidget):
    """The scale of a colour map, beside its plot. Each tick has its share of the way through the table."""

    def __init__(self, plot: pg.PlotItem, title: str, table: Array, ticks: Mapping[str, float]) -> None:
        super().__init__()
        self.title, self.table, self.ticks = title, table, ticks
        self.setFixedWidth(SCALE_WIDTH)
        plot.layout.addItem(self, 2, 3)

    def show_ticks(self, ticks: Mapping[str, float]) -> None:
        if ticks != self.ticks:
            self.ticks = ticks
            self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        bar = QRectF(8, TEXT / 2, 7, self.height() - TEXT)
        paint_scale(painter, bar, self.table, self.ticks, theme())
        painter.translate(self.width() - 0.7 * TEXT, self.height() / 2)
        painter.rotate(-90)
        paint_labels(painter, [Label(0, 0, self.title, theme().muted, TEXT)])


class Matrix(pg.GraphicsObject):
    """Values from 0 to 1. The cell of the first row and column lies about (1, 1)."""

    def __init__(self) -> None:
        super().__init__()
        self.values: Array = np.zeros((1, 1))

    def show_values(self, values: Array) -> None:
        self.prepareGeometryChange()
        self.values = values
        self.update()

    def boundingRect(self) -> QRectF:
        rows, columns = self.values.shape
        return QRectF(0.5, 0.5, columns, rows)

    def paint(self, painter: QPainter, *_: object) -> None:
        paint_cells(painter, self.boundingRect(), shaded(self.values, theme().heat))


def by_share(item: pg.GraphicsWidget) -> None:
    """Lets the layout's stretch factors alone decide the item's size."""
    item.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)


def add_row(board: pg.GraphicsLayoutWidget, shares: dict[pg.PlotItem, int], share: int) -> None:
    """Plots side by side, with their shares of the width, in a row with its share of the height."""
    grid = board.ci.layout
    row = board.addLayout(grid.rowCount(), 0)
    row.setContentsMargins(0, 0, 0, 0)
    row.setSpacing(12)
    by_share(row)
    grid.setRowStretchFactor(grid.rowCount() - 1, share)
    for column, (plot, width) in enumerate(shares.items()):
        by_share(plot)
        row.addItem(plot, 0, column)
        row.layout.setColumnStretchFactor(column, width)
