"""The window at 1280x720: its first picture, its rates, its latency, its longest stalls and its rest."""

import gc
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication, QDialog

from app.presets import presets, start_settings
from app.window import MainWindow
from app.workspace import PAGES
from model.assets import ASSETS
from tests.app.strain import pause
from tests.benchmarks.timing import ROOT, Row, duration

WATCH_SECONDS = 4
FIRST_PICTURE = """
import os, sys
from app.views.stage import scene
strokes = scene.Scene.strokes
def painting(self):
    if self.layers:
        from PySide6.QtCore import QTimer
        QTimer.singleShot(0, lambda: os._exit(0))  # once this picture is on the screen
    return strokes(self)
scene.Scene.strokes = painting
from app.cli.main import main
main([])
sys.exit(1)
"""


class Pictures(QObject):
    """Times each picture that the window puts on the screen, with the update that it shows."""

    def __init__(self, window):
        super().__init__(window)
        self.window, self.shown, self._drawn = window, [], None
        page = window.workspace.page
        page.draw = partial(self._draw, type(page).draw, page)
        window.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() != QEvent.Type.UpdateRequest or self._drawn is None:
            return False
        latest, self._drawn = self._drawn, None
        watched.event(event)
        self.shown.append((time.perf_counter(), latest))
        return True

    def stop(self):
        self.window.removeEventFilter(self)
        del self.window.workspace.page.draw

    def _draw(self, draw, page, latest):
        draw(page, latest)
        self._drawn = latest


@contextmanager
def open_window():
    """As `launch` opens it, but with preferences of its own."""
    application = QApplication.instance() or QApplication([])
    gc.freeze()
    with tempfile.TemporaryDirectory() as folder:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        window = MainWindow()
        application.setQuitOnLastWindowClosed(False)
        try:
            window.session.set_pace(1.0, slow_start=False)
            window.start()
            window.show()
            settle(window)
            yield window
        finally:
            window.close()


def settle(window):
    while window.session.tasks.running or window.session.latest is None:
        pause(0.05)
    pause(0.7)


def rates(window):
    settle(window)
    pictures, steps, start = Pictures(window), window.session.history.steps, time.perf_counter()
    pause(WATCH_SECONDS)
    pictures.stop()
    seconds, steps = time.perf_counter() - start, window.session.history.steps - steps
    return f"{len(pictures.shown) / seconds:.0f} frames/s, {steps / seconds:.0f} steps/s"


def lecture_rates(window):
    window.show_lecture(reveal=True)
    settle(window)
    slides, steps, start = set(), window.session.history.steps, time.perf_counter()
    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: slides.add(window.lecture.slide))
    timer.start()
    pause(WATCH_SECONDS)
    timer.stop()
    seconds, steps = time.perf_counter() - start, window.session.history.steps - steps
    window.leave_lecture()
    return f"{len(slides) / seconds:.0f} frames/s, {steps / seconds:.0f} steps/s"


def slider_latency(window):
    slider = window.workspace.sidebar.control("stimulus.rotation_y").slider
    pictures, delays = Pictures(window), []
    for notch in range(181, 221):
        start = time.perf_counter()
        slider.setValue(notch)
        wanted = window.session.settings
        while not (times := [at for at, latest in pictures.shown if latest.settings is wanted]):
            pause(0.06 + notch % 7 / 200)  # at every phase of the drawing
        delays.append(times[0] - start)
    pictures.stop()
    return f"{duration(statistics.median(delays))} at the median, {duration(max(delays))} at most"


@contextmanager
def heartbeat():
    """Gives a list of the wall time and the window's thread's own, at each turn of the event loop."""

    def beat():
        beats.append((time.perf_counter(), time.thread_time()))

    beats, timer = [], QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(beat)
    beat()
    timer.start()
    yield beats
    timer.stop()
    beat()


def stall_text(*watches):
    """The longest time without an event. Processor time leaves out the wait for other threads."""
    wall, processor = np.concatenate([np.diff(beats, axis=0) for beats in watches]).max(axis=0)
    return f"{duration(wall)} (processor: {duration(processor)})"


def beats_during(window, action):
    """The heartbeat during and after the action."""
    with heartbeat() as beats:
        QTimer.singleShot(0, action)
        pause(0.05)
        settle(window)
    for dialog in window.findChildren(QDialog):
        dialog.close()
    return beats


def stalls(window):
    actions, session = window.menus.actions, window.session
    groups = {
        "first showing of a page": [partial(window.show_page, title) for title in reversed(PAGES)],
        "a preset": [partial(window.choose_preset, title) for title in presets()],
        "opening a file": [
            actions["open"].trigger,
            partial(window.opener.open_files, [ASSETS / "motions" / "jumping_jack.amc"]),
        ],
        "reset, scramble, seek": [session.reset, session.scramble, partial(session.seek, 7)],
        "resizing": [partial(window.resize, 1500, 900), partial(window.resize, 1280, 720)],
        "another theme": [actions["light"].trigger, actions["dark"].trigger],
    }
    for name, group in groups.items():
        longest = stall_text(*(beats_during(window, action) for action in group))
        yield Row("Longest stall of drawing", "window", name, longest, target="under 100 ms")


def first_picture():
    with tempfile.TemporaryDirectory() as folder:
        start, environment = time.perf_counter(), os.environ | {"XDG_CONFIG_HOME": folder}
        subprocess.run(
            [sys.executable, "-c", FIRST_PICTURE], cwd=ROOT, env=environment, check=True, timeout=120
        )
        return time.perf_counter() - start


def measure():
    figure = duration(statistics.median(first_picture() for _ in range(3)))
    yield Row("First picture of the walker", "window", "new process", figure, target="under 3 s")
    with open_window() as window:
        yield from stalls(window)
        session, target = window.session, "30 frames/s, 120 steps/s"
        for page, size, changes in (
            *((title, "15 dots", {}) for title in PAGES),
            ("Perception", "45 dots", {"stimulus.distractors": 30}),
            ("Perception", "215 dots", {"stimulus.distractors": 200}),
            ("Perception", "search observer", {"observer.kind": "search"}),
            ("Perception", "gradient observer", {"observer.kind": "gradient"}),
            ("Perception", "neural beside search", {"observer.kind": "neural+search"}),
            ("Perception", "search beside gradient", {"observer.kind": "both"}),
        ):
            window.show_page(page)
            session.apply(start_settings().changed(changes))
            yield Row(f"{page} page", "window", size, rates(window), target=target)
        session.apply(start_settings())
        settle(window)
        yield Row(
            "From a slider to the screen", "window", "40 moves", slider_latency(window), target="under 50 ms"
        )
        yield Row("Lecture", "window", "15 dots", lecture_rates(window), target="60 frames/s, 120 steps/s")
        window.menus.actions["opengl"].trigger()
        yield Row("Perception page", "window", "15 dots, no OpenGL", rates(window), target=target)
        session.play(False)
        pause(3)
        start = time.process_time()
        pause(WATCH_SECONDS)
        share = (time.process_time() - start) / WATCH_SECONDS
        yield Row("Processor use while paused", "window", "", f"{share:.2%} of a core", target="almost none")
