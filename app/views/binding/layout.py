"""Where the cells of the binding matrices lie in a box."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF

from app.views.binding.table import BindingTable
from app.views.stage.raster import pixel_font

TITLE, OBSERVER_NAMES, MARGIN, SCALE_WIDTH, LONGEST_NAME = 28, 12, 10, 42, 58  # pixels
JOINTS_SHARE = 0.6  # of the width, which the joints' own dots keep among any number of others


class BindingLayout:
    def __init__(self, table: BindingTable, box: QRectF, scale: float) -> None:
        """`scale` enlarges text and lines."""
        self.table, self.box, self.scale = table, box, scale
        joints, observers = table.info.points, len(table.matrices)
        foot = min(LONGEST_NAME * 0.82 * scale + 6, box.height() / 4)
        head = TITLE + OBSERVER_NAMES * (observers > 1)
        self.cells = cells = box.adjusted(0, head * scale, -SCALE_WIDTH * scale, -foot)
        self.font_size = min(11 * scale, max(0.9 * cells.height() / len(joints), 8 * scale))  # of the rows
        widest = QFontMetricsF(pixel_font(round(self.font_size))).horizontalAdvance(max(joints, key=len))
        cells.setLeft(cells.left() + min(widest + 2 * MARGIN * scale, box.width() / 3))
        width = (cells.width() + MARGIN * scale) / observers
        self.grids = {
            kind: QRectF(cells.left() + place * width, cells.top(), width - MARGIN * scale, cells.height())
            for place, kind in enumerate(table.matrices)
        }

        own, columns = table.joint_columns, len(table.labels)
        self.edges = np.linspace(0, 1, columns + 1)  # of the columns, as shares of a grid's width
        if 0 < own < JOINTS_SHARE * columns:
            self.edges = np.interp(np.arange(columns + 1), [0, own, columns], [0, JOINTS_SHARE, 1])

    def columns(self, kind: str, start: int, stop: int) -> QRectF:
        grid = self.grids[kind]
        left, right = grid.left() + grid.width() * self.edges[[start, stop]]
        return QRectF(left, grid.top(), right - left, grid.height())

    def cell(self, kind: str, row: int, column: int) -> QRectF:
        whole = self.columns(kind, column, column + 1)
        height = whole.height() / len(self.table.matrices[kind])
        return QRectF(whole.left(), whole.top() + row * height, whole.width(), height)

    def cell_at(self, point: QPointF) -> tuple[str, int, int] | None:
        """The observer, the row and the column."""
        for kind, grid in self.grids.items():
            rows, columns = self.table.matrices[kind].shape
            row = int((point.y() - grid.top()) / grid.height() * rows)
            column = int(self.edges.searchsorted((point.x() - grid.left()) / grid.width(), "right")) - 1
            if grid.contains(point) and row < rows and column < columns:
                return kind, row, column
        return None
