"""A whole step of a run on the classic displays, which are flat, over their first second."""

from model.run import Run
from model.settings.run import RunSettings
from tests.benchmarks.timing import Row, duration, seconds

STEPS = 120
DISPLAYS = {
    "20 mask dots": {"distractors": 20},
    "200 mask dots": {"distractors": 200},
    "3 limb dots": {"limb_dots": 3},
    "30 limb dots": {"limb_dots": 30},
}


def measure():
    for kind in ("neural", "search"):
        for size, changes in DISPLAYS.items():
            stimulus = {"flat": True, "rotation_y": 90, **changes}
            run = Run.open(RunSettings().changed({"observer.kind": kind, "stimulus": stimulus}))
            taken = seconds(lambda run=run: list(run.steps(STEPS)), repeats=1) / STEPS
            yield Row(f"{kind.capitalize()} step", "Python", size, duration(taken))
