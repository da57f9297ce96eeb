"""Long work off the window's thread, with progress and cancel."""

import logging
import time
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QThread, Signal

from model.errors import GestaltError
from model.progress import Cancelled, Progress

STACK_BYTES = 8 << 20  # Qt's default on macOS is too small for BLAS
REPORT_SECONDS = 0.04  # between reports, so that a tight loop cannot flood the window


def explain(error: Exception) -> str:
    """One line for the user. An error that nobody foresaw also goes to the log, with its traceback."""
    if isinstance(error, GestaltError | OSError):
        return str(error)
    logging.getLogger(__name__).error("Unexpected error", exc_info=error)
    return f"Unexpected {type(error).__name__}: {error}"


class Task(QThread):
    """Runs work(progress). Its signals arrive on the window's thread."""

    progressed = Signal(float, str)

    def __init__(
        self,
        title: str,
        work: Callable[[Progress], Any],
        done: Callable[[Any], None],
        failed: Callable[[Exception], None],
    ) -> None:
        super().__init__()
        self.setStackSize(STACK_BYTES)
        self.title = title
        self.cancelled = False
        self.ask_before_quit = False  # for work whose result the user means to keep
        self._work = work
        self._done = done
        self._failed = failed
        self._result: Any = None
        self._error: Exception | None = None
        self._reported = 0.0

    def cancel(self) -> None:
        """The work stops at its next report, and neither `done` nor `failed` is called."""
        self.cancelled = True

    def run(self) -> None:
        try:
            self._result = self._work(self._report)
        except Exception as error:
            self._error = error

    def conclude(self) -> None:
        """Hands over the outcome, and keeps no hold on it."""
        result = self._result
        error = self._error
        self._result = None
        self._error = None
        if self.cancelled or isinstance(error, Cancelled):
            return
        if error is None:
            self._done(result)
        else:
            self._failed(error)

    def _report(self, share: float, doing: str) -> None:
        if self.cancelled:
            raise Cancelled
        if time.monotonic() - self._reported >= REPORT_SECONDS:
            self._reported = time.monotonic()
            self.progressed.emit(share, doing)


class Tasks(QObject):
    """Owns every task, so that none outlives the window."""

    changed = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: list[Task] = []
        self._closed = False

    def start(
        self,
        title: str,
        work: Callable[[Progress], Any],
        done: Callable[[Any], None] = lambda result: None,
        failed: Callable[[Exception], None] | None = None,
    ) -> Task:
        """Calls `done` with the result on the window's thread. Without `failed`, the window shows errors."""
        task = Task(title, work, done, failed or self.report)
        if not self._closed:
            task.finished.connect(self._collect)
            self.running.append(task)
            task.start()
            self.changed.emit()
        return task

    def report(self, error: Exception) -> None:
        self.failed.emit(explain(error))

    def close(self) -> None:
        self._closed = True
        for task in self.running:
            task.cancel()
        for task in self.running:
            task.wait()
        self.running.clear()

    def _collect(self) -> None:
        task = self.sender()
        if isinstance(task, Task) and task in self.running:
            task.wait()
            self.running.remove(task)
            self.changed.emit()
            task.conclude()
