"""What the window remembers between sessions."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtWidgets import QSplitter, QWidget
from superqt import QCollapsible

RECENT_FILES = 10


class Preferences(QSettings):
    def switch(self, name: str, default: bool = True) -> bool:
        return bool(self.value(name, default, bool))

    def text(self, name: str, default: str = "") -> str:
        return str(self.value(name, default, str))

    def state(self, name: str) -> QByteArray:
        value = self.value(name)
        return value if isinstance(value, QByteArray) else QByteArray()

    def recent_files(self) -> list[Path]:
        return [Path(line) for line in self.text("recent").splitlines()]

    def add_recent_file(self, path: Path) -> None:
        paths = list(dict.fromkeys([path.absolute(), *self.recent_files()]))[:RECENT_FILES]
        self.setValue("recent", "\n".join(map(str, paths)))

    def save_layout(self, root: QWidget) -> None:
        """The splitters' sizes and which sections are open."""
        for splitter in root.findChildren(QSplitter):
            if splitter.objectName():
                self.setValue(f"splitters/{splitter.objectName()}", splitter.saveState())
        for section in root.findChildren(QCollapsible):
            self.setValue(f"sections/{section.text()}", section.isExpanded())

    def restore_layout(self, root: QWidget) -> None:
        for splitter in root.findChildren(QSplitter):
            splitter.restoreState(self.state(f"splitters/{splitter.objectName()}"))
        for section in root.findChildren(QCollapsible):
            expanded = self.switch(f"sections/{section.text()}", section.isExpanded())
            (section.expand if expanded else section.collapse)(animate=False)


def preferences() -> Preferences:
    return Preferences(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "gestalt-viewer", "window")
