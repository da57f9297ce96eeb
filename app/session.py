"""The window's state, joined to Qt: its events become signals, and its work goes to threads."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from app.player import PlayerCommand
from app.run_update import RunUpdate
from app.state import Event, Failure, State
from app.tasks import Task, Tasks
from app.worker import Worker
from model.progress import Progress
from model.run import Run


class Threads(QObject):
    """The state's backend."""

    changed = Signal()
    loaded = Signal()
    paced = Signal()
    noted = Signal(str)
    failed = Signal(str)
    halted = Signal()  # by an error in a step

    def __init__(self, parent: QObject | None) -> None:
        super().__init__(parent)
        self.tasks = Tasks(self)
        self.worker = Worker()
        self._loading: Task | None = None
        self.tasks.failed.connect(self.failed)
        self.worker.failed.connect(self.failed)
        self.worker.failed.connect(self.halted)
        self.worker.start()

    def send(self, command: PlayerCommand) -> None:
        self.worker.send(command)

    def newest(self) -> RunUpdate | None:
        return self.worker.latest

    def load(
        self, work: Callable[[Progress], Run], done: Callable[[Run], None], failed: Failure | None
    ) -> None:
        if self._loading:
            self._loading.cancel()
        self._loading = self.tasks.start("Loading", work, done, failed)

    def announce(self, event: Event, *text: str) -> None:
        getattr(self, event).emit(*text)


class Session(State):
    def __init__(self, parent: QObject | None = None) -> None:
        threads = Threads(parent)
        super().__init__(threads)
        self.tasks, self.worker = threads.tasks, threads.worker
        self.changed, self.loaded, self.paced = threads.changed, threads.loaded, threads.paced
        self.noted, self.failed = threads.noted, threads.failed
        threads.halted.connect(lambda: self.play(False))

    def close(self) -> None:
        self.worker.stop()
        self.tasks.close()
