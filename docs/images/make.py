"""Takes the README's screenshot and animation of the real window, on an otherwise idle machine.

xvfb-run -s "-screen 0 1920x1200x24" .venv/bin/python -m docs.images.make
"""

import time
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtGui import QPixmap

from app.window import MainWindow
from model.settings.run import RunSettings
from tests.app.strain import pause
from tests.benchmarks.bench_window import open_window, settle

FOLDER = Path(__file__).parent
FRAME_SECONDS = 0.07
FILM_SIZE = (1024, 576)
# A slider, and its values at some times in seconds.
DRAGS = {
    "stimulus.spatial_scramble": {0.4: 0.6, 2.2: 0.0},
    "stimulus.rotation_z": {4.2: 0, 6.2: 140},
}
FILM_SECONDS = 7.4


def grab(window: MainWindow) -> QPixmap:
    return window.screen().grabWindow(window.winId())


def screenshot(window: MainWindow) -> None:
    changes = {"stimulus.distractors": 6, "stimulus.rotation_x": 15, "stimulus.rotation_y": 50}
    window.session.apply(RunSettings().changed(changes))
    settle(window)
    while window.session.history.steps < 200:
        pause(0.02)
    window.session.change({"stimulus.rotation_z": -35})
    while window.session.history.steps < 520:
        pause(0.02)
    Image.fromqpixmap(grab(window)).convert("RGB").save(FOLDER / "window.png", optimize=True)


def film(window: MainWindow) -> None:
    first = {path: next(iter(values.values())) for path, values in DRAGS.items()}
    window.workspace.sidebar.reveal(["Rotation", "Distractors", "Degrade the dots"])
    window.session.apply(RunSettings().changed(first))
    settle(window)
    grabs, times, start = [], [], time.perf_counter()
    while (now := time.perf_counter() - start) < FILM_SECONDS:
        for path, values in DRAGS.items():
            value = np.interp(now, list(values), list(values.values()))
            window.workspace.sidebar.control(path).edited.emit(round(value, 2 if abs(value) < 1 else 0))
        grabs.append(grab(window))
        times.append(now)
        pause(max(0.01, start + now + FRAME_SECONDS - time.perf_counter()))
    frames = [
        Image.fromqpixmap(each).convert("RGB").resize(FILM_SIZE, Image.Resampling.LANCZOS) for each in grabs
    ]
    palette = frames[-1].quantize(64, Image.Quantize.MAXCOVERAGE, kmeans=4)
    opening, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    milliseconds = np.rint(1000 * np.diff(times, append=FILM_SECONDS + 0.5)).tolist()
    opening.save(FOLDER / "binding.gif", save_all=True, append_images=rest, duration=milliseconds, loop=0)


if __name__ == "__main__":
    with open_window() as main_window:
        screenshot(main_window)
        film(main_window)
