"""Markers from two sides, each with the name that it has been given."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPaintEvent

from app.theme import rgb, theme
from app.views.skeleton import flatten
from app.views.stage.raster import RasterCanvas
from app.views.stage.scene import RING, SOLID, Label, Scene
from model.arrays import Array
from model.motion.joints import sides

FIELD_CM = 210  # a standing adult, with arms raised a little
MARGIN = 1.15
LEFT = Qt.AlignmentFlag.AlignLeft
AZIMUTHS = (20, 110)


class MarkerView(RasterCanvas):
    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(520, 300)
        self.draw(np.empty((0, 3)), (), (), "")

    def draw(
        self, positions: Array, names: Sequence[str], bones: Sequence[tuple[str, str]], caption: str
    ) -> None:
        """Takes (points, 3), with NaN for a point that is not visible and "" for one without a name."""
        seen = np.isfinite(positions).all(axis=1)
        self._positions, self._names = positions[seen], list(compress(names, seen))
        self._sides = list(compress(sides(names), seen))
        self._bones, self._caption = [bone for bone in bones if set(bone) <= set(self._names)], caption
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        self.scene = Scene(theme().background, labels=[Label(10, 14, self._caption, theme().muted, 12, LEFT)])
        if self._names:
            for place, azimuth in enumerate(AZIMUTHS):
                self._compose(QRectF(place * self.width() / 2, 0, self.width() / 2, self.height()), azimuth)
        super().paintEvent(event)

    def _compose(self, box: QRectF, azimuth: float) -> None:
        names, colours = self._names, theme()
        named = np.array(names) != ""
        places = flatten(self._positions, azimuth)
        body = places[named] if named.any() else places
        field = max(
            FIELD_CM, MARGIN * np.ptp(body[:, 1]), MARGIN * np.ptp(body[:, 0]) * box.height() / box.width()
        )
        dots = (places - (body.min(axis=0) + body.max(axis=0)) / 2) * [1, -1] * box.height() / field
        dots += [box.center().x(), box.center().y()]
        inks = np.where(named, list(map(colours.side, self._sides)), colours.wrong).tolist()
        ends = np.array([list(map(names.index, bone)) for bone in self._bones], int).reshape(-1, 2)
        self.scene.add(box, dots[ends[:, 0]], dots[ends[:, 1]], 1, np.array([*rgb(colours.muted), 0.45]))
        tints = np.array([(*rgb(ink), 1) for ink in inks])
        self.scene.add(box, dots, dots, np.where(named, 3, 5), tints, np.where(named, SOLID, RING))
        labels = [
            Label(dots[k, 0] + 6, dots[k, 1], names[k], inks[k], 9, LEFT) for k in np.flatnonzero(named)
        ]
        self.scene.labels += _apart(labels)


def _apart(labels: list[Label]) -> list[Label]:
    """Leaves out a name that would cover an earlier one."""
    boxes: dict[Label, QRectF] = {}
    for label in labels:
        box = QRectF(label.x, label.y, 0.65 * label.size * len(label.text), label.size)
        if not any(map(box.intersects, boxes.values())):
            boxes[label] = box
    return list(boxes)
