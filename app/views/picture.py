"""Draws snapshots to images of any size. It needs a QGuiApplication, but no display and no OpenGL."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from app.run_info import RunInfo
from app.theme import DARK, LIGHT
from app.views.perception.binding_chart import BindingChart
from app.views.stage.builder import SceneBuilder
from app.views.stage.raster import paint_scene
from model.settings.camera import CameraSettings
from model.snapshot import Snapshot

USUAL_VIEWS = ("seen", "understood", "binding")
PANEL_SIZE = (290, 500)  # in pixels, at which text and lines have the size that they have in the window
SETTLED = 60.0  # seconds, after which nothing eases any more


class Renderer:
    """One film or picture. The cameras carry over from each image to the next."""

    def __init__(
        self, info: RunInfo, camera: CameraSettings, dark: bool = True, views: Sequence[str] = USUAL_VIEWS
    ) -> None:
        self.info, self.camera, self.views = info, camera, tuple(views)
        self._builder = SceneBuilder(DARK if dark else LIGHT, views)

    def draw(self, snapshot: Snapshot, width: int, height: int, seconds: float = SETTLED) -> QImage:
        """Takes a snapshot without the axis of trials. For a film, give the `seconds` between its images."""
        colours = self._builder.theme
        panels = ("seen" in self.views) + ("understood" in self.views)
        shares = panels + 1.4 * ("binding" in self.views)
        scale = min(width / (max(shares, 1) * PANEL_SIZE[0]), height / PANEL_SIZE[1])
        stage = QRectF(0, 0, width * panels / max(shares, 1), height)
        image = QImage(width, height, QImage.Format.Format_RGB32)
        image.fill(QColor(colours.background))
        with QPainter(image) as painter:
            if panels:
                paint_scene(
                    painter, self._builder.compose(snapshot, self.info, self.camera, stage, seconds, scale)
                )
            if "binding" in self.views:
                side = width - stage.width()
                box = QRectF(stage.right(), max(0, height - side) / 2, side, min(side, height))
                chart = BindingChart(snapshot, self.info, box, colours, scale, self.camera.body - 1)
                chart.paint_cells(painter)
                chart.paint_names(painter)
        return image
