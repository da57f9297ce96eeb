"""Legends, for plots and for figures."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from app.theme import Theme
from app.views.stage.raster import paint_labels, pixel_font
from app.views.stage.scene import LEFT, Label

TEXT, ROW, MARK, GAP = 10, 15, 20, 11  # pixels
LINES = {"line": Qt.PenStyle.SolidLine, "dashed": Qt.PenStyle.DashLine, "dotted": Qt.PenStyle.DotLine}


class Key(NamedTuple):
    mark: Literal["line", "dashed", "dotted", "dot", "ring", "bar", "frame"]
    colour: str
    text: str


def side_keys(colours: Theme) -> list[Key]:
    return [Key("line", colours.left, "body's left"), Key("line", colours.right, "body's right")]


class Legend:
    """Keys in as many rows as that width needs."""

    def __init__(self, keys: Sequence[Key], width: float, colours: Theme) -> None:
        self.theme = colours
        self._placed: list[tuple[Key, QPointF]] = []  # each with the left end of its mark
        x = self.height = 0.0
        for key in keys:
            length = MARK + QFontMetricsF(pixel_font(TEXT)).horizontalAdvance(key.text)
            if not self._placed or x + length > width:
                x, self.height = 0, self.height + ROW
            self._placed.append((key, QPointF(x, self.height - ROW / 2)))
            x += length + GAP

    def paint(self, painter: QPainter, corner: QPointF) -> None:
        painter.save()
        painter.translate(corner)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for key, start in self._placed:
            _paint_mark(painter, key, QRectF(start.x(), start.y() - 4, MARK - 5, 8))
            paint_labels(
                painter, [Label(start.x() + MARK, start.y(), key.text, self.theme.muted, TEXT, LEFT)]
            )
        painter.restore()


def _paint_mark(painter: QPainter, key: Key, box: QRectF) -> None:
    colour, middle = QColor(key.colour), box.center()
    painter.setPen(QPen(colour, 1.5, LINES.get(key.mark, Qt.PenStyle.SolidLine), Qt.PenCapStyle.FlatCap))
    painter.setBrush(colour if key.mark in ("dot", "bar") else Qt.BrushStyle.NoBrush)
    if key.mark in LINES:
        painter.drawLine(QLineF(box.left(), middle.y(), box.right(), middle.y()))
    elif key.mark in ("bar", "frame"):
        painter.drawRect(box.adjusted(1, 0, -1, 0))
    else:
        radius = 2.5 if key.mark == "dot" else 4
        painter.drawEllipse(middle, radius, radius)
