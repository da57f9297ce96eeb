"""Drives the window with seeded random actions, as an impatient user would."""

import random

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QSlider, QToolButton

from app.controls.clips import ClipsSection
from app.controls.form import Section
from app.controls.sidebar import STIMULUS
from app.dialogs.task import TaskDialog
from app.dialogs.task_results import TaskResultsDialog
from app.menus import CAMERAS
from app.presets import presets
from app.state import declarations
from app.workspace import PAGES
from model.assets import ASSETS
from model.gestalt.files import built_in_models
from model.motion.files import BUILT_IN


def pause(seconds):
    """Runs the event loop. Unlike QTest.qWait, it lets the other threads run Python meanwhile."""
    loop, timer = QEventLoop(), QTimer(timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(round(1000 * seconds))
    loop.exec()


class Strain:
    def __init__(self, window, folder, seed):
        self.window, self.session, self.random = window, window.session, random.Random(seed)
        self.files = sorted((ASSETS / "motions").iterdir()) + _awkward_files(folder)
        self.folder, self.unexpected = folder, []
        self.session.failed.connect(self._note_failure)
        self.moves = {
            self.slide: 30,
            self.classic: 8,
            self.mask: 3,
            self.tick: 8,
            self.choose: 8,
            self.press: 14,
            self.seek: 4,
            self.point: 4,
            self.fold: 4,
            self.turn_page: 4,
            self.open: 4,
            self.preset: 3,
            self.observe: 3,
            self.add_person: 3,
            self.open_together: 1,
            self.take_out: 2,
            self.click: 4,
            self.cancel: 2,
            self.switch_model: 2,
            self.lecture: 4,
            self.task: 1.5,
            self.resize: 1,
            self.redress: 0.3,
        }

    def act(self, count):
        for move in self.random.choices(list(self.moves), list(self.moves.values()), k=count):
            move()
            pause(self.random.choice((0, 0.001, 0.005, 0.03)))
            self.check()

    def check(self):
        assert not self.unexpected, self.unexpected
        assert self.session.worker.isRunning()
        for percept in self.session.latest.snapshot.percepts.values():
            for body in percept.bodies:
                assert np.isfinite(body.binding).all() and 0 <= body.confidence <= 1

    def slide(self):
        self._slide(self._any(QSlider, self.window.workspace.sidebar))

    def classic(self):
        """With what makes the section's controls act."""
        name = self.random.choice([*STIMULUS["Classic stimuli"][1].split(), "flat"])
        control = self.window.workspace.sidebar.control(f"stimulus.{name}")
        if not control.isEnabled():
            return
        if isinstance(control, QCheckBox):
            control.click()
        elif choice := control.findChild(QComboBox):
            self._choose(choice)
        else:
            self._slide(control.slider)

    def mask(self):
        self._slide(self.window.workspace.sidebar.control("stimulus.distractors").slider)

    def tick(self):
        self._any(QCheckBox, self.window.workspace).click()

    def choose(self):
        choice = self._any(QComboBox, self.window.workspace)
        if choice is not self.window.workspace.preset and choice.count():
            self._choose(choice)

    def press(self):
        names = [
            "play",
            "play",
            "forward",
            "back",
            "faster",
            "slower",
            "scramble",
            "reset",
            "bones",
            "slow_start",
        ]
        self.window.menus.actions[self.random.choice(names + list(CAMERAS))].trigger()

    def seek(self):
        position = self.window.workspace.transport.position
        position.setValue(self.random.randint(0, position.maximum()))

    def point(self):
        QTest.mouseMove(*self._spot())

    def fold(self):
        self._any(Section, self.window.workspace).toggleButton().click()

    def turn_page(self):
        self.window.show_page(self.random.choice(list(PAGES)))

    def open(self):
        self.window.opener.open_files([self.random.choice(self.files)], append=self.random.random() < 0.3)

    def observe(self):
        kinds = self.window.workspace.observer.controls["observer.kind"]
        kinds.edited.emit(self.random.choice(declarations()["observer.kind"].choices))

    def add_person(self):
        self.window.opener.add_people([self.random.choice([*BUILT_IN, *BUILT_IN, *self.files])])

    def open_together(self):
        first = self.random.choice(self.files)
        self.window.opener.open_together([first, self.random.choice([first, *self.files[:2]])])

    def take_out(self):
        rows = self.window.workspace.findChild(ClipsSection).rows
        if buttons := rows.findChildren(QToolButton):
            self.random.choice(buttons).click()

    def click(self):
        view, spot = self._spot()
        QTest.mouseClick(view, Qt.MouseButton.LeftButton, pos=spot)

    def preset(self):
        self.window.choose_preset(self.random.choice(list(presets())))

    def cancel(self):
        self.open()
        self.window.workspace.task_strip.cancel.click()
        for dialog in self.window.findChildren(QDialog):
            dialog.reject()

    def switch_model(self):
        self.window.opener.open_model(self.random.choice(built_in_models()))

    def lecture(self):
        names = ["dots", "reveal", "reveal", "next", "previous", "leave", "leave", "leave"]
        self.window.menus.actions[self.random.choice(names)].trigger()

    def task(self):
        """Opens the dialog, and leaves it at once, during the practice, or as the observers answer."""
        dialog = TaskDialog.present(self.window.host)
        if dialog.task:
            dialog.stop.click()
            return
        self._choose(dialog.chosen)
        self._choose(dialog.kinds)
        dialog.own_clips.setChecked(self.random.random() < 0.5)
        dialog.observers_trials.setValue(2)
        dialog.out.line.setText(str(self.folder / "tasks"))
        self.random.choice([dialog.stop, dialog.go, dialog.go, dialog.alone]).click()
        while dialog.task and dialog.task.title.startswith("Preparing"):
            pause(0.01)
        if screen := dialog.trial_screen:
            for key in (Qt.Key.Key_Space, Qt.Key.Key_Left, Qt.Key.Key_Down, Qt.Key.Key_Escape):
                pause(self.random.choice((0, 0.03, 0.3)))
                QTest.keyClick(screen, key)
        self._note_failure(dialog.message.text())
        for each in (dialog, *self.window.findChildren(TaskResultsDialog)):
            each.close()

    def resize(self):
        self.window.resize(self.random.randint(700, 1600), self.random.randint(450, 1000))

    def redress(self):
        self.window.menus.actions[self.random.choice(["light", "dark", "opengl"])].trigger()

    def _slide(self, slider):
        slider.setValue(self.random.choice((0, slider.maximum(), self.random.randint(0, slider.maximum()))))

    def _choose(self, choice):
        choice.setCurrentIndex(self.random.randrange(choice.count()))
        choice.activated.emit(choice.currentIndex())

    def _spot(self):
        view = self.random.choice(list(self.window.views().values()))
        return view, QPoint(self.random.randrange(view.width()), self.random.randrange(view.height()))

    def _any(self, kind, root):
        usable = [
            widget for widget in root.findChildren(kind) if widget.isEnabled() and not widget.isHidden()
        ]
        return self.random.choice(usable)

    def _note_failure(self, message):
        if message.startswith("Unexpected"):
            self.unexpected.append(message)


def _awkward_files(folder):
    """Random dots in 3D and 2D, a single dot in a single frame, and two files that do not open."""
    rng = np.random.default_rng(0)
    for name, axes, dots, frames in (("dots", "xyz", 20, 60), ("flat", "xy", 12, 40), ("one", "xyz", 1, 1)):
        header = ",".join(["time", *(f"<b>{dot}</b>_{axis}" for dot in range(dots) for axis in axes)])
        places = rng.normal(0, 40, dots * len(axes)) + rng.normal(0, 1, (frames, dots * len(axes))).cumsum(0)
        table = np.column_stack([np.arange(frames) / 60, places])
        np.savetxt(folder / f"{name}.csv", table, delimiter=",", header=header, comments="")
    (folder / "empty.bvh").touch()
    (folder / "damaged.safetensors").write_bytes(b"not a model")
    return sorted(folder.iterdir())
