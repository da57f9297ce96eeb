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
        taken = [QRectF(x - 3, y - 3, 6, 6) for x, y in dots.tolist()]
        for (x, y), name, ink in compress(zip(dots.tolist(), names, inks, strict=True), named):
            width = 0.68 * LETTER * len(name)
            starts = (x + 5, x - 5 - width) if x > box.center().x() else (x - 5 - width, x + 5)
            spaces = (QRectF(start, y - LETTER / 2, width, LETTER) for start in starts)
            # Outward if there is room, else inward, else not at all.
            if space := next((one for one in spaces if not any(map(one.intersects, taken))), None):
                taken.append(space)
                self.scene.labels.append(Label(space.center().x(), y, name, ink, LETTER))
