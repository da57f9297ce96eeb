"""Draws snapshots at any size. It needs a QGuiApplication, but no display and no OpenGL."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QPainter

from app.history import History
from app.run_info import RunInfo
from app.theme import DARK, LIGHT
from app.views.binding.cells import paint_matrices
from app.views.binding.layout import BindingLayout
from app.views.binding.names import paint_names
from app.views.binding.table import BindingTable
from app.views.stage.builder import SceneBuilder
from app.views.stage.raster import paint_scene
from model.settings.camera import CameraSettings
from model.snapshot import Snapshot

USUAL_VIEWS = ("seen", "understood", "binding")
PANEL_SIZE = (290, 500)  # in pixels, at which text and lines have the size that they have in the window
MATRIX_SHARE = 1.4  # its width, in panels
SETTLED = 60.0  # seconds, after which nothing eases any more
TITLES = ("Binding strength of joints (rows) and dots", "Share of steps in which a joint chose a dot")


class Renderer:
    """One film or picture. The cameras carry over from each image to the next."""

    def __init__(
        self,
        info: RunInfo,
        camera: CameraSettings,
        dark: bool = True,
        views: Sequence[str] = USUAL_VIEWS,
        summed: History | None = None,
    ) -> None:
        """With a history as `summed`, the matrix is its confusion matrix."""
        self.info, self.camera, self.views, self.summed = info, camera, tuple(views), summed
        self.theme = DARK if dark else LIGHT
        self._builder = SceneBuilder(self.theme, views)
        self._panels = ("seen" in views) + ("understood" in views)
        self._shares = max(self._panels + MATRIX_SHARE * ("binding" in views), 1)

    def scale(self, size: QSizeF) -> float:
        """By which text and lines are enlarged in a picture of that size."""
        height = PANEL_SIZE[1] if self._panels else MATRIX_SHARE * PANEL_SIZE[0]
        return min(size.width() / (self._shares * PANEL_SIZE[0]), size.height() / height)

    def draw(self, snapshot: Snapshot, width: int, height: int, seconds: float = SETTLED) -> QImage:
        """Takes a snapshot without the axis of trials. For a film, give the `seconds` between its images."""
        image = QImage(width, height, QImage.Format.Format_RGB32)
        image.fill(QColor(self.theme.background))
        size = QSizeF(width, height)
        with QPainter(image) as painter:
            self.paint(painter, snapshot, size, self.scale(size), seconds)
        return image

    def paint(
        self, painter: QPainter, snapshot: Snapshot, size: QSizeF, scale: float = 1, seconds: float = SETTLED
    ) -> None:
        width, height = size.width(), size.height()
        stage = QRectF(0, 0, width * self._panels / self._shares, height)
        if self._panels:
            scene = self._builder.compose(snapshot, self.info, self.camera, stage, seconds, scale)
            paint_scene(painter, scene)
        if "binding" in self.views:
            side = width - stage.width()
            tall = min(0.9 * side, height)
            box = QRectF(stage.right(), (height - tall) / 2, side, tall)
            layout = BindingLayout(self.table(snapshot), box, scale)
            paint_matrices(painter, layout, self.theme)
            paint_names(painter, layout, self.theme, TITLES[layout.table.summed])

    def table(self, snapshot: Snapshot) -> BindingTable:
        return BindingTable(snapshot, self.info, self.camera.body - 1, self.summed)
