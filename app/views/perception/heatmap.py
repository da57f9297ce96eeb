"""The binding matrix as a widget, with a switch to the confusion matrix."""

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QEnterEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QToolTip, QWidget

from app.controls.widgets import plain_tip, spoken
from app.history import History
from app.run_update import RunUpdate
from app.theme import theme
from app.views.binding.cells import paint_matrices
from app.views.binding.layout import BindingLayout
from app.views.binding.names import paint_names
from app.views.binding.table import BindingTable

MEANING = (
    "How strongly each dot is bound to each joint, from 0 to 1. The observer gets the dots without names; "
    "here they are sorted, so that a right binding is the diagonal. A framed cell is a wrong choice."
)
SUMMING = (
    "Shows the confusion matrix: the share of the steps since the reset in which each joint chose each dot."
)


class Heatmap(QWidget):
    pointed = Signal(object)  # a joint and a dot's label, or None
    body_chosen = Signal(int)  # its place

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(260, 170)
        self.summing = QCheckBox("Sum over the run", self)
        self.summing.hide()  # few need it, so it waits for the pointer
        self.summing.setToolTip(plain_tip(SUMMING))
        self.summing.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.summing.toggled.connect(self._redraw)
        self.chart: BindingLayout | None = None
        self._latest: RunUpdate | None = None
        self._pointed: tuple[int, int] | None = None
        self._names: object = None  # all that they depend on

    @property
    def summed(self) -> History | None:
        """The history, if its confusion matrix is shown."""
        return self._latest.history if self._latest and self.summing.isChecked() else None

    def draw(self, latest: RunUpdate, chosen: int) -> None:
        self._latest = latest
        table = BindingTable(latest.snapshot, latest.info, chosen, self.summed)
        self.chart = chart = BindingLayout(table, QRectF(self.rect()), 1)
        names = (latest.info, chart.grids, table.bodies, table.labels.tolist(), table.summed)
        self.update(
            chart.cells.adjusted(-1, -1, 1, 1).toAlignedRect() if names == self._names else self.rect()
        )
        self._names = names

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(theme().background))
            if chart := self.chart:
                paint_matrices(painter, chart, theme(), self._pointed)
                if not chart.cells.adjusted(-3, -3, 3, 3).contains(QRectF(event.rect())):
                    paint_names(painter, chart, theme(), "Confusion" if chart.table.summed else "Binding")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.summing.resize(self.summing.sizeHint().width(), 22)
        self.summing.move(self.width() - self.summing.width() - 4, 2)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        chart = self.chart
        if chart is None or (cell := chart.cell_at(event.position())) is None:
            self.setToolTip(plain_tip(MEANING))
            self._point(None)
            return
        (kind, row, column), table = cell, chart.table
        place, joint = table.meaning_of(kind, row)
        label, value = int(table.labels[column]), table.matrices[kind][row, column]
        text = f"Joint: {spoken(table.info.points[joint])}\nDot: {spoken(table.info.labels[label])}"
        amount = f"Chosen in {value:.1%} of the steps" if table.summed else f"Strength: {value:.2f}"
        self.setToolTip(plain_tip(f"{text}\n{amount}").replace("</p><p>", "<br>"))
        QToolTip.showText(event.globalPosition().toPoint(), self.toolTip(), self)
        self._point((joint, label) if place == table.attended[kind] else None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.chart and (cell := self.chart.cell_at(event.position())):
            self.body_chosen.emit(self.chart.table.meaning_of(*cell[:2])[0])

    def enterEvent(self, event: QEnterEvent) -> None:
        self.summing.show()

    def leaveEvent(self, event: QEvent) -> None:
        self.summing.setVisible(self.summing.isChecked())
        self._point(None)

    def _redraw(self) -> None:
        if self._latest and self.chart:
            self.draw(self._latest, self.chart.table.chosen)

    def _point(self, pointed: tuple[int, int] | None) -> None:
        if pointed != self._pointed:
            self._pointed = pointed
            self.pointed.emit(pointed)
