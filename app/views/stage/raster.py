"""Draws a scene with QPainter: where there is no OpenGL, and for pictures and videos."""

from functools import lru_cache

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPaintEngine, QPainter, QPaintEvent, QPen, QTransform
from PySide6.QtWidgets import QWidget

from app.theme import theme
from app.views.stage.scene import DASH_PERIOD, DASHED, RING, RING_WIDTH, Backdrop, Label, Scene

REACH = 2000  # pixels that a label may extend from its anchor


def is_vector(painter: QPainter) -> bool:
    return painter.paintEngine().type() in (QPaintEngine.Type.Pdf, QPaintEngine.Type.SVG)


def paint_scene(painter: QPainter, scene: Scene) -> None:
    paint_backdrops(painter, scene.backdrops)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    clipped = None
    for x0, y0, x1, y1, radius, style, red, green, blue, alpha, *clip in scene.strokes().tolist():
        if clip != clipped:
            painter.setClipRect(QRectF(QPointF(*clip[:2]), QPointF(*clip[2:])))
            clipped = clip
        colour = QColor.fromRgbF(red, green, blue, alpha)
        if style == RING:
            painter.setPen(QPen(colour, radius * RING_WIDTH))
            painter.drawEllipse(QPointF(x0, y0), *[radius * (1 - RING_WIDTH / 2)] * 2)
            continue
        if (x0, y0) == (x1, y1):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            painter.drawEllipse(QPointF(x0, y0), radius, radius)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            continue
        pen = QPen(colour, 2 * radius, c=Qt.PenCapStyle.RoundCap)
        if style == DASHED:
            pen.setDashPattern([0.5, (DASH_PERIOD - 1) / 2])
        painter.setPen(pen)
        painter.drawLine(QLineF(x0, y0, x1, y1))
    painter.restore()
    paint_labels(painter, scene.labels)


def paint_backdrops(painter: QPainter, backdrops: list[Backdrop]) -> None:
    for backdrop in backdrops:
        corner, right, below = backdrop.corners
        painter.save()
        painter.setClipRect(backdrop.clip)
        painter.setOpacity(backdrop.opacity)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setTransform(QTransform(*(right - corner), *(below - corner), *corner), combine=True)
        painter.drawImage(QRectF(0, 0, 1, 1), backdrop.image)
        painter.restore()


def paint_labels(painter: QPainter, labels: list[Label]) -> None:
    before = {Qt.AlignmentFlag.AlignLeft: 0, Qt.AlignmentFlag.AlignRight: REACH}
    for label in labels:
        painter.setFont(pixel_font(round(label.size), label.bold))
        painter.setPen(QColor(label.colour))
        box = QRectF(label.x - before.get(label.align, REACH / 2), label.y - REACH / 2, REACH, REACH)
        painter.drawText(box, label.align | Qt.AlignmentFlag.AlignVCenter, label.text)


@lru_cache(maxsize=64)
def pixel_font(size: int, bold: bool = False) -> QFont:
    font = QFont()
    font.setPixelSize(max(size, 1))
    font.setBold(bold)
    return font


class RasterCanvas(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.scene = Scene(theme().background)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(self.scene.background))
            paint_scene(painter, self.scene)
