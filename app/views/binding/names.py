"""Paints what stands around the binding matrices: the title, the joints, the dots and the colour scale."""

import math

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from app.controls.widgets import spoken
from app.theme import Theme
from app.views.binding.layout import LONGEST_NAME, MARGIN, BindingLayout
from app.views.colour_map import paint_scale
from app.views.stage.raster import paint_labels, pixel_font
from app.views.stage.scene import LEFT, RIGHT, Label

SLANT = 55.0  # degrees, of the columns' names
SCALE_TICKS = {f"{strength:g}": math.sqrt(strength) for strength in (0, 0.1, 0.5, 1)}


def paint_names(painter: QPainter, layout: BindingLayout, colours: Theme, title: str) -> None:
    box, cells, scale = layout.box, layout.cells, layout.scale
    labels = [
        Label(box.left() + MARGIN * scale, box.top() + 15 * scale, title, colours.text, 12 * scale, LEFT)
    ]
    labels += _row_names(layout, colours)
    for place, (kind, grid) in enumerate(layout.grids.items()):
        if len(layout.grids) > 1:
            y = grid.top() - 9 * scale
            labels.append(Label(grid.left(), y, kind, colours.observer(place), 11 * scale, LEFT))
        labels += _distractors_name(layout, kind, colours)
        if layout.table.info.people > 1:
            labels += _people_names(layout, kind, colours)
        else:
            _paint_column_names(painter, layout, kind, colours)
    paint_labels(painter, labels)
    bar = QRectF(cells.right() + 8 * scale, cells.top(), 7 * scale, cells.height())
    paint_scale(painter, bar, colours.heat, SCALE_TICKS, colours, scale)


def _row_names(layout: BindingLayout, colours: Theme) -> list[Label]:
    """Of the first observer's joints, thinned out where they would touch; or of its bodies."""
    info, cells, size = layout.table.info, layout.cells, layout.font_size
    places = next(iter(layout.table.bodies.values()))
    if len(places) > 1:
        names = [(f"body {place + 1}", colours.body(place)) for place in places]
    else:
        names = list(zip(map(spoken, info.points), map(colours.side, info.sides), strict=True))
    height = max(cells.height(), 1) / len(names)
    x = cells.left() - 6 * layout.scale
    return [
        Label(x, cells.top() + (row + 0.5) * height, name, colour, size, RIGHT)
        for row, (name, colour) in list(enumerate(names))[:: math.ceil(size / height)]
    ]


def _named_columns(layout: BindingLayout) -> int:
    """Added distractors have no names of their own, and come last."""
    table = layout.table
    return sum(not table.info.labels[label].startswith("distractor ") for label in table.labels)


def _people_names(layout: BindingLayout, kind: str, colours: Theme) -> list[Label]:
    """Under each one's columns, which are too many to name."""
    table, scale, labels = layout.table, layout.scale, []
    person = table.labels[: table.joint_columns] // len(table.info.points)
    for number, start, count in zip(*np.unique(person, return_index=True, return_counts=True), strict=True):
        span = layout.columns(kind, start, start + count)
        text = f"person {number + 1}" if span.width() > 50 * scale else str(number + 1)
        labels.append(Label(span.center().x(), span.bottom() + 11 * scale, text, colours.muted, 10 * scale))
    return labels


def _distractors_name(layout: BindingLayout, kind: str, colours: Theme) -> list[Label]:
    """One for all of them. Under the last matrix, it may reach on under the scale."""
    scale, columns = layout.scale, len(layout.table.labels)
    count = columns - _named_columns(layout)
    if not count:
        return []
    span = layout.columns(kind, columns - count, columns)
    room = (layout.box.right() if kind == list(layout.grids)[-1] else span.right()) - span.left()
    text = f"{count} distractor{'s' * (count > 1)}"
    metrics = QFontMetricsF(pixel_font(round(10 * scale)))
    if metrics.horizontalAdvance(text) + 4 * scale > room:
        text = f"+{count}"
    x = span.left() + max(2 * scale, (span.width() - metrics.horizontalAdvance(text)) / 2)
    return [Label(x, span.bottom() + 11 * scale, text, colours.muted, 10 * scale, LEFT)]


def _paint_column_names(painter: QPainter, layout: BindingLayout, kind: str, colours: Theme) -> None:
    """Slanted, and thinned out where they would touch."""
    table, info, scale = layout.table, layout.table.info, layout.scale
    sine = math.sin(math.radians(SLANT))
    size = min(10 * scale, max(layout.columns(kind, 0, 1).width() * sine, 8 * scale))
    metrics = QFontMetricsF(pixel_font(round(size)))
    free = -math.inf  # from this x on
    for column, label in enumerate(table.labels[: _named_columns(layout)]):
        span = layout.columns(kind, column, column + 1)
        if span.center().x() < free:
            continue
        free = span.center().x() + 0.95 * size / sine
        side = info.sides[label] if label < len(info.points) else ""
        text = spoken(info.labels[label]).replace("left ", "L ").replace("right ", "R ")
        text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, LONGEST_NAME * scale)
        painter.save()
        painter.translate(span.center().x(), span.bottom() + 4 * scale)
        painter.rotate(-SLANT)
        paint_labels(painter, [Label(0, 0, text, colours.side(side), size, RIGHT)])
        painter.restore()
