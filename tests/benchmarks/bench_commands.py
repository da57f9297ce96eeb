"""Perceiving and rendering, on a small and a ten times larger input."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtGui import QGuiApplication

from app.export.film import render_run
from model.export.display import write_display
from model.export.percepts import write_percepts
from model.run import Run
from model.settings.export import DisplaySettings, FilmSettings
from model.settings.run import RunSettings
from tests.benchmarks.timing import Row, command_times, duration, seconds

SETTINGS = RunSettings()
RATE = 120


def measure():
    QGuiApplication([])
    run = Run.open(SETTINGS)
    with TemporaryDirectory() as name:
        folder = Path(name)
        for length in (2, 20):
            yield from perceiving(run, folder, length)
            for suffix in (".mp4", ".gif"):
                yield from rendering(run, folder / f"{length}{suffix}", length)
        for count in (20, 200):
            files = [folder / f"case{number}.csv" for number in range(count)]
            for file in files:
                write_display(file, run.model, run.trials[0].clips, SETTINGS, DisplaySettings(seconds=0.5))
            figure = command_times("perceive", *files, "--out", folder / str(count))
            yield Row("Perceive", "command", f"{count} files of 60 frames", figure)


def perceiving(run, folder, length):
    steps = RATE * length
    size, real_time = f"{steps} frames", f"{length} s of recording"
    run.reset()
    figure = seconds(partial(write_percepts, folder / "percepts.csv", run, steps), repeats=1)
    yield Row("Perceive", "Python", size, duration(figure), real_time)
    figure = command_times("perceive", "walk", "--no-travel", "--steps", steps, "--out", folder, "--force")
    yield Row("Perceive", "command", size, figure, real_time)


def rendering(run, path, length):
    feature, size = f"Render {path.suffix[1:].upper()}", f"{length} s, 1280x720"
    run.reset()
    figure = seconds(partial(render_run, path, run, SETTINGS.camera, FilmSettings(seconds=length)), repeats=1)
    yield Row(feature, "Python", size, duration(figure))
    yield Row(
        feature,
        "command",
        size,
        command_times("render", "--seconds", length, "--out", path, "--force"),
    )
