"""One scene in the making, and the panels that it is cut into."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF

from app.moment import Cast
from app.theme import Theme
from app.views.stage.lens import Framing, Lens, camera_axes
from app.views.stage.panel import Panel
from app.views.stage.scene import Scene
from model.arrays import Array
from model.run import Snapshot
from model.settings.camera import CameraSettings

MARGINS = np.array([8, 48, -8, -30])  # pixels that a panel keeps free: left, top, right and bottom
NOTHING = np.empty((0, 3))  # for a camera to follow


@dataclass(frozen=True)
class Shot:
    scene: Scene
    snapshot: Snapshot
    cast: Cast
    camera: CameraSettings
    theme: Theme
    framings: dict[str, Framing]  # by the panel's name; they last from shot to shot
    pointed: tuple[int, int] | None  # a joint, and a dot as an index into the cast's labels
    seconds: float  # that have passed for the viewer since the last shot
    scale: float  # enlarges text and lines

    def axes(self, flat: bool) -> Array:
        """What has no depth is always seen from the front."""
        return camera_axes(0, 0) if flat else camera_axes(self.camera.azimuth, self.camera.elevation)

    def panel(self, box: QRectF, name: str, followed: Array, flat: bool = False) -> Panel:
        """A panel whose camera keeps those points in view."""
        inner = box.adjusted(*(self.scale * MARGINS))
        inner.setSize(inner.size().expandedTo(box.size() / 4))
        if self.cast.dims == 2:  # a flat world stays still, and whole in view
            pivot = np.zeros((int(self.cast.hangs), 2))
            followed, flat = np.concatenate([followed[:, :2], self.cast.box, pivot]), True
        framing, axes = self.framings[name], self.axes(flat)
        framing.follow(followed, axes, inner.width() / inner.height(), self.seconds, self.cast.travels)
        lens = Lens(inner, axes, framing.centre, framing.reach / self.camera.zoom)
        panel = Panel(self.scene, box, lens, self.cast, self.theme, self.scale)
        if not flat:
            panel.floor(framing.floor)
        return panel


def split(box: QRectF, columns: int = 1, rows: int = 1) -> list[QRectF]:
    width, height = box.width() / max(columns, 1), box.height() / rows
    return [
        QRectF(box.left() + column * width, box.top() + row * height, width, height)
        for row in range(rows)
        for column in range(columns)
    ]
