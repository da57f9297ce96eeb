"""A psychophysical task, of 20 and of 200 trials."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from model.experiments.task.run import run_task
from model.settings.task import TaskSettings
from tests.benchmarks.timing import Row, both_times, command_times

LEVELS = 5


def measure():
    with TemporaryDirectory() as folder:
        for trials, target in ((4, ""), (40, "under 60 s on two cores")):
            figure = command_times(
                "task", "detection", "--trials", trials, "--out", Path(folder, str(trials))
            )
            yield Row("Task, two observers", "command", f"{LEVELS * trials} trials", figure, target=target)
        for kind in TaskSettings().observer.kinds:
            settings = TaskSettings().changed({"observer.kind": kind})
            figure = both_times(partial(run_task, settings, Path(folder, kind), 4))
            yield Row(f"Task, {kind} observer", "Python", f"{LEVELS * 4} trials", figure)
