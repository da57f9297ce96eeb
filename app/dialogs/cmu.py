"""Opens a trial of the CMU motion capture database by its number."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit

from app.controls.widgets import plain_label
from app.dialogs.dialog import Dialog
from app.dialogs.host import Host
from app.dialogs.parts import named, row
from model.motion.recordings import cmu_trial


class CmuDialog(Dialog):
    def __init__(self, host: Host) -> None:
        about = (
            "Downloads a trial of the CMU Graphics Lab Motion Capture Database, and keeps it. "
            "35_07 is a walk, 13_29 has jumping jacks, and 05_02 is a dance."
        )
        super().__init__(host, "Open a CMU trial", "Open", about)
        self.number = named(QLineEdit(placeholderText="35_07"), "Subject and trial")
        self.column.addLayout(row(plain_label("Subject and trial"), self.number, stretch=1))
        self.number.setFocus()

    def start(self) -> None:
        number = self.number.text() or self.number.placeholderText()
        self.work("Fetching the trial", partial(cmu_trial, number), self._open)

    def _open(self, path: Path) -> None:
        self.host.opener.open_files([path])
        self.accept()
