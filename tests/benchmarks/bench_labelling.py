"""How rightly and how fast markers are labelled, in real trials that are made to look like raw captures."""

import time
from dataclasses import replace

import numpy as np

from model.gestalt.training import train
from model.labelling.labeller import label, load_markers
from model.labelling.learning import marker_set_of
from model.motion.files import load_motion
from model.settings.training import TrainingSettings
from tests.benchmarks.timing import DATA, Row, duration
from tests.model.labelling.raw import raw_capture, score

SEEDS = range(5)
OTHER_PEOPLE = {
    "CMU 05_13": "markers/cmu_05_13.c3d",
    "CMU 85_02": "markers/cmu_85_02.c3d",
    "HDM05": "formats/HDM_dg_06-03_03_120.c3d",
}


def measure():
    if not DATA:
        return
    built_in = load_markers()
    others = {name: load_motion(DATA / file).select(built_in.points) for name, file in OTHER_PEOPLE.items()}
    for name, motion in others.items():
        yield _row(f"{name}, by the built-in model", built_in, motion, SEEDS, "99.5% right, 95% named")

    markers, rest = _halves(load_motion(DATA / "formats" / "cmu_01_01.c3d"))
    yield _row("CMU, second half", markers, rest, SEEDS, "99.7% right, 97% named")
    yield _row("Vicon, second half", *_halves(load_motion(DATA / "formats" / "Vicon.c3d")), SEEDS)
    yield _row("HDM05, by the CMU model", markers, others["HDM05"].select(markers.points), SEEDS)
    there_and_back = np.concatenate([rest.positions, rest.positions[::-1]] * 5)
    longer = replace(rest, positions=there_and_back, time=np.arange(len(there_and_back)) / rest.rate)
    yield _row("CMU, ten times as long", markers, longer, [0])


def _halves(trial):
    """Labelling uses only the model's density of postures, so its networks get a single step."""
    model = train([trial.cut(0, len(trial) // 2)], TrainingSettings(steps=1))
    return marker_set_of(model), trial.cut(len(trial) // 2)


def _row(name, markers, motion, seeds, target=""):
    scores, times = [], []
    for seed in seeds:
        raw, truth = raw_capture(motion, seed)
        start = time.process_time()
        named = label(raw, markers).motion
        times.append(time.process_time() - start)
        scores.append(score(raw, truth, named))
    mean, worst = np.mean(scores, axis=0), np.min(scores, axis=0)
    figure = f"{mean[0]:.2%} right (worst {worst[0]:.2%}), {mean[1]:.2%} named (worst {worst[1]:.2%})"
    return Row(
        "Label", "Python", f"{name}: {len(motion):,} frames", f"{duration(min(times))}; {figure}", "", target
    )
