"""Takes the manual's pictures of the real window, all or those named, on an otherwise idle machine.

xvfb-run -s "-screen 0 1920x1200x24" .venv/bin/python -m docs.images.make [NAME...]
"""

import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QWidget

from app.dialogs.task_results import TaskResultsDialog
from app.window import MainWindow
from model.experiments.task.folder import TaskFolder
from model.experiments.task.run import complete
from model.settings.task import TaskSettings
from model.tasks.answers import task_model
from model.tasks.trials import Design
from tests.app.strain import pause
from tests.benchmarks.bench_window import open_window, settle

FOLDER = Path(__file__).parent
FRAME_SECONDS = 0.07
FILM_SIZE = (1024, 576)
THROWS = {5.2: {"stimulus.rotation_z": 110}, 7.2: {"stimulus.translation_x": -60}}  # by their time in seconds
FILM_SECONDS = 9.0
TASK_TRIALS = 20  # a level, as in the window


def grab(window: QWidget) -> QPixmap:
    return window.screen().grabWindow(window.winId())


def save(window: QWidget, name: str, width: int = 1280) -> None:
    image = Image.fromqpixmap(grab(window)).convert("RGB")
    image.thumbnail((width, width), Image.Resampling.LANCZOS)
    few = image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=4, dither=Image.Dither.NONE)
    few.save(FOLDER / f"{name}.png", optimize=True)


def run_until(window: MainWindow, step: int) -> None:
    while window.session.history.steps < step:
        pause(0.02)


def show_preset(window: MainWindow, title: str, steps: int) -> None:
    window.choose_preset(title)
    settle(window)
    run_until(window, steps)


def screenshot(window: MainWindow) -> None:
    show_preset(window, "Watch it converge", 160)
    for changes, step in (({"stimulus.distractors": 4}, 280), ({"stimulus.rotation_y": 100}, 520)):
        window.session.change(changes)
        run_until(window, step)
    save(window, "window")


def lecture(window: MainWindow) -> None:
    show_preset(window, "In a crowd of dots", 120)
    window.session.change({"stimulus.rotation_y": 60})
    window.show_lecture()
    assert window.lecture
    window.lecture.setGeometry(0, 0, 1280, 720)  # Xvfb has no window manager to fill the screen
    pause(1.5)
    save(window.lecture, "lecture-dots", 640)
    window.lecture.reveal()
    pause(1.5)
    save(window.lecture, "lecture-revealed", 640)
    window.leave_lecture()


def field(window: MainWindow) -> None:
    show_preset(window, "The bistable walker", 2400)
    save(window, "field")


def task(window: MainWindow) -> None:
    """The observers alone, since a person's answers cannot be made up."""
    window.session.play(False)
    settings = TaskSettings()
    with tempfile.TemporaryDirectory() as home, chdir(home):
        design, folder = Design(settings), TaskFolder(Path("gestalt-tasks/detection"), settings)
        complete(folder, design, TASK_TRIALS, jobs=1)
        dialog = TaskResultsDialog(window.host, design, task_model(settings), folder, "")
        dialog.show()
        dialog.table.selectRow(2)
        settle(window)
        save(dialog, "task")
        dialog.close()


def film(window: MainWindow) -> None:
    """From the default start, with its slow first seconds."""
    session, throws = window.session, dict(THROWS)
    show_preset(window, "Watch it converge", 0)
    session.set_pace(1.0, slow_start=True)
    session.reset()
    pause(0.1)
    grabs, times, start = [], [], time.perf_counter()
    while (now := time.perf_counter() - start) < FILM_SECONDS:
        for due in [due for due in throws if due <= now]:
            session.change(throws.pop(due))
        grabs.append(grab(window))
        times.append(now)
        pause(max(0.01, start + now + FRAME_SECONDS - time.perf_counter()))
    frames = [
        Image.fromqpixmap(each).convert("RGB").resize(FILM_SIZE, Image.Resampling.LANCZOS) for each in grabs
    ]
    samples = Image.fromarray(np.vstack([frames[index] for index in (2, 6, 10, -1)]))
    palette = samples.quantize(96, Image.Quantize.MAXCOVERAGE, kmeans=4)
    opening, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    milliseconds = np.rint(1000 * np.diff(times, append=FILM_SECONDS + 0.5)).tolist()
    opening.save(FOLDER / "binding.gif", save_all=True, append_images=rest, duration=milliseconds, loop=0)


PICTURES = {take.__name__: take for take in (screenshot, lecture, field, task, film)}

if __name__ == "__main__":
    with open_window() as main_window:
        for wanted in sys.argv[1:] or PICTURES:
            PICTURES[wanted](main_window)
