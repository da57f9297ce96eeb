"""A block of trials on the full screen: instructions, practice, then fixation, bare dots and a key."""

import math
import time
from collections.abc import Callable, Sequence
from enum import Enum, auto

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QColor, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from app.theme import DARK
from app.views.stage.raster import pixel_font
from app.views.task.presentation import Presentation
from model.settings.export import AngleSettings
from model.tasks.answers import Response
from model.tasks.catalogue import Task
from model.tasks.trials import BODY_CM, TaskTrial

FIXATION_SECONDS, FEEDBACK_SECONDS = 0.6, 0.9
BODY_SHARE = 0.52  # of the screen's height, so that a mask fits too
DOT_SHARE = 0.022  # of the body's
ARROWS = {"Left": "←", "Right": "→", "Up": "↑", "Down": "↓"}


class Stage(Enum):
    READING = auto()
    FIXATION = auto()
    DOTS = auto()
    ASKING = auto()
    FEEDBACK = auto()


class TrialScreen(QWidget):
    answered = Signal(object, object, object)  # a TaskTrial that counts, its Response and its Presentation
    left = Signal()

    def __init__(
        self,
        parent: QWidget,
        task: Task,
        practice: Sequence[TaskTrial],
        trials: Sequence[TaskTrial],
        angles: AngleSettings,
    ) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.task, self.angles = task, angles
        self._trials, self._practice = [*practice, *trials], len(practice)
        self._place = 0
        self.setWindowTitle(task.title)
        self.setWindowModality(Qt.WindowModality.ApplicationModal)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setScreen(parent.screen())
        self.setGeometry(parent.screen().geometry())
        self.setCursor(Qt.CursorShape.BlankCursor)
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(lambda: self._next())
        self._next: Callable[[], None] = self._fixate
        start = f"Space begins {len(practice)} practice trials. Esc leaves at any time."
        self._say(Stage.READING, task.title, f"{task.about}\n\n{task.question.text}\n{self._keys()}", start)

    @property
    def trial(self) -> TaskTrial:
        return self._trials[self._place]

    @property
    def body_pixels(self) -> float:
        degrees = self.angles.body_degrees
        return self.angles.pixels(degrees, self.width()) if degrees else BODY_SHARE * self.height()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, question = QKeySequence(event.key()).toString(), self.task.question
        if event.isAutoRepeat():
            return
        if key == "Esc":
            self.close()
        elif self.stage is Stage.READING and key == "Space":
            self._fixate()
        elif self.stage in (Stage.DOTS, Stage.ASKING) and key in question.keys:
            self._answer(question.answers[question.keys.index(key)])

    def closeEvent(self, event: QCloseEvent) -> None:
        self._timer.stop()
        self.left.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.black)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.stage is Stage.DOTS:
                self._paint_dots(painter)
            elif self.stage is Stage.FIXATION:
                self._paint_cross(painter)
            else:
                self._paint_words(painter)

    def _fixate(self) -> None:
        self.stage = Stage.FIXATION
        self.repaint()
        self._after(FIXATION_SECONDS, self._begin_dots)
        self._dots = self.trial.dots()

    def _begin_dots(self) -> None:
        self.stage = Stage.DOTS
        self._presentation = Presentation(self.trial.frames, self.trial.rate, time.perf_counter())
        self._advance()

    def _advance(self) -> None:
        presentation = self._presentation
        self._frame = presentation.due(time.perf_counter())
        if self._frame == presentation.frames:
            self._say(Stage.ASKING, "", "", f"{self.task.question.text}\n{self._keys()}\n{self._count()}")
        self.repaint()
        presentation.drew(self._frame, time.perf_counter())
        if self.stage is Stage.DOTS:
            self._after(presentation.wait(time.perf_counter()), self._advance)

    def _answer(self, answer: str) -> None:
        self._timer.stop()
        trial, practising = self.trial, self._place < self._practice
        response = Response(answer, time.perf_counter() - self._presentation.onset)
        self._place += 1
        if practising:
            self._say(Stage.FEEDBACK, "Right" if answer == trial.truth else f"No: {trial.truth}", "", "")
            self._after(FEEDBACK_SECONDS, self._fixate if self._place < self._practice else self._announce)
            return
        self._say(Stage.FEEDBACK, "", "", "")
        self.repaint()
        self.answered.emit(trial, response, self._presentation)
        if self._place == len(self._trials):
            self.close()
        elif self.isVisible():  # an answer that cannot be saved ends the block
            self._fixate()

    def _announce(self) -> None:
        text = f"{len(self._trials) - self._practice} trials, some of them hard. If you cannot tell, guess."
        self._say(Stage.READING, "Now it counts", text, "Space begins.")

    def _say(self, stage: Stage, title: str, text: str, footer: str) -> None:
        self.stage, self._words = stage, (title, text, footer)
        self.update()

    def _after(self, seconds: float, action: Callable[[], None]) -> None:
        self._next = action
        self._timer.start(math.ceil(1000 * seconds))

    def _keys(self) -> str:
        pairs = zip(self.task.question.keys, self.task.question.answers, strict=True)
        return "          ".join(f"{ARROWS.get(key, key)}  {answer}" for key, answer in pairs)

    def _count(self) -> str:
        counted = self._place - self._practice + 1
        return f"{counted} of {len(self._trials) - self._practice}" if counted > 0 else "Practice"

    def _paint_dots(self, painter: QPainter) -> None:
        degrees = self.angles.dot_degrees
        diameter = self.angles.pixels(degrees, self.width()) if degrees else DOT_SHARE * self.body_pixels
        dots = self._dots[self._frame]
        pixels = dots[np.isfinite(dots[:, 0])] * [1, -1] * self.body_pixels / BODY_CM
        painter.translate(QRectF(self.rect()).center())
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(Qt.GlobalColor.white)
        for x, y in pixels.tolist():
            painter.drawEllipse(QPointF(x, y), diameter / 2, diameter / 2)

    def _paint_cross(self, painter: QPainter) -> None:
        arm = self.height() / 70
        painter.translate(QRectF(self.rect()).center())
        painter.setPen(QPen(QColor(DARK.muted), arm / 5))
        painter.drawLine(QPointF(-arm, 0), QPointF(arm, 0))
        painter.drawLine(QPointF(0, -arm), QPointF(0, arm))

    def _paint_words(self, painter: QPainter) -> None:
        """The question stands low, where it does not mask the dots that have just gone."""
        width, height = self.width(), self.height()
        lines = (
            (0.2, 0.14, 0.06, DARK.accent),
            (0.36, 0.4, 0.036, DARK.text),
            (0.82, 0.16, 0.03, DARK.muted),
        )
        for text, (top, tall, size, colour) in zip(self._words, lines, strict=True):
            painter.setFont(pixel_font(size * height))
            painter.setPen(QColor(colour))
            box = QRectF(0.15 * width, top * height, 0.7 * width, tall * height)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text)
