"""4.5 Perspective taking (Figs. 4.8 to 4.11)

The gradient observer is told the binding, and must undo a shift and a rotation of the two test walkers,
with the loss weights of Table 4.5. The rotations and shifts of Figs. 4.8 and 4.9 are ours, as our copy of
the thesis lacks the legends. Each series grows in one direction, so that only the size differs. Those of
Figs. 4.10 and 4.11 are the thesis's, with its lengths read as CMU file units of 5.644 cm. Raw values get
rates of their own, chosen on training people.
Values at the end are means over the last quarter.
"""

import numpy as np
import pandas as pd

from model.arrays import Array
from model.experiments import plots
from model.experiments.context import Arrays, Context
from model.experiments.outcomes import OD, TD
from model.experiments.record import first_step
from model.experiments.results import Claim, Figure, Result, duration, exceeds, spread
from model.experiments.thesis.protocol import (
    FIG_4_11,
    OD_CRITERION,
    RAW,
    TD_CRITERION,
    filmstrip,
    networks,
    settled,
    time_courses,
    turn,
    viewed,
)

ROTATIONS = tuple((angle,) * 3 for angle in (10, 25, 40, 60, 85))
SHIFTS = tuple((-cm, cm, -cm) for cm in (6, 12, 18, 24, 40))
FIG_4_10 = viewed((0, 60, 0), (0, 28, 0))
RAW_RATES = {"rotation_rate": 1e-3, "translation_rate": 2.5}


def run(context: Context) -> Result:
    stimuli = [*map(viewed, ROTATIONS), *(viewed(cm=shift) for shift in SHIFTS), FIG_4_10, FIG_4_11]
    coded = turn(context, networks(context, {}), {}, *stimuli)
    raw = turn(context, networks(context, RAW), RAW_RATES, FIG_4_11)
    both = {name: np.stack([raw[name][0], coded[name][-1]]) for name in ("od", "td")}
    turned, shifted = coded["od"][: len(ROTATIONS)], coded["td"][len(ROTATIONS) : -2]
    claims = [
        *_graded_claims("rotation", "Fig. 4.8", turned, OD_CRITERION, "°"),
        *_graded_claims("shift", "Fig. 4.9", shifted, TD_CRITERION, " cm"),
        *_joint_claims(both),
    ]
    caption = "Fig. 4.10. The first network undoes a shift of 28 cm and a turn of 60°, seen from the front."
    figures = [
        _graded_figure(turned, shifted),
        filmstrip("fig-4-10", caption, coded["body"][-2, 0, 0], azimuth=0),
        _joint_figure(both),
    ]
    return Result(claims, figures)


def _graded_claims(kind: str, source: str, errors: Array, criterion: float, unit: str) -> list[Claim]:
    steps = first_step(errors < criterion)
    means = np.minimum(steps, errors.shape[-1]).mean(axis=(1, 2))  # never counts as the whole run
    undone = [
        Claim(
            f"{which} undone ({source}).",
            f"within {criterion}{unit} at the end",
            "; ".join(spread(one, unit) for one in last),
            (last.mean(axis=(1, 2)) < criterion).all(),
            source="paper",
        )
        for which, last in (
            (f"The four moderate {kind}s are", settled(errors[:-1])),
            (f"Even the extreme {kind} is", settled(errors[-1:])),
        )
    ]
    return [
        *undone,
        Claim(
            f"A larger {kind} takes longer ({source}).",
            f"the steps until it is within {criterion}{unit} rise from each to the next",
            "; ".join(map(duration, steps)),
            (np.diff(means) > 0).all(),
            source="paper",
        ),
    ]


def _joint_claims(both: Arrays) -> list[Claim]:
    od, td = both["od"], both["td"]
    step = min(200, od.shape[-1] - 1)

    raw, coded = settled(np.stack([od, td], axis=1))

    def errors(degrees: Array, cm: Array) -> str:
        return f"{spread(degrees, '°')} and {spread(cm, ' cm')}"

    return [
        Claim(
            "Rotation and shift are undone together (Fig. 4.11).",
            f"our target: within {OD_CRITERION}° and {TD_CRITERION} cm at step 200",
            f"{errors(od[1, ..., step], td[1, ..., step])} at step {step}",
            od[1, ..., step].mean() < OD_CRITERION and td[1, ..., step].mean() < TD_CRITERION,
            source="paper",
        ),
        Claim(
            "Population codes take the perspective better than raw values (Fig. 4.11).",
            "both differences are reliably smaller at the end",
            f"{errors(*coded)} against {errors(*raw)}",
            all(map(exceeds, raw, coded)),
            source="paper",
        ),
    ]


def _graded_figure(turned: Array, shifted: Array) -> Figure:
    plot, axes = plots.panels(2, height=2.7)
    parts = (
        ("Rotation about x, y, z (°)", ROTATIONS, OD, turned),
        ("Shift along x, y, z (cm)", SHIFTS, TD, shifted),
    )
    tables = []
    for panel, (by, grades, measure, errors) in zip(axes, parts, strict=True):
        labels = [", ".join(map(str, grade)).replace("-", "−") for grade in grades]
        tables.append(time_courses(by, labels, {measure: errors}))
        plots.curves(panel, tables[-1], "Step", measure, by)
        panel.legend(
            title=by, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, columnspacing=1, handlelength=1
        )
        panel.set_ylim(bottom=0)
    caption = "Figs. 4.8 and 4.9. Undoing a rotation, and undoing a shift."
    return Figure("fig-4-8-and-4-9", caption, plot, pd.concat(tables), main=True)


def _joint_figure(both: Arrays) -> Figure:
    data = time_courses("Code", ["raw values", "population codes"], {OD: both["od"], TD: both["td"]})
    plot, axes = plots.panels(2)
    for panel, measure, criterion in zip(axes, (OD, TD), (OD_CRITERION, TD_CRITERION), strict=True):
        plots.curves(panel, data, "Step", measure, "Code")
        plots.level(panel, criterion)
        panel.set_ylim(bottom=0)
    caption = "Fig. 4.11. Undoing a shift by −11, 14, −23 cm and then a rotation by 25°, 35°, 45°."
    return Figure("fig-4-11", caption, plot, data)
