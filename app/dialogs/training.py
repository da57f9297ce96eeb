"""Trains a model while its losses are watched, saves it, and switches to it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import (
    QDialogButtonBox,
    QListWidget,
    QListWidgetItem,
    QScrollArea,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from app.dialogs.choosers import ask_files, ask_folder, ask_target
from app.dialogs.clip_table import ClipTable
from app.dialogs.dialog import Dialog
from app.dialogs.host import Host
from app.dialogs.importing import ask_about
from app.dialogs.loss_plots import LossPlots
from app.dialogs.parts import CHECKED, UNCHECKED, SettingsForm, button, named, row, ticked
from model.errors import GestaltError
from model.gestalt.descent import Losses
from model.gestalt.files import SUFFIX, save_model
from model.gestalt.model import GestaltModel
from model.gestalt.points import choose_points
from model.gestalt.sources import find_clips, load_clips
from model.motion.files import SUFFIXES, load_training_clip
from model.motion.inputs import clip_inputs
from model.output import check_folder
from model.progress import Progress, part
from model.settings.source import ClipSettings
from model.settings.training import TrainingSettings


class TrainingDialog(Dialog):
    kept = True

    def __init__(self, host: Host) -> None:
        about = (
            "The model learns postures and movements from these clips, and the actions that you name. "
            "To label markers, train on a labelled trial, with its markers as the points."
        )
        super().__init__(host, "Train a model", "Train…", about)
        self.table = ClipTable()
        self.plot = LossPlots()
        self.points = named(QListWidget(), "Points")
        self.points.setWrapping(True)
        self.points.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.form = SettingsForm(TrainingSettings())
        self.form.name_zero(steps="by the data")
        self.switch = ticked("Switch to the model when it is trained")
        self.save = button("Save…", lambda: self._ask_target(self._trained_on, self._save))
        self.buttons.addButton(self.save, QDialogButtonBox.ButtonRole.ActionRole)
        self.save.hide()
        self._trained: GestaltModel
        self._trained_on: list[ClipSettings] = []
        self._points_of: ClipSettings | None = None
        self._usual: tuple[str, ...] = ()

        settings = QScrollArea(widgetResizable=True)
        settings.setFrameShape(QScrollArea.Shape.NoFrame)
        settings.setWidget(self.form)
        self.form.setContentsMargins(9, 9, 9, 9)
        self.tabs = QTabWidget()
        self.tabs.addTab(_tab(self.table, *self._clip_buttons()), "Clips")
        self.tabs.addTab(_tab(self.points, *self._point_buttons()), "Points")
        self.tabs.addTab(settings, "Settings")
        self.column.addWidget(self.tabs, 1)
        self.column.addWidget(self.plot)
        self.column.addWidget(self.switch)
        self.table.listed.connect(self._list_points)
        self.resize(760, 580)

    def add_paths(self, paths: list[Path]) -> None:
        names = list(map(str, paths))
        self.session.tasks.start("Finding recordings", lambda _: find_clips(names), self.table.add, self.fail)

    def start(self) -> None:
        try:
            sources = self.table.clips()
        except GestaltError as error:
            self.fail(error)
            return
        if not sources:
            self.say("Choose at least one clip.", alarming=True)
            return
        points = self._checked_points()
        if self.points.count() and not points:
            self.say("Choose at least one point.", alarming=True)
            return
        if set(points) == set(self._usual):
            points = []  # left to the training, which sees all clips and not only the first
        settings = self.form.settings.changed({"points": points})
        self._ask_target(sources, partial(self._train, sources, settings))

    def fail(self, error: Exception) -> None:
        if not ask_about(self.host, error, self.table.files(), self.table.read_as, load_training_clip):
            super().fail(error)

    def set_busy(self, busy: bool) -> None:
        super().set_busy(busy)
        self.tabs.setEnabled(not busy)
        self.save.setVisible(bool(self.unsaved) and not busy)
        if not busy:
            self.plot.stop()

    def _ask_target(self, sources: list[ClipSettings], chosen: Callable[[Path], None]) -> None:
        stem = f"{Path(sources[0].file).stem}-model"
        ask_target(self, "Save the model as", stem, {SUFFIX: "Model"}, chosen, clip_inputs(sources))

    def _train(self, sources: list[ClipSettings], settings: TrainingSettings, path: Path) -> None:
        losses: Losses = {}

        def work(progress: Progress) -> GestaltModel:
            from model.gestalt.training import train  # slow, so not on the window's thread

            check_folder(path)
            clips = load_clips(sources, part(progress, 0, 0.1))
            return train(clips, settings, part(progress, 0.1, 1), losses)

        def keep(model: GestaltModel) -> None:
            """Until it is saved: the disk may have filled up meanwhile."""
            self._trained = model
            self._trained_on = sources
            self.unsaved = "The trained model"
            self._save(path)

        self.plot.follow(losses)
        self.work("Training", work, keep)

    def _save(self, path: Path) -> None:
        model = self._trained
        self.work("Saving the model", lambda _: save_model(model, path), lambda _: self._finish(path))

    def _finish(self, path: Path) -> None:
        self.unsaved = ""
        self.save.hide()
        self.say(f"Saved {path}: {self._trained.summary}")
        self.host.notify(f"Trained and saved {path.name}")
        if self.switch.isChecked():
            # The clips that are playing may lack the new model's points.
            fitting = self.session.model and self._trained.points == self.session.model.points
            clips = self.session.settings.clips if fitting else self._trained_on[:1]
            self.host.opener.open_clips(clips, model=str(path))

    def _list_points(self) -> None:
        """Offers the first clip's joints and points."""
        first = next(iter(self.table.files()), None)
        if first == self._points_of:
            return
        self._points_of = first
        self._usual = ()
        self.points.clear()

        def read(progress: Progress) -> tuple[tuple[str, ...], list[str]]:
            assert first
            motion = load_training_clip(first, progress)
            others = [point for point in motion.points if point not in motion.joints.values()]
            return choose_points([motion], ()), others

        def offer(found: tuple[tuple[str, ...], list[str]]) -> None:
            if first == self._points_of and not self.points.count():
                self._usual, others = found
                for point in dict.fromkeys([*self._usual, *others]):
                    item = QListWidgetItem(point, self.points)
                    item.setCheckState(CHECKED if point in self._usual else UNCHECKED)

        if first:
            self.session.tasks.start("Reading the points", read, offer, self.fail)

    def _checked_points(self) -> list[str]:
        items = map(self.points.item, range(self.points.count()))
        return [item.text() for item in items if item.checkState() == CHECKED]

    def _check_points(self, wanted: str) -> None:
        for item in map(self.points.item, range(self.points.count())):
            chosen = wanted == "All" or (wanted == "The usual" and item.text() in self._usual)
            item.setCheckState(CHECKED if chosen else UNCHECKED)

    def _point_buttons(self) -> list[QWidget]:
        return [button(text, partial(self._check_points, text)) for text in ("The usual", "All", "None")]

    def _clip_buttons(self) -> list[QWidget]:
        def add_playing() -> None:
            playing = zip(self.session.settings.clips, self.session.clips, strict=True)
            self.table.add(source.changed({"action": clip.action}) for source, clip in playing)

        def add_files() -> None:
            ask_files(self, "Train on", "Recordings", SUFFIXES, self.add_paths, several=True)

        def add_folder() -> None:
            ask_folder(self, "Train on", lambda path: self.add_paths([path]))

        return [
            button("Add files…", add_files),
            button("Add a folder…", add_folder),
            button("Add what is playing", add_playing),
            button("Remove", self.table.remove_selected),
        ]


def _tab(content: QWidget, *buttons: QWidget) -> QWidget:
    tab = QWidget()
    column = QVBoxLayout(tab)
    column.addWidget(content, 1)
    column.addLayout(row(*buttons))
    return tab
