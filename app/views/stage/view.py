"""The stage as a widget: drag to turn the camera, scroll to zoom, click to choose a body."""

import time
from functools import cache

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QGuiApplication, QMouseEvent, QOpenGLContext, QWheelEvent
from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

from app.controls.widgets import packed
from app.history import History
from app.run_update import RunUpdate
from app.session import Session
from app.state import declarations
from app.theme import theme
from app.views.stage.builder import SceneBuilder
from app.views.stage.opengl import OpenGLCanvas, first_frame_draws
from app.views.stage.raster import RasterCanvas
from app.views.stage.video import PicturesAhead

DEGREES_A_PIXEL = 0.5
LONGEST_FRAME_SECONDS = 0.1


@cache
def has_opengl() -> bool:
    if QGuiApplication.platformName() == "offscreen":
        return False  # it makes a context, but shows nothing that is drawn in it
    context = QOpenGLContext()
    return context.create() and context.format().majorVersion() >= 2 and first_frame_draws()


def make_canvas(opengl: bool) -> RasterCanvas | OpenGLCanvas:
    return OpenGLCanvas() if opengl and has_opengl() else RasterCanvas()


class Stage(QWidget):
    def __init__(self, session: Session, opengl: bool) -> None:
        super().__init__()
        self.session = session
        self.builder = SceneBuilder(theme(), reader=PicturesAhead)
        self.canvas = make_canvas(opengl)
        self.setMinimumSize(320, 260)
        layout = packed(QVBoxLayout(self))
        layout.addWidget(self.canvas)
        self._history: History | None = None
        self._drawn = time.perf_counter()
        self._grip = self._pressed = QPointF()

    def draw(self, latest: RunUpdate) -> None:
        if latest.history is not self._history:
            self._history = latest.history
            self.builder.restart()
        before, self._drawn = self._drawn, time.perf_counter()
        seconds, camera = min(self._drawn - before, LONGEST_FRAME_SECONDS), self.session.settings.camera
        self.canvas.scene = self.builder.compose(
            latest.snapshot, latest.info, camera, QRectF(self.rect()), seconds
        )
        self.canvas.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = self._pressed = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked = (event.position() - self._pressed).manhattanLength() < QApplication.startDragDistance()
        place = self.canvas.scene.body_at(event.position().x(), event.position().y())
        if clicked and place is not None:
            self.session.change({"camera.body": place + 1})

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        turn, self._grip = (event.position() - self._grip) * DEGREES_A_PIXEL, event.position()
        camera = self.session.settings.camera
        self._aim(
            azimuth=(camera.azimuth - turn.x() + 180) % 360 - 180, elevation=camera.elevation + turn.y()
        )

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._aim(zoom=self.session.settings.camera.zoom * 1.001 ** event.angleDelta().y())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._aim(
            **{name: declarations()[f"camera.{name}"].default for name in ("azimuth", "elevation", "zoom")}
        )

    def _aim(self, **values: float) -> None:
        changes = {}
        for name, value in values.items():
            declared = declarations()[f"camera.{name}"]
            changes[declared.path] = min(max(round(value, 3), declared.low or 0), declared.high or 0)
        self.session.change(changes)
