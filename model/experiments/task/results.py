"""What a task's rows come to: accuracy at each level, and a curve for each observer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from model.experiments.task.folder import Row
from model.tasks.catalogue import Task
from model.tasks.psychometrics import Curve, d_prime, fit_curve, wilson


@dataclass(frozen=True)
class TaskResult:
    task: Task
    trials: pd.DataFrame  # as trials.csv
    accuracy: pd.DataFrame  # a row for each observer and level
    curves: dict[str, Curve]  # by observer, where it has answered two levels

    @property
    def fits(self) -> pd.DataFrame:
        columns = ["observer", "threshold", "low", "high", "middle", "width", "lapse", "summary"]
        rows = [
            (observer, *curve.thresholds, curve.middle, curve.width, curve.lapse, curve.summary)
            for observer, curve in self.curves.items()
        ]
        table = pd.DataFrame(rows, columns=columns).round(4)
        table.loc[table["threshold"].isna(), ["low", "high"]] = np.nan
        return table


def analyse(task: Task, rows: Sequence[Row]) -> TaskResult:
    trials = pd.DataFrame(rows, columns=Row._fields)
    first = task.question.answers[0]
    signal, said = trials["truth"] == first, trials["answer"] == first
    counts = trials[["observer", "level", "correct"]].assign(
        trials=1, signals=signal, hits=signal & said, false_alarms=~signal & said
    )
    counts = counts.sort_values("level", kind="stable").groupby(["observer", "level"], sort=False).sum()
    counts = counts.loc[trials["observer"].unique()].reset_index()
    correct, total, signals, hits, false_alarms = counts.iloc[:, 2:].to_numpy(int).T
    low, high = wilson(correct, total)
    accuracy = counts[["observer", "level", "trials", "correct"]].assign(
        accuracy=correct / total,
        low=low,
        high=high,
        d_prime=d_prime(hits, signals, false_alarms, total - signals),
        **{f"said_{first}": (hits + false_alarms) / total},
    )
    curves = {}
    for observer, own in accuracy.groupby("observer", sort=False):
        if curve := fit_curve(task.scale, *(np.array(own[name]) for name in ("level", "correct", "trials"))):
            curves[str(observer)] = curve
    return TaskResult(task, trials, accuracy.round(4), curves)
