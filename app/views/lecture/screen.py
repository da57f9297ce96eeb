"""The lecture's window. It shows the session's own run, so leaving it changes nothing."""

import time
from collections.abc import Callable, Iterable

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QCloseEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from app.controls.transport import TEXT_SECONDS
from app.controls.widgets import packed
from app.preferences import preferences
from app.presets import Preset
from app.run_update import RunUpdate
from app.session import Session
from app.views.lecture.framing import SteadyFraming
from app.views.lecture.playout import Playout
from app.views.lecture.slide import COLOURS, Slide, dots_box
from app.views.lecture.verdict import Verdict, verdict
from app.views.stage.scene import Scene
from app.views.stage.view import make_canvas
from model.snapshot import Snapshot
from model.stimulus.stimulus import Stimulus

FRAME_MS = 16
HINT = "M reveals · Space pauses · Esc returns"
HINT_SECONDS = 3.0


class LectureScreen(QWidget):
    left = Signal()

    def __init__(
        self, parent: QWidget, session: Session, keys: Iterable[QAction], preset: Callable[[], Preset | None]
    ) -> None:
        """On the screen of its parent, and in real time from the first moment."""
        super().__init__(parent, Qt.WindowType.Window)
        self.session, self._preset = session, preset
        self.revealed: str | None = None  # the observer
        self.slide: Slide | None = None
        self.setWindowTitle("Lecture")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setScreen(parent.screen())
        self.setGeometry(parent.screen().geometry())
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.addActions(list(keys))
        self.canvas = make_canvas(preferences().switch("opengl"))
        self.canvas.scene = Scene(COLOURS.background)
        packed(QVBoxLayout(self)).addWidget(self.canvas)

        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.draw)
        self._timer.start(FRAME_MS)
        self._slow_start = session.slow_start
        session.set_pace(session.speed, slow_start=False)
        self._playout = Playout()
        self._verdict: Verdict | None = None
        self._opened = self._drawn = self._judged = time.perf_counter()
        self._framed: object = None  # what the framing depends on
        self._shown: object = None  # and the picture
        session.loaded.connect(self.conceal)
        session.failed.connect(self.close)  # the message is in the main window

    def present(self) -> None:
        self.showFullScreen()
        self.raise_()
        self.activateWindow()

    def conceal(self) -> None:
        self.revealed = None

    def reveal(self) -> None:
        """Each observer in turn, then the bare dots again."""
        turns = [None, *self.session.settings.observer.kinds]
        now = turns.index(self.revealed) if self.revealed in turns else 0
        self.revealed = turns[(now + 1) % len(turns)]

    def draw(self) -> None:
        before, self._drawn = self._drawn, time.perf_counter()
        seconds, latest = self._drawn - before, self.session.latest
        if latest is None:
            return
        snapshot, screen = self._playout.next(latest.history, seconds), QRectF(self.rect())
        self._judge(snapshot, latest)
        hinting = self._drawn - self._opened < HINT_SECONDS
        framing = self._framing(latest.info.hangs)
        shown = (latest.history, int(snapshot.step), framing, screen, self._verdict, hinting)
        if shown == self._shown:
            return
        self._shown = shown
        projection = framing.project(snapshot.dots.position, dots_box(screen), seconds)
        self.slide = slide = Slide(snapshot, latest.info, screen, projection)
        if self._verdict:
            preset = self._preset()
            slide.reveal(self._verdict, preset.title if preset else "")
        else:
            slide.draw_dots()
        if hinting:
            slide.hint(HINT)
        self.canvas.scene = slide.scene
        self.canvas.update()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._timer.stop()
        self.session.set_pace(self.session.speed, self._slow_start)
        self.left.emit()

    def _judge(self, snapshot: Snapshot, latest: RunUpdate) -> None:
        """No more often than can be read."""
        kind = self.revealed
        if kind is None or kind not in snapshot.percepts:
            self._verdict = None
        elif not self._verdict or self._verdict.kind != kind or self._drawn - self._judged > TEXT_SECONDS:
            self._verdict, self._judged = verdict(snapshot, kind, latest.info), self._drawn

    def _framing(self, hangs: bool) -> SteadyFraming:
        settings, model, clips = self.session.settings, self.session.model, self.session.clips
        assert model
        if (framed := (clips, settings.stimulus, settings.seed, hangs)) != self._framed:
            self._framed, shown = framed, settings.stimulus.changed({"shown": True})
            stimulus = Stimulus(clips, model.points, model.dims, shown, settings.seed)
            self._steady = SteadyFraming(stimulus, hangs)
        return self._steady
