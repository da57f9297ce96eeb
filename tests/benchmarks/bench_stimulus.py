"""Writing stimuli: plain, masked, of limb dots and as a grid, each small and ten times larger."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from model.export.display import write_display
from model.run import Run
from model.settings.export import DisplaySettings
from model.settings.run import RunSettings
from tests.benchmarks.timing import Row, command_times, duration, seconds

DISPLAYS = {"15 dots": {}, "200 mask dots": {"distractors": 200}, "8 limb dots": {"limb_dots": 8}}


def measure():
    run = Run.open(RunSettings())
    with TemporaryDirectory() as folder:
        write = partial(write_display, Path(folder, "dots.mp4"), run.model, run.trials[0].clips)
        command = partial(command_times, "stimulus", "--out", Path(folder, "dots.mp4"), "--force")
        for length in (1, 10):
            size = f"{length} s, 1280x720 at 60 Hz"
            for name, changes in DISPLAYS.items():
                settings = RunSettings().changed({"stimulus": changes})
                taken = seconds(partial(write, settings, DisplaySettings(seconds=length)), repeats=1)
                yield Row(f"Stimulus MP4, {name}", "Python", size, duration(taken))
            figure = command("--seconds", length, "--distractors", 200)
            yield Row("Stimulus MP4, 200 mask dots", "command", size, figure)
            figure = command("--seconds", 0.5, "--vary", "distractors=0,100", "--seeds", length)
            yield Row("Grid of stimuli", "command", f"{2 * length} videos of 0.5 s", figure)
