"""Small flat skeletons inside a pyqtgraph plot."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from app.run_info import RunInfo
from app.theme import theme
from app.views.plots import density
from app.views.stage.camera import camera_axes
from model.arrays import Array


def flatten(bodies: Array, azimuth: float = 60.0, elevation: float = 0.0) -> Array:
    """(..., dims) to (..., 2), as a far camera at those angles in degrees sees it."""
    if bodies.shape[-1] == 2:
        return bodies
    return bodies @ camera_axes(azimuth, elevation)[:2].T


class SkeletonItem(pg.GraphicsObject):
    """Any number of bodies in one item, with left and right in their colours."""

    def __init__(self, width: float = 2.0) -> None:
        super().__init__()
        self._width = width
        self._strokes: list[tuple[QPen, list[QLineF]]] = []
        self._bounds = QRectF()

    def set_bodies(
        self, info: RunInfo, bodies: Array, opacity: Sequence[float] | Array | float = 1.0
    ) -> None:
        """Takes (bodies, joints, 2) in the plot's coordinates. A bone with a NaN end is left out."""
        bones = np.array(info.bones or [(joint, joint) for joint in range(len(info.points))])
        sides = np.array(info.sides)[bones[:, 1]]
        ends = bodies[:, bones].reshape(len(bodies), len(bones), 4)
        whole = np.isfinite(ends).all(axis=-1)
        alphas = np.rint(np.broadcast_to(opacity, len(bodies)) * 15).astype(int) * 17  # few pens
        self._strokes = []
        for alpha in np.unique(alphas).tolist():
            for side in ("right", "", "left"):
                colour = pg.mkColor(theme().side(side))
                colour.setAlpha(alpha)
                pen = pg.mkPen(colour)
                pen.setCapStyle(Qt.PenCapStyle.RoundCap)
                chosen = whole & (sides == side) & (alphas == alpha)[:, None]
                self._strokes.append((pen, [QLineF(*line) for line in ends[chosen].tolist()]))
        self.prepareGeometryChange()
        points = ends[whole].reshape(-1, 2)
        self._bounds = QRectF()
        if len(points):
            margin = 0.1 * np.ptp(points, axis=0).max()
            self._bounds = QRectF(*(points.min(axis=0) - margin), *(np.ptp(points, axis=0) + 2 * margin))
        self.update()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for pen, lines in self._strokes:
            pen.setWidthF(self._width * density(painter))
            painter.setPen(pen)
            painter.drawLines(lines)
