"""The frame that the dialogs share, with its work in the background."""

from collections.abc import Callable
from typing import Any, Self

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QProgressBar,
    QVBoxLayout,
    QWidget,
)

from app.controls.widgets import packed
from app.dialogs.choosers import confirm
from app.dialogs.host import Host
from app.dialogs.parts import paragraph
from app.tasks import Task, explain
from app.theme import theme
from model.progress import Progress


class Dialog(QDialog):
    """A subclass fills `body`, and does its job in `start`. The main window stays usable."""

    kept = False  # a kept dialog only hides when it is closed: its entries stay, and its work goes on

    def __init__(self, host: Host, title: str, verb: str, about: str = "") -> None:
        super().__init__(host.widget)
        self.setWindowTitle(title)
        self.host = host
        self.session = host.session
        self.task: Task | None = None
        self.unsaved = ""  # names a result that only this dialog holds
        self.body = QWidget()
        self.column = packed(QVBoxLayout(self.body), 8)
        self.message = paragraph()
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.bar = QProgressBar(maximum=1000, textVisible=False)
        self.bar.setMaximumHeight(8)
        self.bar.hide()
        self.buttons = QDialogButtonBox()
        self.go = self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.stop = self.buttons.addButton("Close", QDialogButtonBox.ButtonRole.RejectRole)
        self.go.setDefault(True)
        self.stop.setAutoDefault(False)  # a second Enter must not cancel what the first began
        self.go.clicked.connect(self._start)
        self.stop.clicked.connect(self._stop)
        self.session.tasks.changed.connect(self._follow_task)

        layout = QVBoxLayout(self)
        layout.setSpacing(10)
        layout.setContentsMargins(16, 14, 16, 14)
        if about:
            layout.addWidget(paragraph(about, muted=True))
        layout.addWidget(self.body, 1)
        for widget in (self.message, self.bar, self.buttons):
            layout.addWidget(widget)
        self.setMinimumWidth(60 * self.fontMetrics().horizontalAdvance("x"))

    @classmethod
    def present(cls, host: Host) -> Self | None:
        """The dialog that is there already, or a new one. Nothing before the first run has loaded."""
        if host.session.latest is None:
            return None
        existing = [dialog for dialog in host.widget.findChildren(cls) if dialog.kept or dialog.isVisible()]
        dialog = existing[0] if existing else cls(host)  # type: ignore[call-arg]
        dialog.show()
        dialog.raise_()
        dialog.activateWindow()
        return dialog

    def start(self) -> None:
        raise NotImplementedError

    def work(self, title: str, work: Callable[[Progress], Any], done: Callable[[Any], None]) -> None:
        """Runs work(progress) in the background. Meanwhile, Close is Cancel."""
        self.task = self.session.tasks.start(title, work, done, self.fail)
        self.task.ask_before_quit = self.kept
        self.task.progressed.connect(self._show_progress)
        self.set_busy(True)
        self._show_progress(0, title)

    def set_busy(self, busy: bool) -> None:
        self.go.setEnabled(not busy)
        self.bar.setVisible(busy)
        self.stop.setText("Cancel" if busy else "Close")

    def say(self, text: str, alarming: bool = False) -> None:
        self.message.setText(text)
        self.message.setStyleSheet(f"color: {theme().wrong}" if alarming else "")

    def fail(self, error: Exception) -> None:
        if self.isVisible():
            self.say(explain(error), alarming=True)
        else:
            self.session.tasks.report(error)

    def done(self, result: int) -> None:
        super().done(result)
        if not self.kept:
            if self.task:
                self.task.cancel()
            self.deleteLater()

    def _start(self) -> None:
        self.go.setFocus()  # a number that is being typed counts once its box loses the focus
        if self.unsaved:
            confirm(self, f"{self.unsaved} is not saved. Start anew all the same?", self.start)
        else:
            self.say("")
            self.start()

    def _stop(self) -> None:
        if self.task:
            self.task.cancel()
            self.say("Cancelling…")
        else:
            self.reject()

    def _show_progress(self, share: float, doing: str) -> None:
        if self.task and not self.task.cancelled:
            self.bar.setValue(round(1000 * share))
            self.say(doing)

    def _follow_task(self) -> None:
        if self.task and self.task not in self.session.tasks.running:
            self.say("Cancelled." if self.task.cancelled else "")
            self.task = None
            self.set_busy(False)
