"""Paints the cells of the binding matrices. Colours go by the root of a strength, so that a blur shows."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from app.theme import Theme
from app.views.binding.layout import BindingLayout
from app.views.colour_map import paint_cells, shaded


def paint_matrices(
    painter: QPainter, layout: BindingLayout, colours: Theme, pointed: tuple[int, int] | None = None
) -> None:
    """`pointed` is a joint and a dot's label."""
    table, scale = layout.table, layout.scale
    for kind, grid in layout.grids.items():
        _paint_strengths(painter, layout, kind, colours)
        painter.setPen(QPen(QColor(colours.grid), scale))
        painter.drawRect(grid)
        _paint_blocks(painter, layout, kind, colours)
        painter.setPen(QPen(QColor(colours.wrong), 1.5 * scale))
        for row, column in table.wrong_cells(kind).tolist():
            painter.drawRect(layout.cell(kind, row, column))
        if pointed:
            painter.setPen(QPen(QColor(colours.text), 1.5 * scale))
            row = table.bodies[kind].index(table.attended[kind]) * len(table.info.points) + pointed[0]
            for column in np.flatnonzero(table.labels == pointed[1]).tolist():
                painter.drawRect(layout.cell(kind, row, column))


def _paint_strengths(painter: QPainter, layout: BindingLayout, kind: str, colours: Theme) -> None:
    """The joints' own dots, then the others, beyond a dashed line."""
    table = layout.table
    shades = shaded(np.sqrt(table.matrices[kind]), colours.heat)
    for start, stop in pairwise(sorted({0, table.joint_columns, len(table.labels)})):
        part = layout.columns(kind, start, stop)
        paint_cells(painter, part, shades[:, start:stop])
        if start and table.snapshot.truth.known:
            painter.setPen(QPen(QColor(colours.muted), layout.scale, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(part.topLeft(), part.bottomLeft()))


def _paint_blocks(painter: QPainter, layout: BindingLayout, kind: str, colours: Theme) -> None:
    """Frames each of several bodies in its colour, and the chosen one more strongly."""
    table = layout.table
    if len(table.snapshot.percepts[kind].bodies) == 1:
        return
    grid, places = layout.grids[kind], table.bodies[kind]
    height = grid.height() / len(places)
    for block, place in enumerate(places):
        width = (2 if place == table.attended[kind] else 0.7) * layout.scale
        painter.setPen(QPen(QColor(colours.body(place)), width))
        painter.drawRect(QRectF(grid.left(), grid.top() + block * height + 1, grid.width(), height - 2))
