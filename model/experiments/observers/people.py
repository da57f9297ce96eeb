"""The observers against people

Published results of people, on the tasks of `gestalt task` with the test people as walkers. The neural
observer expects an upright body. The gradient observer is left out, since it must be told the view. Only
Han et al. was read in full; of the other studies we use only orderings, from abstracts and other papers'
accounts. The displays are ours, and like theirs only in what is named.

An ordering holds if the same trials differ that way by over two standard errors, and "can be told" if the 95%
interval lies above chance. "At chance" needs an interval that holds 50%, and lies within 25 and 75%. In Han
et al.'s conditions the answer is the likeliest of the model's seven actions, after 1.5 s; their six dots are
head, pelvis, wrists and ankles.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from model.arrays import Array
from model.experiments import post_hoc
from model.experiments.context import Context
from model.experiments.observers.conditions import Conditions
from model.experiments.results import Claim, Result, Table, exceeds
from model.tasks.psychometrics import wilson

OBSERVERS = {"neural": post_hoc.NEURAL, "search": post_hoc.FLAT}
Verdict = tuple[str, bool]


@dataclass(frozen=True)
class Finding:
    study: str
    people: str
    test: Callable[[Conditions], Verdict]
    built_into: str = ""  # the observer that was made to show it


def _percent(*conditions: Array) -> str:
    return " against ".join(f"{each.mean():.0%}" for each in conditions)


def _better(higher: Array, lower: Array) -> Verdict:
    return _percent(higher, lower), exceeds(higher, lower)


def _above_chance(right: Array) -> Verdict:
    return _percent(right), bool(wilson(right.sum(), np.array(len(right)))[0] > 0.5)


def _at_chance(right: Array) -> Verdict:
    low, high = wilson(right.sum(), np.array(len(right)))
    return f"{_percent(right)} ({low:.0%} to {high:.0%})", bool(0.25 < low <= 0.5 <= high < 0.75)


def _both(first: Verdict, second: Verdict) -> Verdict:
    return f"{first[0]}; {second[0]}", first[1] and second[1]


def _glance(shown: Conditions) -> Verdict:
    short, long = (shown.right("detection", 0, seconds, dots=10)[::2] for seconds in (0.1, 0.2))  # walkers
    return _percent(long, short), bool(long.all() and not short.all())


def _dots_and_inversion(shown: Conditions) -> Verdict:
    upright, inverted = (
        shown.right("detection", 25, distractor_kind="moving", roll=roll)
        - shown.right("detection", 25, distractor_kind="moving", roll=roll, hidden=5)
        for roll in (0, 180)
    )
    return f"a gain of {_percent(upright, inverted)}", exceeds(upright, inverted)


def _six_dots(shown: Conditions) -> Verdict:
    six, every = shown.named(six=True), shown.named()
    return _percent(six, every), bool(six.mean() >= 0.85 * every.mean() > 0)


FINDINGS = (
    Finding("Johansson 1976", "10 dots are always seen as a person at 0.2 s, but not at 0.1 s", _glance),
    Finding(
        "Cutting et al. 1988",
        "Facing is told better among 25 random dots than among a scrambled walker's",
        lambda shown: _better(
            shown.right("facing", 25, dots=11, distractor_kind="moving"), shown.right("facing", 25, dots=11)
        ),
    ),
    Finding(
        "Cutting et al. 1988",
        "Enough scrambled dots (here 200) hold facing at chance",
        lambda shown: _at_chance(shown.right("facing", 200, dots=11)),
    ),
    Finding(
        "Pavlova and Sokolov 2000",
        "Detection is better upright than at 90° and at 180°",
        lambda shown: _both(
            *(_better(shown.right("inversion", 0), shown.right("inversion", a)) for a in (90, 180))
        ),
        built_into="neural",
    ),
    Finding(
        "Neri et al. 1998",
        "Detection in a mask grows with time (1.6 against 0.2 s) and dots (13 against 8)",
        lambda shown: _both(
            _better(shown.right("duration", 1.6), shown.right("duration", 0.2)),
            _better(shown.right("duration", 1.6), shown.right("duration", 1.6, hidden=5)),
        ),
    ),
    Finding(
        "Beintema and Lappe 2002",
        "Facing and direction can be told from 8 dots that jump along the limbs",
        lambda shown: _both(
            _above_chance(shown.right("limb-dots", 8)),
            _above_chance(shown.right("direction", 1.6, limb_dots=8)),
        ),
    ),
    Finding(
        "Vanrie et al. 2004",
        "Most answers to a flat walker are “toward”",
        lambda shown: _above_chance(shown.said_first("depth", 0)),
        built_into="search",
    ),
    Finding(
        "Lu et al. 2005",
        "More dots (13 against 8) help more upright than inverted",
        _dots_and_inversion,
        built_into="neural",
    ),
    Finding(
        "Troje and Westhoff 2006",
        "A scrambled walker's facing can be told, unless it is inverted",
        lambda shown: _both(
            _above_chance(shown.right("facing", 0, spatial_scramble=1)),
            _at_chance(shown.right("facing", 0, spatial_scramble=1, roll=180)),
        ),
    ),
    Finding("Han et al. 2024", "Six dots name the action nearly (85%) as well as all", _six_dots),
    Finding(
        "Han et al. 2024",
        "With six dots, shuffled frames cost, and so does seeing only four",
        lambda shown: _both(
            _better(shown.named(six=True), shown.named(six=True, play="shuffled")),
            _better(shown.named(six=True), shown.named(six=True, postures=4)),
        ),
    ),
    Finding(
        "Han et al. 2024",
        "Six dots are named better at 45° than from the front",
        lambda shown: _better(shown.named(six=True), shown.named(six=True, rotation_y=0)),
    ),
    Finding(
        "Han et al. 2024",
        "Eight dots on the limbs name the action better than four",
        lambda shown: _better(shown.named(limb_dots=8), shown.named(limb_dots=4)),
    ),
)


def run(context: Context) -> Result:
    shown = {kind: Conditions(context, kind) for kind in OBSERVERS}
    claims, rows = [], []
    for finding in FINDINGS:
        row = {"Study": finding.study, "People": finding.people}
        for kind, choice in OBSERVERS.items():
            measured, holds = finding.test(shown[kind])
            fitted = finding.built_into == kind
            text = f"{finding.people} ({finding.study}): {kind}."
            claims.append(Claim(text, "as for people", measured, holds, "people", choice, fitted))
            likeness = ("built in" if fitted else "like people") if holds else "not reproduced"
            row[kind.capitalize()] = f"{measured}: {likeness}"
        rows.append(row)
    untested = dict.fromkeys(map(str.capitalize, OBSERVERS), "not run: it does not relate two bodies")
    rows.append(
        {"Study": "Neri et al. 2006", "People": "One of a pair is found more easily in step"} | untested
    )
    caption = f"People's results, and what each observer does in {shown['search'].count} trials a condition."
    return Result(claims, tables=[Table("people", caption, pd.DataFrame(rows))])
