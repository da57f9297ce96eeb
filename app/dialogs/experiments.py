"""Starts experiments, and opens their report."""

import os
from collections.abc import Callable
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialogButtonBox, QFormLayout, QTreeWidget, QTreeWidgetItem

from app.controls.widgets import plain_tip
from app.dialogs.choosers import PathField, confirm
from app.dialogs.dialog import Dialog
from app.dialogs.host import Host
from app.dialogs.parts import CHECKED, UNCHECKED, button, named, row, ticked
from model.experiments.catalogue import catalogue
from model.experiments.folder import Occupied
from model.progress import Progress

if TYPE_CHECKING:
    from model.experiments.runner import Report


class BatchJobDialog(Dialog):
    """Long work whose results go to a folder. After a cancel, the same request goes on from there."""

    kept = True

    def __init__(self, host: Host, title: str, about: str, folder: str, opening: str) -> None:
        super().__init__(host, title, "Start", about)
        self.out = PathField("Folder for the results", str(Path.home() / folder))
        self.open_button = button(opening, self._open_result)
        self.open_button.setEnabled(False)
        self.buttons.addButton(self.open_button, QDialogButtonBox.ButtonRole.ActionRole)

    def start_job(self, run: Callable[[Path, bool, Progress], Any], done: Callable[[Any], None]) -> None:
        """Calls run(folder, force, progress) in the background."""
        out = self.out.path()
        if out is None:
            self.say("Choose a folder for the results.", alarming=True)
            return
        self._attempt = lambda force: self.work(self.windowTitle(), partial(run, out, force), done)
        self._attempt(False)

    def show_result(self, path: Path, text: str, alarming: bool = False) -> None:
        self._result = path
        self.open_button.setEnabled(True)
        self.say(text, alarming)
        if not self.isVisible():
            self.show()

    def set_busy(self, busy: bool) -> None:
        super().set_busy(busy)
        self.body.setEnabled(not busy)

    def fail(self, error: Exception) -> None:
        if isinstance(error, Occupied):
            confirm(self, f"{error.path} holds other results. Replace them?", partial(self._attempt, True))
        else:
            super().fail(error)

    def _open_result(self) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(self._result)):
            self.say(f"No program offered to open {self._result}", alarming=True)


class ExperimentsDialog(BatchJobDialog):
    def __init__(self, host: Host) -> None:
        about = (
            "Reruns the papers' experiments, and writes a report that puts each claim beside its measurement."
        )
        super().__init__(host, "Experiments", about, "gestalt-report", "Open the report")
        self.tree = named(QTreeWidget(), "Experiments")
        self.tree.setHeaderHidden(True)
        self.items: dict[str, QTreeWidgetItem] = {}
        for section, experiments in groupby(catalogue(), lambda experiment: experiment.section):
            group = QTreeWidgetItem(self.tree, [section.splitlines()[0].rstrip(".")])
            group.setFlags(group.flags() | Qt.ItemFlag.ItemIsAutoTristate)
            for experiment in experiments:
                first_paragraph = experiment.method.partition("\n\n")[0]
                item = QTreeWidgetItem(group, [experiment.title])
                item.setToolTip(0, plain_tip(" ".join(first_paragraph.split())))
                self.items[experiment.name] = item
        self.tree.expandAll()
        self._check_all(CHECKED)
        self.quick = ticked("Quick: few networks and short trials")
        hint = "Empty uses your cache folder"
        self.data = PathField("Folder of the recordings", os.environ.get("GESTALT_DATA", ""), hint)

        check_all = button("All", partial(self._check_all, CHECKED))
        check_none = button("None", partial(self._check_all, UNCHECKED))
        fields = QFormLayout()
        fields.addRow("Recordings", self.data)
        fields.addRow("Results", self.out)
        self.column.addWidget(self.tree, 1)
        self.column.addLayout(row(self.quick, check_all, check_none, stretch=0))
        self.column.addLayout(fields)
        self.resize(660, 580)

    def start(self) -> None:
        names = [name for name, item in self.items.items() if item.checkState(0) == CHECKED]
        data = self.data.path()
        quick = self.quick.isChecked()

        def run(out: Path, force: bool, progress: Progress) -> "Report":
            from model.experiments.runner import run_experiments  # slow, so not on the window's thread

            return run_experiments(names, out, data, quick, force, progress=progress)

        if names:
            self.start_job(run, self._show_report)
        else:
            self.say("Choose at least one experiment.", alarming=True)

    def _show_report(self, report: "Report") -> None:
        lines = [f"{report.summary}.", *report.problems[:3]]
        self.show_result(report.page, "\n".join(lines), alarming=bool(report.problems))

    def _check_all(self, state: Qt.CheckState) -> None:
        for item in self.items.values():
            item.setCheckState(0, state)
