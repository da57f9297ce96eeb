"""The clips to train on, with their frame ranges and actions."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from app.controls.widgets import plain_tip
from model.errors import FileError, GestaltError
from model.settings.source import ClipSettings

EDITED = {"start": "From frame", "stop": "To frame", "action": "Action"}


class ClipTable(QTableWidget):
    listed = Signal()  # clips were added or removed

    def __init__(self) -> None:
        super().__init__(0, 1 + len(EDITED))
        self._sources: list[ClipSettings] = []
        self.setAccessibleName("Clips")
        self.setHorizontalHeaderLabels(["File", *EDITED.values()])
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        self.setTabKeyNavigation(False)

    def add(self, sources: Iterable[ClipSettings]) -> None:
        for source in sources:
            line = self.rowCount()
            self.insertRow(line)
            name = QTableWidgetItem(Path(source.file).name)
            name.setFlags(name.flags() & ~Qt.ItemFlag.ItemIsEditable)
            name.setToolTip(plain_tip(source.file))
            cells = (str(source.start), str(source.stop or "end"), source.action)
            for column, item in enumerate([name, *map(QTableWidgetItem, cells)]):
                self.setItem(line, column, item)
            self._sources.append(source)
        self.listed.emit()

    def read_as(self, sources: Iterable[ClipSettings]) -> None:
        """Takes the answers to what the listed files asked."""
        answered = {source.file: source for source in sources}
        self._sources = [answered.get(source.file, source) for source in self._sources]
        self.listed.emit()

    def remove_selected(self) -> None:
        selected = {index.row() for index in self.selectedIndexes()}
        for line in sorted(selected, reverse=True):
            self.removeRow(line)
            del self._sources[line]
        self.listed.emit()

    def files(self) -> list[ClipSettings]:
        """As they were added."""
        return list(self._sources)

    def clips(self) -> list[ClipSettings]:
        """As they are edited."""
        return [self._edited(line, source) for line, source in enumerate(self._sources)]

    def _edited(self, line: int, source: ClipSettings) -> ClipSettings:
        start, stop, action = (self.model().index(line, column).data().strip() for column in (1, 2, 3))
        changes = {"start": start or 0, "stop": stop.removeprefix("end") or 0, "action": action}
        try:
            return source.changed(changes)
        except GestaltError:
            raise FileError(source.file, f"{start} to {stop} is no range of frames") from None
