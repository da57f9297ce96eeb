"""Psychometric curves: the same trials for several observers, over a series of conditions."""

from collections.abc import Sequence

import pandas as pd

from model.experiments.context import Context
from model.experiments.observers.trials import RATE, Changes, draw_trials, observe
from model.experiments.outcomes import RIGHT, outcomes
from model.experiments.results import exceeds, tidy
from model.settings.neural import NeuralSettings
from model.settings.observer import ObserverSettings

SEARCH, GRADIENT, TOLD_BINDING = "search", "gradient", "gradient, told the binding"
EXPECTING = {f"neural, upright {strength:g}": strength for strength in (0, 0.3, 1)}
OBSERVERS = {
    SEARCH: ObserverSettings(kind="search"),
    GRADIENT: ObserverSettings(kind="gradient"),
    TOLD_BINDING: ObserverSettings(kind="gradient", binding="given"),
    **{
        name: ObserverSettings(kind="neural", neural=NeuralSettings(upright=strength))
        for name, strength in EXPECTING.items()
    },
}


def compare(
    context: Context,
    observers: Sequence[str],
    conditions: Sequence[tuple[Changes, Changes]],
    seconds: float = 1,
) -> pd.DataFrame:
    """A row for each observer, condition and trial. A condition is its columns and its stimulus settings."""
    walks = context.recordings.clips("test", "walk")
    count, steps = context.size(18, 2), round(RATE * seconds * context.size(1, 0.4))
    trials = [trial for _, changes in conditions for trial in draw_trials(walks, count, steps, changes)]
    labels = pd.DataFrame([columns for columns, _ in conditions])
    tables = []
    for name in observers:
        values = outcomes(observe(context, trials, steps, OBSERVERS[name]))
        tables.append(tidy({"Observer": [name], "condition": labels.index, "Trial": range(count)}, values))
    return labels.merge(pd.concat(tables), left_index=True, right_on="condition").drop(columns="condition")


def right_at(data: pd.DataFrame, observer: str, where: Changes) -> pd.Series:
    """The trials' shares of joints right, under one condition."""
    wanted = pd.Series({"Observer": observer, **where})
    return data.loc[(data[wanted.index] == wanted).all(axis=1), RIGHT]


def contrast(higher: pd.Series, lower: pd.Series) -> tuple[str, bool]:
    """A claim's measurement and verdict, from the same trials under two conditions."""
    measured = f"{higher.mean():.0f}% against {lower.mean():.0f}%"
    return measured, exceeds(higher.to_numpy(), lower.to_numpy())
