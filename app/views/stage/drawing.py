"""One scene in the making, and the panels that it is cut into."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage

from app.run_info import RunInfo
from app.theme import Theme
from app.views.stage.camera import Framing, Projection, camera_axes
from app.views.stage.panel import Panel
from app.views.stage.scene import Scene
from model.arrays import Array
from model.settings.camera import CameraSettings
from model.snapshot import Snapshot

MARGINS = np.array([8, 48, -8, -30])  # pixels that a panel keeps free: left, top, right and bottom
NOTHING = np.empty((0, 3))  # for a camera to follow


@dataclass(frozen=True)
class Drawing:
    scene: Scene
    snapshot: Snapshot
    info: RunInfo
    camera: CameraSettings
    theme: Theme
    framings: dict[str, Framing]  # by the panel's name; they last from scene to scene
    pointed: tuple[int, int] | None  # a joint, and a dot as an index into the labels
    seconds: float  # that have passed for the viewer since the last scene
    scale: float  # enlarges text and lines
    picture: QImage | None = None  # of the video in which the dots were found

    def axes(self, flat: bool) -> Array:
        """What has no depth is always seen from the front."""
        return camera_axes(0, 0) if flat else camera_axes(self.camera.azimuth, self.camera.elevation)

    def panel(self, box: QRectF, name: str, followed: Array) -> Panel:
        """A panel whose camera keeps those points in view, with a floor under them."""
        panel = self._framed(box, name, followed, flat=False)
        if self.info.dims == 3:
            panel.floor(self.framings[name].floor, panel.projection.centre)
        return panel

    def room(self, box: QRectF, dots: Array, flat: bool) -> Panel:
        """The dots' own room. Unless they travel, its marked middle stays in view, so a shift shows."""
        if self.info.dims == 2 or self.info.travels:
            return self._framed(box, "seen", dots, True) if flat else self.panel(box, "seen", dots)
        low, high = self.info.box
        home = np.array([[0, low[1], 0], [0, high[1], 0]])
        panel = self._framed(box, "seen", np.concatenate([dots, home]), flat)
        if not flat:
            panel.floor(low[1], home[0])
        panel.landmark(home[0], dots)
        return panel

    def _framed(self, box: QRectF, name: str, followed: Array, flat: bool) -> Panel:
        inner = box.adjusted(*(self.scale * MARGINS))
        inner.setSize(inner.size().expandedTo(box.size() / 4))
        if self.info.dims == 2:  # a flat world stays still, and whole in view
            pivot = np.zeros((int(self.info.hangs), 2))
            followed = np.concatenate([followed[:, :2], self.info.box, pivot])
        framing, axes = self.framings[name], self.axes(flat or self.info.dims == 2)
        framing.follow(followed, axes, inner.width() / inner.height(), self.seconds, self.info.travels)
        projection = Projection(inner, axes, framing.centre, framing.reach / self.camera.zoom)
        return Panel(self.scene, box, projection, self.info, self.theme, self.scale)


def split(box: QRectF, columns: int = 1, rows: int = 1) -> list[QRectF]:
    width, height = box.width() / max(columns, 1), box.height() / rows
    return [
        QRectF(box.left() + column * width, box.top() + row * height, width, height)
        for row in range(rows)
        for column in range(columns)
    ]
