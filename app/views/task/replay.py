"""One trial in a loop, with the bones that an observer saw in it."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from app.controls.widgets import packed
from app.run_info import RunInfo
from app.views.lecture.framing import SteadyFraming
from app.views.lecture.slide import COLOURS, Slide, dots_box
from app.views.lecture.verdict import Caption, Verdict
from app.views.stage.raster import RasterCanvas
from app.views.stage.scene import Scene
from model.gestalt.model import GestaltModel
from model.settings.observer import ObserverSettings
from model.snapshot import Snapshot
from model.tasks.answers import response_of, untold_run
from model.tasks.catalogue import Question
from model.tasks.trials import TaskTrial

REST_SECONDS = 0.7  # on the last frame, which decided the answer


@dataclass(frozen=True)
class Replay:
    trial: TaskTrial
    snapshots: list[Snapshot]
    info: RunInfo
    framing: SteadyFraming
    verdict: Verdict


def make_replay(
    model: GestaltModel, observer: ObserverSettings, question: Question, trial: TaskTrial
) -> Replay:
    """The observer watches again, and so sees just what it saw."""
    run = untold_run(model, observer, trial)
    snapshots = list(run.steps(trial.frames))
    answer = response_of(snapshots, question, trial, observer.kind).answer
    caption = Caption(f"It says: {answer}", f"The truth: {trial.truth}")
    verdict = Verdict(observer.kind, (caption,), "")
    return Replay(
        trial, [each[0] for each in snapshots], RunInfo.of(run), SteadyFraming(run.stimuli[0]), verdict
    )


class ReplayView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.replay: Replay | None = None
        self.bones = True
        self.canvas = RasterCanvas()
        self.canvas.scene = Scene(COLOURS.background)
        packed(QVBoxLayout(self)).addWidget(self.canvas)
        self.setMinimumSize(300, 340)
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._draw)
        self._frame = 0

    def play(self, replay: Replay) -> None:
        self.replay, self._frame = replay, 0
        self._timer.start(round(1000 / replay.trial.rate))

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._timer.stop()

    def _draw(self) -> None:
        assert self.replay
        replay, trial, screen = self.replay, self.replay.trial, QRectF(self.rect())
        snapshot = replay.snapshots[min(self._frame, trial.frames - 1)]
        self._frame = (self._frame + 1) % (trial.frames + round(REST_SECONDS * trial.rate))
        projection = replay.framing.project(snapshot.dots.position, dots_box(screen), 1 / trial.rate)
        slide = Slide(snapshot, replay.info, screen, projection)
        if self.bones:
            slide.reveal(replay.verdict, "")
        else:
            slide.draw_dots()
        self.canvas.scene = slide.scene
        self.canvas.update()
