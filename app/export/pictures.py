"""Widgets and images as PNG files."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QCoreApplication, QEvent, QPoint, QRectF, QSize
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QWidget

from app.run_update import RunUpdate
from app.views.picture import SETTLED
from app.views.stage.raster import paint_scene
from app.views.stage.view import Stage
from model.errors import FileError
from model.output import write_bytes


def save_image(image: QImage, path: Path) -> None:
    """Encoded in memory, as Qt would not say why a file cannot be written."""
    encoded = QBuffer()
    if not image.save(encoded, "PNG"):  # type: ignore[call-overload]
        raise FileError(path, "cannot be written: there is no memory for a picture of this size")
    write_bytes(path, bytes(encoded.data().data()))


def render_view(view: QWidget, size: QSize, latest: RunUpdate, draw: Callable[[], None]) -> QImage:
    """Lays the view out in the picture's shape for a moment, and paints it anew: nothing is stretched."""
    before = view.size()
    scale = min(size.width() / before.width(), size.height() / before.height())
    image = QImage(size, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(scale)
    image.fill(view.palette().window().color())
    try:
        _lay_out(view, size / scale, draw)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            view.render(painter, QPoint())
            for stage in (view, *view.findChildren(Stage)):
                if isinstance(stage, Stage) and stage.isVisible():
                    _paint_stage(painter, stage, stage.mapTo(view, QPoint()), latest)
    finally:
        _lay_out(view, before, draw)
    image.setDevicePixelRatio(1)
    return image


def _lay_out(view: QWidget, size: QSize, draw: Callable[[], None]) -> None:
    view.resize(size)
    for child in view.findChildren(QWidget):
        QCoreApplication.sendPostedEvents(child, QEvent.Type.LayoutRequest)
    draw()


def _paint_stage(painter: QPainter, stage: Stage, corner: QPoint, latest: RunUpdate) -> None:
    """OpenGL has only the screen's pixels to give."""
    box = QRectF(stage.rect()).translated(corner)
    scene = stage.builder.compose(latest.snapshot, latest.info, stage.session.settings.camera, box, SETTLED)
    painter.fillRect(box, QColor(scene.background))
    paint_scene(painter, scene)
