"""Takes the README's screenshot and animation of the real window, on an otherwise idle machine.

xvfb-run -s "-screen 0 1920x1200x24" .venv/bin/python -m docs.images.make
"""

import time
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtGui import QPixmap

from app.presets import start_settings
from app.window import MainWindow
from tests.app.strain import pause
from tests.benchmarks.bench_window import open_window, settle

FOLDER = Path(__file__).parent
FRAME_SECONDS = 0.07
FILM_SIZE = (1024, 576)
THROWS = {5.2: {"stimulus.rotation_z": 110}, 7.2: {"stimulus.translation_x": -60}}  # by their time in seconds
FILM_SECONDS = 9.0


def grab(window: MainWindow) -> QPixmap:
    return window.screen().grabWindow(window.winId())


def screenshot(window: MainWindow) -> None:
    window.session.apply(start_settings())
    settle(window)
    for step, changes in ((160, {"stimulus.distractors": 4}), (280, {"stimulus.rotation_y": 100}), (520, {})):
        while window.session.history.steps < step:
            pause(0.02)
        window.session.change(changes)
    Image.fromqpixmap(grab(window)).convert("RGB").save(FOLDER / "window.png", optimize=True)


def film(window: MainWindow) -> None:
    """From the default start, with its slow first seconds."""
    session, throws = window.session, dict(THROWS)
    session.apply(start_settings())
    settle(window)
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


if __name__ == "__main__":
    with open_window() as main_window:
        screenshot(main_window)
        film(main_window)
