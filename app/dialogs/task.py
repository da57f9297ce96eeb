"""Runs a task for a person and the observers, or for the observers alone."""

from functools import partial
from pathlib import Path
from random import Random

from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QFormLayout, QLineEdit, QSpinBox
from superqt import QCollapsible

from app.dialogs.choosers import PathField
from app.dialogs.dialog import Dialog
from app.dialogs.host import Host
from app.dialogs.parts import SettingsForm, button, choice, named, paragraph, row
from app.dialogs.task_results import TaskResultsDialog
from app.icons import icon
from app.preferences import preferences
from app.theme import theme
from app.views.task.presentation import Presentation
from app.views.task.screen import TrialScreen
from model.errors import GestaltError
from model.experiments.folder import Occupied
from model.experiments.task.folder import Row, TaskFolder, Timing
from model.gestalt.model import GestaltModel
from model.progress import Progress
from model.settings.export import AngleSettings
from model.settings.task import MOST_TRIALS, TaskSettings
from model.tasks.answers import Response, task_model
from model.tasks.catalogue import TASKS
from model.tasks.trials import Design, TaskTrial

PRACTICE = 4
OWN_TRIALS, OBSERVERS_TRIALS = 8, 20  # a level: two minutes for a person, and half a minute for the observers
KINDS = {"neural+search": "Neural and search", "neural": "Neural", "search": "Search", "all": "All three"}

Prepared = tuple[Design, GestaltModel, TaskFolder]


