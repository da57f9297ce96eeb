"""Parts for pages that are one board of plots and drawings."""

import pyqtgraph as pg
from PySide6.QtWidgets import QSizePolicy

from app.theme import theme
from app.views.plots import make_plot, small_font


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
