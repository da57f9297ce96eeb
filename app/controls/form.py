"""Controls made from the declarations of settings."""

from collections.abc import Iterable, Sequence
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget
from superqt import QCollapsible

from app.controls.number import NumberControl
from app.controls.widgets import Choice, packed, plain_label, plain_tip, spoken
from app.icons import icon
from app.session import Session
from app.state import declarations
from app.theme import theme
from model.settings.base import Declaration, Settings

UNLIMITED = (1 << 24) - 1  # Qt's greatest widget size


class SwitchControl(QCheckBox):
    edited = Signal(object)

    def __init__(self, declaration: Declaration) -> None:
        super().__init__(declaration.label)
        self.clicked.connect(lambda: self.edited.emit(self.isChecked()))

    def show_value(self, value: bool) -> None:
        self.setChecked(value)


class LabelledControl(QWidget):
    edited = Signal(object)

    def __init__(self, declaration: Declaration, editor: QWidget) -> None:
        super().__init__()
        editor.setAccessibleName(declaration.label)
        row = packed(QHBoxLayout(self))
        row.addWidget(plain_label(declaration.label))
        row.addWidget(editor, 1)


class ChoiceControl(LabelledControl):
    def __init__(self, declaration: Declaration) -> None:
        self.choice = Choice()
        super().__init__(declaration, self.choice)
        self.choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.offer({value: spoken(str(value)) for value in declaration.choices})
        self.choice.activated.connect(lambda: self.edited.emit(self.choice.currentData()))

    def offer(self, texts: dict[Any, str]) -> None:
        self.choice.clear()
        for value, text in texts.items():
            self.choice.addItem(text, value)

    def show_value(self, value: Any) -> None:
        self.choice.setCurrentIndex(self.choice.findData(value))


class TextControl(LabelledControl):
    def __init__(self, declaration: Declaration) -> None:
        self.line = QLineEdit()
        super().__init__(declaration, self.line)
        self.line.editingFinished.connect(lambda: self.edited.emit(self.line.text()))

    def show_value(self, value: str) -> None:
        self.line.setText(value)


Control = NumberControl | SwitchControl | ChoiceControl | TextControl
_CONTROLS: dict[Any, type[Control]] = {
    bool: SwitchControl,
    int: NumberControl,
    float: NumberControl,
    str: TextControl,
}


class Form(QWidget):
    """A control for each declaration of a number, switch, choice or text. It holds no values of its own."""

    edited = Signal(str, object)  # path and value

    def __init__(self, declared: Iterable[Declaration]) -> None:
        super().__init__()
        self.controls: dict[str, Control] = {}
        self._shown: dict[str, Any] = {}
        self._column = packed(QVBoxLayout(self), 4)
        for declaration in declared:
            control_class = ChoiceControl if declaration.choices else _CONTROLS.get(declaration.kind)
            if control_class:
                self.add(declaration, control_class(declaration))

    def add(self, declaration: Declaration, control: Control) -> None:
        control.setToolTip(plain_tip(declaration.meaning))
        control.edited.connect(lambda value: self._edit(declaration.path, value))
        self.controls[declaration.path] = control
        self._column.addWidget(control)

    def show_values(self, settings: Settings) -> None:
        for path, control in self.controls.items():
            value = settings.value(path)
            if value != self._shown.get(path):
                self._shown[path] = value
                control.show_value(value)

    def _edit(self, path: str, value: Any) -> None:
        self._shown.pop(path, None)  # whoever listens may refuse the value
        self.edited.emit(path, value)


class Section(QCollapsible):
    """A group of the sidebar whose controls act on the running session.

    Each of `paths` names a setting or, if it ends with a dot, a whole group. `addWidget` adds more.
    """

    def __init__(
        self, title: str, session: Session, paths: Sequence[str] = (), expanded: bool = True
    ) -> None:
        super().__init__(title, None, icon("open", theme().muted), icon("shut", theme().muted))
        self.session = session
        self.forms: list[Form] = []
        self.form = self.add_form(paths)
        self.toggleButton().setStyleSheet("text-align: left; border: none; font-weight: 600; padding: 3px 0")
        self.toggleButton().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for layout, margins in ((self.layout(), (0, 0, 0, 0)), (self.content().layout(), (16, 2, 2, 6))):
            assert layout is not None
            layout.setContentsMargins(*margins)
            layout.setSpacing(3)
        self.setDuration(0)  # an animation would lay the sidebar out again for each of its pictures
        self.toggled.connect(self._free_height)
        self.set_expanded(expanded)
        session.changed.connect(self.refresh)

    def set_expanded(self, expanded: bool) -> None:
        if expanded:
            self.expand(animate=False)
        else:
            self.collapse(animate=False)

    def addWidget(self, widget: QWidget) -> None:
        layout = self.content().layout()
        assert layout is not None
        layout.addWidget(widget)

    def add_form(self, paths: Sequence[str]) -> Form:
        form = Form(
            declaration
            for wanted in paths
            for path, declaration in declarations().items()
            if path == wanted or (wanted.endswith(".") and path.startswith(wanted))
        )
        form.edited.connect(self._edit)
        form.show_values(self.session.settings)
        self.forms.append(form)
        self.addWidget(form)
        return form

    def refresh(self) -> None:
        for form in self.forms:
            form.show_values(self.session.settings)

    def _free_height(self, expanded: bool) -> None:
        """QCollapsible fixes the height that the content has now, and leaves shut controls to the Tab key."""
        self.content().setMaximumHeight(UNLIMITED)
        self.content().setVisible(expanded)

    def _edit(self, path: str, value: Any) -> None:
        self.session.change({path: value})
