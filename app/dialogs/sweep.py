"""Varies one or two settings of the present run, or runs a sweep file."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QWidget,
)

from app.controls.widgets import packed, plain_tip
from app.dialogs.choosers import PathField, ask_files
from app.dialogs.experiments import BatchJobDialog
from app.dialogs.host import Host
from app.dialogs.parts import SettingsForm, button, choice, named
from model.errors import FileError, GestaltError
from model.experiments.sweep.plan import Plan, sweepable, typed_values
from model.progress import Progress
from model.settings.base import Declaration
from model.settings.files import SUFFIX
from model.settings.sweep import SweepSettings
from model.settings.training import TrainingSettings

FIGURE_HEIGHT = 260


class Axis(QWidget):
    """One setting of the grid, and its values."""

    def __init__(self, path: str = "") -> None:
        super().__init__()
        self.declared = {
            name: declaration
            for name, declaration in sweepable().items()
            if declaration.choices or declaration.kind in (bool, int, float)
        }
        self.setting = choice("Setting", 28)
        self.setting.addItems(["nothing", *self.declared])
        self.values = named(QLineEdit(), "Values")
        self.values.setEnabled(False)
        layout = packed(QHBoxLayout(self))
        layout.addWidget(self.setting)
        layout.addWidget(self.values, 1)
        self.setting.currentTextChanged.connect(self._suggest)
        self.setting.setCurrentText(path)

    def grid(self) -> dict[str, list[Any]]:
        path = self.setting.currentText()
        return {path: typed_values(path, self.values.text())} if path in self.declared else {}

    def _suggest(self, path: str) -> None:
        declaration = self.declared.get(path)
        self.values.setEnabled(declaration is not None)
        self.values.setText(", ".join(_usual_values(declaration)) if declaration else "")
        self.setToolTip(plain_tip(declaration.meaning) if declaration else "")


class SweepDialog(BatchJobDialog):
    def __init__(self, host: Host) -> None:
        about = (
            "Runs the present clips, model and settings once for each value and seed. "
            "Writes a table, a figure, and the settings that reproduce them."
        )
        super().__init__(host, "Sweep", about, "gestalt-sweep", "Open the folder")
        self.axes = Axis("stimulus.noise"), Axis()
        self.train_on = PathField("Recordings to train on", hint="Empty keeps the present model")
        self.form = SettingsForm(SweepSettings(), ("seeds", "steps"))
        self.form.name_zero(steps="once")
        self.figure = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.figure.hide()
        self.from_file = button("Run a sweep file…", self._ask_file)
        self.buttons.addButton(self.from_file, QDialogButtonBox.ButtonRole.ResetRole)

        fields = QFormLayout()
        fields.addRow("Vary", self.axes[0])
        fields.addRow("and", self.axes[1])
        fields.addRow("Train on", self.train_on)
        fields.addRow("Results", self.out)
        self.column.addLayout(fields)
        self.column.addWidget(self.form)
        self.column.addWidget(self.figure, 1)
        self.resize(680, 0)

    def start(self) -> None:
        try:
            grid = self.axes[0].grid() | self.axes[1].grid()
        except GestaltError as error:
            self.fail(error)
            return
        if not grid:
            self.say("Choose a setting to vary.", alarming=True)
            return
        folder = self.train_on.path()
        sweep = self.form.settings.changed({"train_on": [str(folder)] if folder else []})
        plan = Plan(self.session.settings, TrainingSettings(), sweep, grid)
        self.start_job(partial(_run_plan, plan), self._show_figure)

    def set_busy(self, busy: bool) -> None:
        super().set_busy(busy)
        self.from_file.setEnabled(not busy)

    def _ask_file(self) -> None:
        def run(paths: list[Path]) -> None:
            self.start_job(partial(_run_file, paths[0]), self._show_figure)

        ask_files(self, "Run a sweep file", "Sweeps", [SUFFIX], run)

    def _show_figure(self, outcome: tuple[Path, str]) -> None:
        figure, caption = outcome
        ratio = self.devicePixelRatio()
        room = QSize(self.body.width(), FIGURE_HEIGHT) * ratio
        picture = QPixmap(figure).scaled(
            room, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
        picture.setDevicePixelRatio(ratio)
        self.figure.setPixmap(picture)
        self.figure.setMinimumHeight(round(picture.height() / ratio))
        self.figure.show()
        self.resize(self.width(), self.heightForWidth(self.width()))
        overhang = self.frameGeometry().bottom() - self.screen().availableGeometry().bottom()
        self.move(self.x(), self.y() - max(overhang, 0))  # or its buttons would grow off the screen
        self.show_result(figure.parent, caption)


def _run_plan(plan: Plan, out: Path, force: bool, progress: Progress) -> tuple[Path, str]:
    """Through a sweep file, so that it is checked and run just as the command does."""
    with TemporaryDirectory() as folder:
        file = Path(folder, f"sweep{SUFFIX}")
        file.write_text(plan.text(file.parent), encoding="utf-8")
        try:
            return _run_file(file, out, force, progress)
        except FileError as error:
            raise GestaltError(error.cause) if error.path == file else error from None


def _run_file(file: Path, out: Path, force: bool, progress: Progress) -> tuple[Path, str]:
    """The figure and its caption."""
    from model.experiments.sweep.run import NAME, run_sweep  # slow, so not on the window's thread

    result = run_sweep(file, out, force, progress=progress)
    return out / f"{NAME}.png", result.caption


def _usual_values(declaration: Declaration) -> list[str]:
    if declaration.kind is bool:
        return ["false", "true"]
    if declaration.choices:
        return [choice for choice in declaration.choices if choice != "both"]
    if declaration.low is None or declaration.high is None:
        return [str(declaration.default)]
    if declaration.log and declaration.low > 0:
        values = np.geomspace(declaration.low, declaration.high, 5)
    else:
        values = np.linspace(declaration.low, declaration.high, 5)
    digits = ".0f" if declaration.kind is int else ".3g"
    texts = [format(value, digits) for value in values]
    return list(dict.fromkeys(texts))
