"""A task's curves, everybody's answers, and any trial again with an observer's bones on it."""

from pathlib import Path

from PySide6.QtCore import QRectF, Qt, QUrl
from PySide6.QtGui import QColor, QDesktopServices, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QGridLayout,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from app.dialogs.dialog import Dialog
from app.dialogs.host import Host
from app.dialogs.parts import choice, named, row, ticked
from app.tasks import Task
from app.theme import theme
from app.views.task.replay import ReplayView, make_replay
from model.experiments.task.folder import CURVES, Row, TaskFolder
from model.gestalt.model import GestaltModel
from model.observers.catalogue import OBSERVERS
from model.tasks.trials import Design

MOST_ROWS = 1000  # of the table; trials.csv has all


class FigureView(QWidget):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.image = QImage(path)
        self.setMinimumSize(560, 270)

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio = self.devicePixelRatio()
        fitted = self.image.scaled(
            self.size() * ratio,
            Qt.AspectRatioMode.KeepAspectRatio,
            Qt.TransformationMode.SmoothTransformation,
        )
        box = QRectF(0, 0, fitted.width() / ratio, fitted.height() / ratio)
        box.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.white)
            painter.drawImage(box, fitted)


class TaskResultsDialog(Dialog):
    def __init__(
        self, host: Host, design: Design, model: GestaltModel, folder: TaskFolder, person: str
    ) -> None:
        """The trials of that `person`, if any, come first."""
        super().__init__(host, design.task.title, "Open the folder")
        self.design, self.model, self.folder = design, model, folder
        self._replaying: Task | None = None
        self.table = named(QTableWidget(), "Trials")
        self._list(sorted(folder.rows(), key=lambda each: each.observer != person))
        self.replay = ReplayView()
        self.observer = choice("Observer", 12)
        for kind in design.settings.observer.kinds:
            self.observer.addItem(f"{kind} observer", kind)
        self.bones = ticked("Bones")

        grid = QGridLayout()
        grid.addWidget(FigureView(folder.path / f"{CURVES}.png"), 0, 0)
        grid.addWidget(self.table, 1, 0, 2, 1)
        grid.addWidget(self.replay, 0, 1, 2, 1)
        grid.addLayout(row(self.observer, self.bones, stretch=0), 2, 1)
        for place, share in enumerate((2, 1)):
            grid.setColumnStretch(place, share)
            grid.setRowStretch(place, share)
        self.column.addLayout(grid)
        self.say(f"Choose a trial to see it again. {_evenness(folder, person)}All is saved in {folder.path}")
        self.resize(1120, 640)

        self.table.itemSelectionChanged.connect(self._replay)
        self.observer.activated.connect(self._replay)
        self.bones.toggled.connect(lambda on: setattr(self.replay, "bones", on))
        self.table.selectRow(0)

    def start(self) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(self.folder.path)):
            self.say(f"No program offered to open {self.folder.path}", alarming=True)

    def done(self, result: int) -> None:
        if self._replaying:
            self._replaying.cancel()
        super().done(result)

    def _list(self, rows: list[Row]) -> None:
        table = self.table
        trials = list({each.seed: each for each in rows}.values())[:MOST_ROWS]
        first, *others = dict.fromkeys(each.observer for each in rows)
        observers = [first, *sorted(others, key=lambda name: name not in OBSERVERS)]
        answers = {(each.observer, each.seed): each for each in rows}
        self._seeds = [trial.seed for trial in trials]
        table.setRowCount(len(trials))
        table.setColumnCount(2 + len(observers))
        table.setHorizontalHeaderLabels([self.design.task.scale.label, "Truth", *observers])
        for place, trial in enumerate(trials):
            table.setItem(place, 0, QTableWidgetItem(f"{trial.level:g}"))
            table.setItem(place, 1, QTableWidgetItem(trial.truth))
            for column, observer in enumerate(observers, 2):
                if given := answers.get((observer, trial.seed)):
                    item = QTableWidgetItem(f"{'✓' if given.correct else '✗'} {given.answer}")
                    item.setForeground(QColor(theme().text if given.correct else theme().wrong))
                    table.setItem(place, column, item)
        table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = table.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setMinimumSectionSize(14 * self.fontMetrics().horizontalAdvance("x"))
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)

    def _replay(self) -> None:
        if self._replaying:
            self._replaying.cancel()
        seed, question = self._seeds[self.table.currentRow()], self.design.task.question
        observer = self.design.settings.observer.changed({"kind": self.observer.currentData()})
        self._replaying = self.session.tasks.start(
            "Replaying",
            lambda _: make_replay(self.model, observer, question, self.design.trial_of(seed)),
            self.replay.play,
            self.fail,
        )


def _evenness(folder: TaskFolder, person: str) -> str:
    timings = [each for each in folder.timings() if each.observer == person]
    dropped, shown = sum(each.dropped for each in timings), sum(each.shown for each in timings)
    return f"{dropped} of {shown + dropped} frames were dropped. " if timings else ""
