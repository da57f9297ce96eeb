"""The binding matrix: a row for each joint and a column for each dot."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip, QWidget

from app.controls.widgets import plain_tip, spoken
from app.moment import Cast, Moment
from app.theme import Theme, theme
from app.verdict import wrong_joints
from app.views.stage.raster import paint_labels, pixel_font
from app.views.stage.scene import LEFT, RIGHT, Label
from model.arrays import Array
from model.run import Snapshot

MEANING = (
    "How strongly each dot is bound to each joint, from 0 to 1. The observer gets the dots shuffled; "
    "here they are sorted back, so that a right binding is the diagonal. A framed cell is a wrong choice."
)
FAINT = 0.05  # a weaker bond is hardly a choice
TITLE, FOOT, MARGIN = 28, 20, 10  # pixels


def heat_image(values: Array, table: Array) -> QImage:
    """(rows, columns) from 0 to 1, as an image of a pixel each."""
    pixels = np.ascontiguousarray(table[(np.clip(np.nan_to_num(values), 0, 1) * 255).astype(int)])
    return QImage(
        pixels.data, pixels.shape[1], pixels.shape[0], pixels.strides[0], QImage.Format.Format_RGB888
    ).copy()


class BindingChart:
    """One snapshot's matrices, laid out in a box. It paints in the window and in pictures alike."""

    def __init__(
        self, snapshot: Snapshot, cast: Cast, box: QRectF, colours: Theme, scale: float = 1.0
    ) -> None:
        self.snapshot, self.cast, self.box, self.theme, self.scale = snapshot, cast, box, colours, scale
        source = snapshot.truth.source
        self.slots = np.argsort(source)[(source < 0).sum() :]  # by column
        rows = box.adjusted(0, TITLE * scale, -MARGIN * scale, -FOOT * scale)
        self._font_size = min(11 * scale, max(0.86 * rows.height() / len(cast.points), 8 * scale))
        metrics = QFontMetricsF(pixel_font(round(self._font_size)))
        widest = metrics.horizontalAdvance(max(cast.points, key=len))
        rows.setLeft(rows.left() + min(widest + 2 * MARGIN * scale, box.width() / 3))
        width = (rows.width() + MARGIN * scale) / len(snapshot.percepts)
        self.grids = {
            kind: QRectF(rows.left() + place * width, rows.top(), width - MARGIN * scale, rows.height())
            for place, kind in enumerate(snapshot.percepts)
        }
        self.cells = rows

    def cell_at(self, point: QPointF) -> tuple[str, int, int] | None:
        """The observer, the joint and the slot."""
        for kind, grid in self.grids.items():
            row = int((point.y() - grid.top()) / grid.height() * len(self.cast.points))
            column = int((point.x() - grid.left()) / grid.width() * len(self.slots))
            if grid.contains(point) and row < len(self.cast.points) and column < len(self.slots):
                return kind, row, int(self.slots[column])
        return None

    def paint_cells(self, painter: QPainter, pointed: tuple[int, int] | None = None) -> None:
        columns = {slot: column for column, slot in enumerate(self.slots.tolist())}
        for kind, grid in self.grids.items():
            percept = self.snapshot.percepts[kind]
            painter.drawImage(grid, heat_image(percept.binding[:, self.slots], self.theme.heat))
            painter.setPen(QPen(QColor(self.theme.grid), self.scale))
            painter.drawRect(grid)
            painter.setPen(QPen(QColor(self.theme.wrong), 1.5 * self.scale))
            for joint in np.flatnonzero(wrong_joints(self.snapshot, kind, self.cast)).tolist():
                slot = int(percept.assignment[joint])
                if slot in columns and percept.binding[joint, slot] > FAINT:
                    painter.drawRect(self._cell(grid, joint, columns[slot]))
            if pointed:
                painter.setPen(QPen(QColor(self.theme.text), 1.5 * self.scale))
                for column in np.flatnonzero(self.snapshot.truth.source[self.slots] == pointed[1]).tolist():
                    painter.drawRect(self._cell(grid, pointed[0], column))

    def paint_names(self, painter: QPainter) -> None:
        colours, scale, cells, count = self.theme, self.scale, self.cells, len(self.cast.points)
        top, foot = self.box.top() + 15 * scale, cells.bottom() + 10 * scale
        labels = [Label(self.box.left() + MARGIN * scale, top, "Binding", colours.text, 12 * scale, LEFT)]
        for joint in range(0, count, int(np.ceil(self._font_size * count / max(cells.height(), 1)))):
            x, y = cells.left() - 6 * scale, cells.top() + (joint + 0.5) * cells.height() / count
            name, colour = spoken(self.cast.points[joint]), colours.side(self.cast.sides[joint])
            labels.append(Label(x, y, name, colour, self._font_size, RIGHT))
        order = "the joints' own first" if self.snapshot.truth.known else "in the file's order"
        labels.append(
            Label(cells.center().x(), foot, f"{len(self.slots)} dots, {order}", colours.muted, 11 * scale)
        )
        if len(self.grids) > 1:
            for kind, grid in self.grids.items():
                labels.append(Label(grid.center().x(), top, kind, colours.observer(kind), 11 * scale))
        paint_labels(painter, labels)

    def _cell(self, grid: QRectF, row: int, column: int) -> QRectF:
        width, height = grid.width() / len(self.slots), grid.height() / len(self.cast.points)
        return QRectF(grid.left() + column * width, grid.top() + row * height, width, height)


class Heatmap(QWidget):
    pointed = Signal(object)  # a joint and a dot's source, or None

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(260, 140)
        self.chart: BindingChart | None = None
        self._pointed: tuple[int, int] | None = None
        self._layout: object = None

    def draw(self, moment: Moment) -> None:
        self.chart = chart = BindingChart(moment.snapshot, moment.cast, QRectF(self.rect()), theme())
        layout = (moment.cast, chart.grids, len(chart.slots), bool(moment.snapshot.truth.known))
        self.update(
            chart.cells.adjusted(-1, -1, 1, 1).toAlignedRect() if layout == self._layout else self.rect()
        )
        self._layout = layout

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(theme().background))
            if self.chart:
                self.chart.paint_cells(painter, self._pointed)
                if not self.chart.cells.adjusted(-3, -3, 3, 3).contains(QRectF(event.rect())):
                    self.chart.paint_names(painter)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        chart = self.chart
        if chart is None or (cell := chart.cell_at(event.position())) is None:
            self.setToolTip(plain_tip(MEANING))
            self._point(None)
            return
        kind, joint, slot = cell
        source = int(chart.snapshot.truth.source[slot])
        strength = chart.snapshot.percepts[kind].binding[joint, slot]
        text = f"Joint: {spoken(chart.cast.points[joint])}\nDot: {spoken(chart.cast.labels[source])}"
        self.setToolTip(plain_tip(f"{text}\nStrength: {strength:.2f}").replace("</p><p>", "<br>"))
        QToolTip.showText(event.globalPosition().toPoint(), self.toolTip(), self)
        self._point((joint, source))

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def _point(self, pointed: tuple[int, int] | None) -> None:
        if pointed != self._pointed:
            self._pointed = pointed
            self.pointed.emit(pointed)
