"""Batches against single trials, sweeps of two sizes, and the quick report."""

from collections import deque
from pathlib import Path
from tempfile import TemporaryDirectory

from model.gestalt.files import load_model
from model.motion.files import load_clip
from model.run import Run, Trial
from model.settings.observer import ObserverSettings
from model.settings.source import ClipSettings
from tests.benchmarks.timing import DATA, Row, command_times, duration, seconds

BATCH = 256
SWEEP = "version = 1\nsweep = {{seeds = {seeds}, steps = 120}}\ngrid.stimulus.distractors = [0, 5, 15]"


def per_trial_and_step(model, kind, count, steps):
    model, walk = load_model(model), [load_clip(ClipSettings())]
    trials = [Trial(walk, seed=seed) for seed in range(count)]
    taken = seconds(lambda: deque(Run(model, trials, ObserverSettings(kind=kind)).steps(steps), 0), 2)
    return taken / count / steps


def measure():
    for kind, model, steps in (("gradient", "walking", 100), ("search", "actions", 20)):
        alone, batched = (per_trial_and_step(model, kind, count, steps) for count in (1, BATCH))
        figure = f"{duration(batched)} a trial and step, {alone / batched:.1f} times as fast"
        baseline = f"one at a time: {duration(alone)}"
        yield Row(f"Batch, {kind} observer", "Python", f"{BATCH} trials", figure, baseline, "5 times")

    yield Row("List the experiments", "command", "all", command_times("experiment", "--list"))
    with TemporaryDirectory() as scratch:
        for seeds in (4, 40):
            (plan := Path(scratch, f"{seeds}.toml")).write_text(SWEEP.format(seeds=seeds))
            taken = command_times("sweep", plan, "--out", plan.with_suffix(""))
            yield Row("Sweep", "command", f"{3 * seeds} trials of 120 frames", taken)
        if DATA:
            taken = command_times("experiment", "--quick", "--data", DATA, "--out", Path(scratch, "report"))
            yield Row("Report", "command", "all experiments, quick", taken, target="under 180 s")
