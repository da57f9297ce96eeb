"""Markers from two sides, each with the name that it has been given."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPaintEvent

from app.theme import rgb, theme
from app.views.skeleton import flatten
from app.views.stage.raster import RasterCanvas
from app.views.stage.scene import LEFT, RING, SOLID, Label, Scene
from model.arrays import Array
from model.motion.joints import sides

FIELD_CM = 195  # a standing adult
MARGIN = 1.15
LETTER = 9  # pixels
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
        seen = np.isfinite(positions[:, 0])
        self._positions = positions[seen]
        self._names = list(compress(names, seen))
        self._sides = list(compress(sides(names), seen))
        self._bones = [bone for bone in bones if set(bone) <= set(self._names)]
        self._caption = caption
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        caption = Label(10, 14, self._caption, theme().muted, 12, LEFT)
        self.scene = Scene(theme().background, labels=[caption])
        if self._names:
            width = self.width() / len(AZIMUTHS)
            for index, azimuth in enumerate(AZIMUTHS):
                self._add_panel(QRectF(index * width, 0, width, self.height()), azimuth)
        super().paintEvent(event)

    def _add_panel(self, box: QRectF, azimuth: float) -> None:
        named = np.array(self._names) != ""
        dots = _fit(flatten(self._positions, azimuth), named, box)  # (points, 2) in pixels

        pairs = [[self._names.index(end) for end in bone] for bone in self._bones]
        starts, ends = np.array(pairs, int).reshape(-1, 2).T
        self.scene.add(box, dots[starts], dots[ends], 1, np.array([*rgb(theme().muted), 0.45]))

        side_colours = [theme().side(side) for side in self._sides]
        colours = np.where(named, side_colours, theme().wrong).tolist()
        rgba = np.array([(*rgb(colour), 1) for colour in colours])
        radii = np.where(named, 3, 5)
        styles = np.where(named, SOLID, RING)
        self.scene.add(box, dots, dots, radii, rgba, styles)
        self._add_names(box, dots, colours)

    def _add_names(self, box: QRectF, dots: Array, colours: Sequence[str]) -> None:
        """Each outward of its dot if there is room, else inward, else not at all."""
        taken = [QRectF(x - 3, y - 3, 6, 6) for x, y in dots.tolist()]
        for (x, y), name, colour in zip(dots.tolist(), self._names, colours, strict=True):
            if not name:
                continue
            width = 0.68 * LETTER * len(name)
            right = QRectF(x + 5, y - LETTER / 2, width, LETTER)
            left = QRectF(x - 5 - width, y - LETTER / 2, width, LETTER)
            for space in (right, left) if x > box.center().x() else (left, right):
                if not any(map(space.intersects, taken)):
                    taken.append(space)
                    self.scene.labels.append(Label(space.center().x(), y, name, colour, LETTER))
                    break


def _fit(points: Array, named: Array, box: QRectF) -> Array:
    """From centimetres to pixels, so that the named points stand in the middle of the box."""
    body = points[named] if named.any() else points
    width, height = np.ptp(body, axis=0)
    field = max(FIELD_CM, MARGIN * height, MARGIN * width * box.height() / box.width())
    centre = (body.min(axis=0) + body.max(axis=0)) / 2
    offsets = (points - centre) * [1, -1] * box.height() / field
    return offsets + np.array([box.center().x(), box.center().y()])
