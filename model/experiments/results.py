"""What an experiment hands to the report."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import matplotlib.figure
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

Source = Literal["paper", "people", "ours"]
Verdict = Literal["holds", "fails", "fitted"]

SOURCES: dict[Source, str] = {
    "paper": "The papers' claims",
    "people": "People's published results",
    "ours": "Our own targets",
}


@dataclass(frozen=True)
class Claim:
    claim: str  # one sentence, with its place in the paper if it has one
    expected: str  # what must be measured for it to hold
    measured: str
    holds: bool | np.bool_  # always computed from the measurement
    source: Source = "ours"
    post_hoc: str = ""  # the measure or constant that was chosen after test results were seen
    fitted: bool = False  # a constant was fitted to this very result, so that it is no test

    @property
    def verdict(self) -> Verdict:
        if self.fitted:
            return "fitted"
        return "holds" if self.holds else "fails"


@dataclass(frozen=True)
class Figure:
    name: str  # the stem of its files, such as "fig-4-4"
    caption: str
    plot: matplotlib.figure.Figure
    data: pd.DataFrame  # what is drawn, tidy: a row for each observation, units in the column names
    main: bool = False  # whether the manual shows it; a few in each section


@dataclass(frozen=True)
class Table:
    name: str
    caption: str
    data: pd.DataFrame  # printed whole, so a screenful at most


@dataclass(frozen=True)
class Result:
    claims: Sequence[Claim]
    figures: Sequence[Figure] = ()
    tables: Sequence[Table] = ()


def tally(claims: Iterable[Claim]) -> dict[str, str]:
    """How many hold, for each source that has any. Sources are never summed, nor fitted rows counted."""
    counts = Counter((claim.source, claim.verdict) for claim in claims)
    tallies = {}
    for source, name in SOURCES.items():
        held, failed, fitted = (counts[source, verdict] for verdict in get_args(Verdict))
        parts = [f"{held} of {held + failed} hold"] if held + failed else []
        parts += [f"{fitted} fitted"] if fitted else []
        if parts:
            tallies[name] = ", ".join(parts)
    return tallies


def tidy(axes: Mapping[str, Iterable[Any]], values: Mapping[str, ArrayLike]) -> pd.DataFrame:
    """Arrays of one shape as a long table. `axes` names and labels each of their axes, in order."""
    index = pd.MultiIndex.from_product([list(labels) for labels in axes.values()], names=list(axes))
    return pd.DataFrame({name: np.ravel(array) for name, array in values.items()}, index).reset_index()


def spread(values: ArrayLike, unit: str = "", digits: int = 1) -> str:
    """Mean ± standard deviation, as in "2.1 ± 0.3 cm". The unit follows as given."""
    return f"{np.mean(values):.{digits}f} ± {np.std(values):.{digits}f}{unit}"  # type: ignore[arg-type]


def count(met: ArrayLike) -> str:
    return f"{np.count_nonzero(met)} of {np.size(met)}"


def every(met: ArrayLike, what: str = "", of: str = "trials") -> tuple[str, bool]:
    """The measurement and verdict of a claim about each trial, as in "FBE < 3 in 18 of 20 trials"."""
    counted = f"{count(met)} {of}"
    return f"{what} in {counted}" if what else counted, bool(np.all(met))


def alike(measured: ArrayLike, published: ArrayLike) -> bool:
    """Whether each number is within a factor of two of a paper's."""
    ratio = np.divide(measured, published)
    return bool(((ratio >= 0.5) & (ratio <= 2)).all())


def exceeds(higher: ArrayLike, lower: ArrayLike) -> bool:
    """Whether paired values differ that way by over two standard errors. The first axis holds the pairs."""
    difference = np.subtract(higher, lower)
    pairs = difference.reshape(len(difference), -1).mean(axis=1)
    return bool(pairs.mean() > 2 * pairs.std(ddof=1) / np.sqrt(len(pairs)))


def duration(steps: ArrayLike) -> str:
    """Steps to a criterion, as mean ± standard deviation, and how many trials (inf) never met it."""
    met = np.extract(np.isfinite(steps), steps)
    if not met.size:
        return "never"
    missed = np.size(steps) - met.size
    return spread(met, " steps", 0) + (f" (never in {missed} of {np.size(steps)})" if missed else "")
