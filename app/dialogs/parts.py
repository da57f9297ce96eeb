"""The small widgets of the dialogs."""

from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QWidget,
)

from app.controls.form import ChoiceControl, Control, Form, TextControl
from app.controls.number import NumberControl
from app.controls.widgets import Choice, plain_label
from model.settings.base import Settings

S = TypeVar("S", bound=Settings)
W = TypeVar("W", bound=QWidget)
FIELD_LETTERS = 16
CHECKED = Qt.CheckState.Checked
UNCHECKED = Qt.CheckState.Unchecked


class SettingsForm(Form, Generic[S]):
    """Typed values for those `paths` of the settings, or for all."""

    def __init__(self, settings: S, paths: Iterable[str] | None = None, letters: int = FIELD_LETTERS) -> None:
        declared = {declaration.path: declaration for declaration in settings.declarations()}
        super().__init__(declared[path] for path in paths or declared)
        for control in self.controls.values():
            _as_field(control, letters * self.fontMetrics().horizontalAdvance("x"))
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
        editor = control.choice if isinstance(control, ChoiceControl) else control.line
        editor.setFixedWidth(width)
        control.setContentsMargins(0, 0, 5, 0)  # as much as a number leaves before its reset


def paragraph(text: str = "", muted: bool = False) -> QLabel:
    label = plain_label(text, muted)
    label.setWordWrap(True)
    return label


def named(widget: W, name: str) -> W:
    """Gives screen readers a name for a widget that shows none."""
    widget.setAccessibleName(name)
    return widget


def ticked(text: str) -> QCheckBox:
    box = QCheckBox(text)
    box.setChecked(True)
    return box


def choice(name: str, letters: int = 24) -> Choice:
    box = named(Choice(), name)
    box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    box.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(letters)
    box.setMaxVisibleItems(20)
    box.setStyleSheet("combobox-popup: 0")  # a long list scrolls, and does not fill the screen
    return box


def button(text: str, click: Callable[[], object]) -> QPushButton:
    """One that the Enter key leaves alone."""
    widget = QPushButton(text, autoDefault=False)
    widget.clicked.connect(lambda: click())
    return widget


def row(*widgets: QWidget, stretch: int = -1) -> QHBoxLayout:
    """The widget at `stretch` takes the spare room; without one, the room is left at the end."""
    layout = QHBoxLayout()
    for place, widget in enumerate(widgets):
        layout.addWidget(widget, place == stretch)
    if stretch < 0:
        layout.addStretch(1)
    return layout
