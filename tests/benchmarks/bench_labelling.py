"""How rightly and how fast markers are labelled, in real trials that are made to look like raw captures."""

import time
from dataclasses import replace

import numpy as np

from model.gestalt.training import train
from model.labelling.labeller import label
from model.motion.files import load_motion
from model.settings.training import TrainingSettings
from tests.benchmarks.timing import DATA, Row, duration
from tests.model.labelling.raw import raw_capture, score

SEEDS = range(5)


def measure():
    if not DATA:
        return
    names = ("cmu_01_01", "Vicon", "HDM_dg_06-03_03_120")
    cmu, vicon, hdm = (load_motion(DATA / "formats" / f"{name}.c3d") for name in names)
    model, rest = _halves(cmu)
    yield _row("CMU, second half", model, rest, SEEDS, "99.7% right, 97% named")
    yield _row("Vicon, second half", *_halves(vicon), SEEDS)
    yield _row("HDM05, by the CMU model", model, hdm.select(model.points), SEEDS)
    there_and_back = np.concatenate([rest.positions, rest.positions[::-1]] * 5)
    longer = replace(rest, positions=there_and_back, time=np.arange(len(there_and_back)) / rest.rate)
    yield _row("CMU, ten times as long", model, longer, [0])


def _halves(trial):
    """Labelling uses only the model's density of postures, so its networks get a single step."""
    return train([trial.cut(0, len(trial) // 2)], TrainingSettings(steps=1)), trial.cut(len(trial) // 2)


def _row(name, model, motion, seeds, target=""):
    scores, times = [], []
    for seed in seeds:
        raw, truth = raw_capture(motion, seed)
        start = time.process_time()
        named = label(raw, model).motion
        times.append(time.process_time() - start)
        scores.append(score(raw, truth, named))
    mean, worst = np.mean(scores, axis=0), np.min(scores, axis=0)
    figure = f"{mean[0]:.2%} right (worst {worst[0]:.2%}), {mean[1]:.2%} named (worst {worst[1]:.2%})"
    return Row(
        "Label", "Python", f"{name}: {len(motion):,} frames", f"{duration(min(times))}; {figure}", "", target
    )
