"""The pages of the Help menu."""

from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTextBrowser, QVBoxLayout, QWidget

from model.assets import ASSETS


def show_panels(window: QWidget) -> None:
    _show(window, "What the panels mean", _text("panels"))


def show_keys(window: QWidget) -> None:
    """The keys are read off the menus, so that the list cannot go stale."""
    rows = [
        f"| `{action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)}` | {action.iconText()} |"
        for action in window.findChildren(QAction)
        if not action.shortcut().isEmpty()
    ]
    _show(window, "Keys and mouse", _text("keys").format(keys="\n".join(rows)))


def show_about(window: QWidget) -> None:
    _show(window, "About Gestalt Viewer", _text("about").format(version=version("gestalt-viewer")))


def _text(name: str) -> str:
    return (ASSETS / "help" / f"{name}.md").read_text(encoding="utf-8")


def _show(window: QWidget, title: str, markdown: str) -> None:
    """Beside the window, which stays in use."""
    dialog = QDialog(window)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    page = QTextBrowser(openExternalLinks=True)
    page.document().setDocumentMargin(14)
    page.setMarkdown(markdown)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.close)
    column = QVBoxLayout(dialog)
    column.addWidget(page)
    column.addWidget(buttons)
    dialog.resize(640, 580)
    dialog.show()
