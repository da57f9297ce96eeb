"""Strips that come and go: messages, and the progress of tasks. None of them stops the run."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QProgressBar, QPushButton, QSizePolicy, QWidget

from app.controls.widgets import ElidedLabel, packed, plain_label, plain_tip, quiet_button
from app.tasks import Task, Tasks
from app.theme import theme

LONGEST_MESSAGE = 600
QUICK_MS = 250  # work that ends sooner shows no progress


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.hide()
        self.label = plain_label()
        self.label.setWordWrap(True)
        self.label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.label.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.button = QPushButton()
        self.button.clicked.connect(lambda: self._offered())
        self._offered: Callable[[], object] = self.hide
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 5, 4, 5)
        row.addWidget(self.label, 1)
        row.addWidget(self.button)
        row.addWidget(quiet_button(symbol="close", tip="Hide", click=self.hide))

    def say(self, text: str, alarming: bool = False, seconds: float = 0) -> None:
        """Stays for that long, or with 0 until it is closed."""
        edge = theme().wrong if alarming else theme().accent
        self.setStyleSheet(f"Banner {{ background: {theme().control}; border-left: 3px solid {edge}; }}")
        self.label.setText(text if len(text) <= LONGEST_MESSAGE else text[:LONGEST_MESSAGE] + "…")
        self.setVisible(bool(text))
        self.button.hide()
        self._timer.stop()
        if seconds:
            self._timer.start(round(1000 * seconds))

    def offer(self, text: str, choice: str, act: Callable[[], object]) -> None:
        """Says it, beside a button."""
        self.say(text)
        self._offered = act
        self.button.setText(choice)
        self.button.show()


class TaskStrip(QWidget):
    """The newest task's progress, and a button that cancels it."""

    def __init__(self, tasks: Tasks) -> None:
        super().__init__(visible=False)
        self._tasks = tasks
        self._task: Task | None = None
        self.label = ElidedLabel(align=Qt.AlignmentFlag.AlignRight)
        self.bar = QProgressBar(maximum=1000, textVisible=False)
        self.bar.setFixedSize(48, 8)
        self.cancel = quiet_button("Cancel", click=self._cancel)
        self._timer = QTimer(self, singleShot=True, interval=QUICK_MS)
        self._timer.timeout.connect(self.show)
        row = packed(QHBoxLayout(self))
        row.addWidget(self.label, 1)
        row.addWidget(self.bar)
        row.addWidget(self.cancel)
        tasks.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        newest = next((task for task in reversed(self._tasks.running) if not task.cancelled), None)
        if newest is self._task:
            return
        if self._task is not None:
            self._task.progressed.disconnect(self._show_progress)
        self._task = newest
        if newest is None:
            self._timer.stop()
            self.hide()
        else:
            newest.progressed.connect(self._show_progress)
            self._show_progress(0, "")
            self._timer.start()

    def _show_progress(self, share: float, doing: str) -> None:
        if self._task is not None:
            self.label.show_text(f"{self._task.title}: {doing}" if doing else self._task.title)
            self.setToolTip(plain_tip(self.label.text))
            self.bar.setValue(round(1000 * share))

    def _cancel(self) -> None:
        if self._task is not None:
            self._task.cancel()
            self._follow()