class TaskDialog(Dialog):
    kept = True

    def __init__(self, host: Host) -> None:
        about = "You and the observers answer the same trials, and your curve is drawn beside theirs."
        super().__init__(host, "You against the model", "Try it yourself", about)
        self.trial_screen: TrialScreen | None = None
        self.results: TaskResultsDialog | None = None
        self._paused_run = False
        self.chosen = choice("Task", 30)
        for task in TASKS.values():
            self.chosen.addItem(task.title, task.name)
        self.description = paragraph(muted=True)
        self.description.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.person = named(QLineEdit("you", maxLength=40), "Your name")
        self.kinds = choice("Observers", 16)
        for kind, text in KINDS.items():
            self.kinds.addItem(text, kind)
        self.own_trials = _trials_box("Your trials", OWN_TRIALS)
        self.observers_trials = _trials_box("The observers' trials", OBSERVERS_TRIALS)
        self.own_clips = QCheckBox("Use the open recordings and model")
        self.out = PathField(
            "Folder for the results", preferences().text("tasks", str(Path.home() / "gestalt-tasks"))
        )
        width = round(self.screen().physicalSize().width() / 10, 1)
        self.angles = SettingsForm(AngleSettings(screen_width=min(max(width, 0), 2000)))
        self.angles.name_zero(body_degrees="to fit", dot_degrees="to fit", screen_width="unknown")
        sizes = QCollapsible(
            "Sizes in degrees", None, icon("open", theme().muted), icon("shut", theme().muted)
        )
        sizes.setDuration(0)
        sizes.addWidget(self.angles)
        self.alone = button("Observers alone", partial(self._prepare, False))
        self.buttons.addButton(self.alone, QDialogButtonBox.ButtonRole.ActionRole)

        fields = QFormLayout()
        fields.addRow("Task", self.chosen)
        fields.addRow("", self.description)
        fields.addRow("Name", row(self.person, self.own_trials, stretch=0))
        fields.addRow("Observers", row(self.kinds, self.observers_trials, stretch=0))
        fields.addRow("Results", self.out)
        fields.addRow("", self.own_clips)
        self.column.addLayout(fields)
        self.column.addWidget(sizes)
        self.column.addStretch()
        self.chosen.currentIndexChanged.connect(self._describe)
        self._describe()
        self.resize(600, 0)

    def start(self) -> None:
        self._prepare(True)

    def set_busy(self, busy: bool) -> None:
        super().set_busy(busy)
        self.body.setEnabled(not busy)
        self.alone.setEnabled(not busy)
        if not busy:
            self._resume_run()

    def _pause_run(self) -> None:
        """The frames, and then the observers, need the processor."""
        self._paused_run |= self.session.playing
        self.session.play(False)

    def _resume_run(self) -> None:
        if self._paused_run:
            self.session.play()
        self._paused_run = False

    def _describe(self) -> None:
        task = TASKS[self.chosen.currentData()]
        self.description.setText(f"{task.about} {task.question.text}")

    def _prepare(self, with_person: bool) -> None:
        root, angles, run = self.out.path(), self.angles.settings, self.session.settings
        if root is None:
            self.say("Choose a folder for the results.", alarming=True)
            return
        if with_person and (angles.body_degrees or angles.dot_degrees) and not angles.screen_width:
            self.say("A size in degrees needs the screen's width.", alarming=True)
            return
        preferences().setValue("tasks", str(root))
        changes = {"task": self.chosen.currentData(), "observer.kind": self.kinds.currentData()}
        changes["fps"] = even_rate(self.screen().refreshRate())
        if self.own_clips.isChecked():
            changes |= {"clips": run.clips, "model": run.model}
        settings = TaskSettings().changed(changes)

        def prepare(progress: Progress) -> Prepared:
            return Design(settings), task_model(settings), _folder_for(root, settings)

        self.work("Preparing the trials", prepare, self._begin_block if with_person else self._ask_observers)

    def _begin_block(self, prepared: Prepared) -> None:
        design, _, folder = prepared
        self._name = self.person.text().strip() or "you"
        trials = design.trials(self.own_trials.value())
        Random().shuffle(trials)
        screen = TrialScreen(self, design.task, design.practice(PRACTICE), trials, self.angles.settings)
        screen.answered.connect(partial(self._save, screen, folder))
        screen.left.connect(partial(self._end_block, prepared))
        self.trial_screen, self._answers = screen, 0
        self._pause_run()
        screen.showFullScreen()
        screen.activateWindow()

    def _save(
        self,
        screen: TrialScreen,
        folder: TaskFolder,
        trial: TaskTrial,
        response: Response,
        shown: Presentation,
    ) -> None:
        longest = round(1000 * shown.longest, 1)
        degrees = round(screen.angles.degrees(screen.body_pixels, screen.width()), 2)
        try:
            with folder.locked():
                if not self._answers:  # only now, since a whole class may begin at once
                    self._name = folder.unused_name(self._name)
                folder.add([Row.of(folder.settings.task, self._name, trial, response)])
            folder.add_timing(Timing(self._name, trial.seed, shown.shown, shown.dropped, longest, degrees))
            self._answers += 1
        except GestaltError as error:
            self._answers = 0  # nothing more can be written there
            screen.close()
            self.fail(error)

    def _end_block(self, prepared: Prepared) -> None:
        self.trial_screen = None
        if self._answers:
            self._ask_observers(prepared, self._name)
        else:
            self._resume_run()
        self.activateWindow()

    def _ask_observers(self, prepared: Prepared, person: str = "") -> None:
        design, _, folder = prepared
        trials = max(self.observers_trials.value(), self.own_trials.value() if person else 0)
        self._pause_run()

        def run(progress: Progress) -> None:
            from model.experiments.task.run import complete  # slow, so not on the window's thread

            complete(folder, design, trials, progress=progress)

        self.work("The observers answer", run, lambda _: self._show_results(prepared, person))

    def _show_results(self, prepared: Prepared, person: str) -> None:
        self.results = TaskResultsDialog(self.host, *prepared, person)
        self.results.show()


def even_rate(refresh: float) -> float:
    """The usual frame rate, or the nearest at which every frame lasts equally many refreshes."""
    usual = TaskSettings().fps
    rate = refresh / max(1, round(refresh / usual))
    return usual if abs(rate / usual - 1) < 0.01 or rate < usual / 2 else round(rate, 2)


def _folder_for(root: Path, settings: TaskSettings) -> TaskFolder:
    """The first that is free, or that holds this very task."""
    number = 1
    while True:
        try:
            return TaskFolder(root / (settings.task + f"-{number}" * (number > 1)), settings)
        except Occupied:
            number += 1


def _trials_box(name: str, trials: int) -> QSpinBox:
    return named(
        QSpinBox(minimum=2, maximum=MOST_TRIALS, singleStep=2, value=trials, suffix=" trials a level"), name
    )
