"""What the dialogs share: their frame, work in the background, and forms that hold their own settings."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLabel,
    QProgressBar,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from app.controls.form import ChoiceControl, Control, Form, TextControl
from app.controls.number import NumberControl
from app.controls.widgets import Choice, plain_label
from app.tasks import Task, explain
from app.theme import theme
from model.progress import Progress
from model.settings.base import Settings

if TYPE_CHECKING:
    from app.window import MainWindow

S = TypeVar("S", bound=Settings)
FIELD_LETTERS = 16


class Dialog(QDialog):
    """A subclass fills `body`, and does its job in `start`. The main window stays usable."""

    kept = False  # a kept dialog only hides when it is closed: its entries stay, and its work goes on

    def __init__(self, window: "MainWindow", title: str, verb: str, about: str = "") -> None:
        super().__init__(window, windowTitle=title)
        self.main, self.session = window, window.session
        self.task: Task | None = None
        self.body = QWidget()
        self.column = QVBoxLayout(self.body, spacing=8)
        self.column.setContentsMargins(0, 0, 0, 0)
        self.message = paragraph()
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.bar = QProgressBar(maximum=1000, textVisible=False, visible=False, maximumHeight=8)
        self.buttons = QDialogButtonBox()
        self.go = self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.stop = self.buttons.addButton("Close", QDialogButtonBox.ButtonRole.RejectRole)
        self.go.setDefault(True)
        self.stop.setAutoDefault(False)  # a second Enter must not cancel what the first began
        self.go.clicked.connect(self._start)
        self.stop.clicked.connect(self._stop)
        self.session.tasks.changed.connect(self._follow_task)

        layout = QVBoxLayout(self, spacing=10)
        layout.setContentsMargins(16, 14, 16, 14)
        if about:
            layout.addWidget(paragraph(about, muted=True))
        layout.addWidget(self.body, 1)
        for widget in (self.message, self.bar, self.buttons):
            layout.addWidget(widget)
        self.setMinimumWidth(60 * self.fontMetrics().horizontalAdvance("x"))

    @classmethod
    def present(cls, window: "MainWindow") -> Self | None:
        """The dialog that is there already, or a new one. Nothing before the first run has loaded."""
        if window.session.moment is None:
            return None
        found = (dialog for dialog in window.findChildren(cls) if dialog.kept or dialog.isVisible())
        dialog = next(found, None) or cls(window)  # type: ignore[call-arg]
        dialog.show()
        dialog.raise_()
        dialog.activateWindow()
        return dialog

    def start(self) -> None:
        raise NotImplementedError

    def work(self, title: str, work: Callable[[Progress], Any], done: Callable[[Any], None]) -> None:
        """Runs work(progress) in the background. Meanwhile, Close is Cancel."""
        self.task = self.session.tasks.start(title, work, done, self.fail)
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


class SettingsForm(Form, Generic[S]):
    """Typed values for those `paths` of the settings, or for all."""

    def __init__(self, settings: S, paths: Iterable[str] | None = None) -> None:
        declared = {declaration.path: declaration for declaration in settings.declarations()}
        super().__init__(declared[path] for path in paths or declared)
        for control in self.controls.values():
            _as_field(control, FIELD_LETTERS * self.fontMetrics().horizontalAdvance("x"))
        self.edited.connect(self._edit_settings)
        self.set(settings)

    def set(self, settings: S) -> None:
        self.settings = settings
        self.show_values(settings)

    def name_zero(self, **names: str) -> None:
        """Shows a word in place of the 0 that leaves a value to the program."""
        for path, name in names.items():
            control = self.controls[path]
            assert isinstance(control, NumberControl)
            control.box.setSpecialValueText(name)

    def _edit_settings(self, path: str, value: Any) -> None:
        self.set(self.settings.changed({path: value}))


def _as_field(control: Control, width: int) -> None:
    """In a dialog values are typed, not dragged, and stand in one column."""
    if isinstance(control, NumberControl):
        control.slider.hide()
        control.reset.setFixedSize(0, 0)
        control.box.setAlignment(Qt.AlignmentFlag.AlignLeft)
        control.box.setFixedWidth(width)
    elif isinstance(control, ChoiceControl | TextControl):
        (control.choice if isinstance(control, ChoiceControl) else control.line).setFixedWidth(width)
        control.setContentsMargins(0, 0, 5, 0)  # as much as a number leaves before its reset


def paragraph(text: str = "", muted: bool = False) -> QLabel:
    label = plain_label(text, muted)
    label.setWordWrap(True)
    return label


def choice(name: str, letters: int = 24) -> Choice:
    made = Choice()
    made.setAccessibleName(name)
    made.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    made.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.setMinimumContentsLength(letters)
    made.setMaxVisibleItems(20)
    made.setStyleSheet("combobox-popup: 0")  # a long list scrolls, and does not fill the screen
    return made


def button(text: str, click: Callable[[], object]) -> QPushButton:
    """One that the Enter key leaves alone."""
    made = QPushButton(text, autoDefault=False)
    made.clicked.connect(lambda: click())
    return made


def row(*widgets: QWidget, stretch: int = -1) -> QHBoxLayout:
    """The widget at `stretch` takes the spare room; without one, the room is left at the end."""
    layout = QHBoxLayout()
    for place, widget in enumerate(widgets):
        layout.addWidget(widget, place == stretch)
    if stretch < 0:
        layout.addStretch(1)
    return layout
