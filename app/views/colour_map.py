"""Values as coloured cells, and the scale that goes with them."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter, QPen

from app.theme import Theme
from app.views.stage.raster import is_vector, paint_labels
from app.views.stage.scene import LEFT, Label
from model.arrays import Array

SCALE_STOPS = 18


def shaded(values: Array, table: Array) -> Array:
    """Values from 0 to 1 to the bytes of a (256, 3) lookup table."""
    return table[(np.clip(np.nan_to_num(values), 0, 1) * 255).astype(int)]


def paint_cells(painter: QPainter, box: QRectF, colours: Array) -> None:
    """Fills the box with (rows, columns, 3) bytes."""
    rows, columns, _ = colours.shape
    if not is_vector(painter):
        image = QImage(colours.tobytes(), columns, rows, 3 * columns, QImage.Format.Format_RGB888)
        painter.drawImage(box, image.copy())
        return
    # Viewers blur a small image, and show seams between shapes that only touch: each reaches under the next.
    width, height = box.width() / columns, box.height() / rows
    for row, line in enumerate(colours):
        starts = np.flatnonzero(np.diff(line, axis=0).any(axis=1)) + 1  # of runs of one colour
        for start, stop in zip([0, *starts], [*starts, columns], strict=True):
            run = QRectF(start * width, row * height, (stop - start + 0.25) * width, 1.25 * height)
            painter.fillRect(run.translated(box.topLeft()) & box, QColor(*line[start].tolist()))


def paint_scale(
    painter: QPainter, bar: QRectF, table: Array, ticks: Mapping[str, float], colours: Theme, scale: float = 1
) -> None:
    """An upright bar. Each tick has its share of the height."""
    gradient = QLinearGradient(bar.bottomLeft(), bar.topLeft())
    for share in np.linspace(0, 1, SCALE_STOPS):
        gradient.setColorAt(share, QColor(*shaded(share, table).tolist()))
    painter.fillRect(bar, gradient)
    painter.setPen(QPen(QColor(colours.grid), scale))
    painter.drawRect(bar)
    x = bar.right() + 4 * scale
    for text, share in ticks.items():
        paint_labels(
            painter, [Label(x, bar.bottom() - share * bar.height(), text, colours.muted, 10 * scale, LEFT)]
        )
