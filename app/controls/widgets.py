"""Small widgets that every panel uses."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QLabel, QLayout, QToolButton, QWidget

from app.icons import icon

Layout = TypeVar("Layout", bound=QLayout)
LEAST_LETTERS = 7  # of a text that is cut; fewer would say nothing


def plain_label(text: str = "", muted: bool = False) -> QLabel:
    """Shows any text as it is, even <b>x</b>."""
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setProperty("muted", muted)
    return label


def plain_tip(text: str) -> str:
    """A tooltip that wraps, and shows any text as it is."""
    return "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in text.splitlines())


def packed(layout: Layout, spacing: int = 6) -> Layout:
    """The layout, with no margins."""
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    return layout


def spoken(name: str) -> str:
    return name.replace("_", " ").strip()


def quiet_button(
    text: str = "", symbol: str = "", tip: str = "", click: Callable | None = None
) -> QToolButton:
    button = QToolButton()
    button.setProperty("quiet", True)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.setText(f" {text}" if symbol and text else text)
    button.setToolTip(plain_tip(tip))
    button.setAccessibleName(text or tip)
    if symbol:
        button.setIcon(icon(symbol))
    if symbol and text:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    if click:
        button.clicked.connect(lambda: click())
    return button


def action_button(action: QAction, text: str = "", symbol: str = "") -> QToolButton:
    """A button for a menu's action, whose tooltip names the key."""
    tip = f"{action.toolTip()} ({action.shortcut().toString()})"
    return quiet_button(text, symbol, tip, action.trigger)


class Choice(QComboBox):
    """A list that leaves the keys to the window and the wheel to the sidebar."""

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ElidedLabel(QWidget):
    """One line of plain text that takes the room it gets. A new text never moves its neighbours."""

    def __init__(self, text: str = "", align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft) -> None:
        super().__init__()
        self.text = text
        self._align = align
        self.setMinimumHeight(self.fontMetrics().height())

    def show_text(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text, Qt.TextElideMode.ElideRight, self.width())
        if text != self.text and len(text) < LEAST_LETTERS:
            return
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self._align | Qt.AlignmentFlag.AlignVCenter, text)
