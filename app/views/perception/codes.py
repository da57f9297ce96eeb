"""The population codes of one joint, seen and expected."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from app.controls.widgets import Choice, packed, plain_label, plain_tip, spoken
from app.run_update import RunUpdate
from app.summary import attended
from app.theme import theme
from app.views.stage.raster import paint_labels
from app.views.stage.scene import Label
from model.arrays import Array

GAP, FOOT = 12, 20  # pixels
LEAST_CELLS = 22  # a code of fewer cells gets the width of this many, for its name


class CodeBars(QWidget):
    """A bar for each cell's seen activity, and a dash for its expected one."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(84)
        self.setToolTip(
            plain_tip(
                "Each cell is tuned to a place, a direction or a speed, eqs. 3.4 to 3.8. "
                "The difference between seen and expected is the prediction error."
            )
        )
        self.top = 1.0
        self.codes: dict[str, tuple[Array, Array]] = {}

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, floor, left = theme(), self.height() - FOOT, float(GAP)
        shares = [max(len(seen), LEAST_CELLS) for seen, _ in self.codes.values()]
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours.background))
            for (name, code), share in zip(self.codes.items(), shares, strict=True):
                width = (self.width() - GAP * (len(shares) + 1)) * share / sum(shares)
                seen, expected = (floor - 6) * np.clip(np.nan_to_num(code) / self.top, 0, 1)
                cell = width / len(seen)
                edges = (left + cell * np.arange(len(seen))).tolist()
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(colours.accent))
                painter.drawRects(
                    [QRectF(x, floor - h, 0.8 * cell, h) for x, h in zip(edges, seen, strict=True)]
                )
                painter.setPen(QPen(QColor(colours.text), 2, c=Qt.PenCapStyle.FlatCap))
                tops = zip(edges, floor - expected, strict=True)
                painter.drawLines([QLineF(x, y, x + 0.8 * cell, y) for x, y in tops])
                paint_labels(painter, [Label(left + width / 2, floor + 11, name, colours.muted, 11)])
                left += width + GAP


class Codes(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.joint, self.bars = Choice(), CodeBars()
        self.joint.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.joint.setAccessibleName("Joint")
        self._points: tuple[str, ...] = ()
        row = QHBoxLayout()
        row.addWidget(self.joint)
        row.addWidget(plain_label("bars: seen · dashes: expected", muted=True), 1)
        column = packed(QVBoxLayout(self), 4)
        column.addLayout(row)
        column.addWidget(self.bars)

    def draw(self, latest: RunUpdate, chosen: int) -> None:
        if latest.info.points != self._points:
            self._points = latest.info.points
            self.joint.clear()
            self.joint.addItems([spoken(point) for point in self._points])
            self.joint.setCurrentIndex(len(self._points) - 1)
        percept, joint = latest.snapshot.percept, self.joint.currentIndex()
        reading = percept.bodies[attended(percept, chosen)].reading
        pooled = bool(latest.info.pooled_cells)  # one faint code for all points
        self.joint.setHidden(pooled)
        self.bars.top = max(float(reading.seen["posture"].max()), 0.01) if pooled else 1.0
        self.bars.codes = {
            name: (seen[joint], reading.expected[name][joint]) for name, seen in reading.seen.items()
        }
        self.bars.update()
