"""A whole step of a run with the neural observer, from the source to the scores."""

from app.presets import start_settings
from model.observers.neural.bank import ROUND
from model.run import Run
from tests.benchmarks.timing import Row, duration, seconds

SETTLED_STEPS = 240


def measure():
    for extra in (0, 15):
        run = Run.open(start_settings().changed({"stimulus.distractors": extra}))
        size = f"{15 + extra} dots"

        def first_round(run=run):
            run.reset()
            list(run.steps(ROUND))

        searching = seconds(first_round) / ROUND
        yield Row("Neural step, searching", "Python", size, duration(searching), target="at most 5 ms")
        list(run.steps(SETTLED_STEPS))
        settled = seconds(lambda run=run: list(run.steps(SETTLED_STEPS))) / SETTLED_STEPS
        yield Row("Neural step, settled", "Python", size, duration(settled), target="at most 2 ms")
