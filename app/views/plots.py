"""pyqtgraph in the theme's colours."""

import pyqtgraph as pg
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QApplication

from app.theme import theme


def small_font(shrink: float = 0.85) -> QFont:
    font = QApplication.font()
    font.setPointSizeF(font.pointSizeF() * shrink)
    return font


def make_board() -> pg.GraphicsLayoutWidget:
    """One widget for all of a page's plots, which draws far faster than one each."""
    board = pg.GraphicsLayoutWidget()
    board.setBackground(theme().background)
    board.ci.setContentsMargins(6, 6, 10, 4)
    board.ci.setSpacing(4)
    return board


def make_plot(title: str, x: str = "", y: str = "", tip: str = "", **options: object) -> pg.PlotItem:
    """A quiet plot with fixed ranges. Title and axis labels are HTML: escape whatever users wrote."""
    plot = pg.PlotItem(enableMenu=False, **options)
    plot.hideButtons()
    plot.setMouseEnabled(False, False)
    plot.disableAutoRange()
    plot.setTitle(title, color=theme().text, size=f"{small_font(0.95).pointSizeF():.0f}pt", justify="left")
    plot.titleLabel.setMaximumHeight(22)
    plot.layout.setRowFixedHeight(0, 22)
    plot.setToolTip(tip and f"<p>{tip}</p>")
    for side, label in (("bottom", x), ("left", y)):
        axis = plot.getAxis(side)
        axis.setPen(theme().grid)
        axis.setTextPen(theme().muted)
        axis.setStyle(tickFont=small_font(), tickLength=3, maxTickLevel=0, maxTextLevel=0)
        axis.enableAutoSIPrefix(False)
        if label:
            axis.setLabel(label, color=theme().muted, **{"font-size": f"{small_font().pointSizeF():.0f}pt"})
    if x:
        plot.getAxis("bottom").setHeight(3 * small_font().pointSizeF() + 10)
    return plot


def density(painter: QPainter) -> float:
    """Device pixels to a logical one. pyqtgraph's pens are as wide as they say in the former."""
    return painter.deviceTransform().m11() / (painter.transform().m11() or 1)
