"""Figures for a paper: the scene, the binding matrix or a page's plots, as vector graphics on white."""

import pyqtgraph as pg
from PySide6.QtCore import QCoreApplication, QEvent, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter

from app.export.vector import encoded
from app.run_update import RunUpdate
from app.theme import LIGHT, borrowed
from app.views.figure_keys import figure_keys
from app.views.legend import Legend
from app.views.page import Page
from app.views.picture import Renderer
from model.snapshot import Snapshot

TIGHTER = 1.2  # than a picture, since a figure is printed small
PLOTS_SIZE = QSizeF(850, 478)  # pixels, at least
MARGIN = 10


def scene_figure(suffix: str, shape: QSizeF, renderer: Renderer, snapshot: Snapshot) -> bytes:
    """Takes a renderer in the light theme."""
    size = shape / (TIGHTER * renderer.scale(shape))
    keys = figure_keys(renderer.table(snapshot), renderer.views, renderer.camera.bones, LIGHT)
    legend = Legend(keys, size.width() - 2 * MARGIN, LIGHT)
    above = size.height() - legend.height - MARGIN / 2

    def paint(painter: QPainter) -> None:
        renderer.paint(painter, snapshot, QSizeF(size.width(), above))
        legend.paint(painter, QPointF(MARGIN, above))

    return encoded(suffix, size, paint)


def plots_pdf(shape: QSizeF, page: Page, latest: RunUpdate) -> bytes:
    """Not as an SVG: many viewers would stretch its pens with the axes."""
    size = shape.scaled(PLOTS_SIZE, Qt.AspectRatioMode.KeepAspectRatioByExpanding)
    box = QRectF(QPointF(), size)
    with borrowed(LIGHT):
        plots = page.copy_of_plots(latest)
        (board,) = plots.findChildren(pg.GraphicsLayoutWidget)
        try:
            return encoded(".pdf", size, lambda painter: _paint_board(painter, board, box))
        finally:
            plots.deleteLater()
            QCoreApplication.sendPostedEvents(plots, QEvent.Type.DeferredDelete)


def _paint_board(painter: QPainter, board: pg.GraphicsLayoutWidget, box: QRectF) -> None:
    scene = board.scene()
    board.ci.setGeometry(box)
    for _ in range(3):  # a legend's height follows its width, and the plots follow that
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        scene.prepareForPaint()
    for item in scene.items():
        item.setCacheMode(item.CacheMode.NoCache)  # or titles would be pictures
        if isinstance(item, pg.GraphicsItem):
            item.setExportMode(True, {"antialias": True})
    scene.render(painter, box, box)
