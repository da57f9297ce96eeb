"""4.5 Perspective taking (Figs. 4.8 to 4.11)

The gradient observer is told the binding, and must undo a shift and a rotation of the two test walkers,
with the loss weights of Table 4.5. The rotations and shifts of Figs. 4.8 and 4.9 are ours, as our copy of
the thesis lacks the legends. Each series grows in one direction, so that only the size differs. Those of
Figs. 4.10 and 4.11 are the thesis's, with its lengths read as CMU file units of 5.644 cm. Raw values get
rates of their own, chosen on training people.

Values at the end are means over the last quarter. The rule has momentum, and swings through the right view
before it comes to rest there. A view therefore counts as found once it is held for a tenth of a second.
"""

import numpy as np
import pandas as pd

from model.arrays import Array
from model.experiments import plots, post_hoc
from model.experiments.context import Arrays, Context
from model.experiments.outcomes import OD, TD
from model.experiments.results import Claim, Figure, Result, every, exceeds
from model.experiments.thesis.protocol import (
    FIG_4_11,
    OD_CRITERION,
    RAW,
    TD_CRITERION,
    filmstrip,
    networks,
    perspective_found,
    settled,
    slower_and_slower,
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


def _graded_claims(kind: str, figure: str, errors: Array, criterion: float, unit: str) -> list[Claim]:
    within = f"within {criterion}{unit}"
    undone = [
        Claim(
            f"{which} undone ({figure}).",
            f"{within} at the end, in every trial",
            *every(settled(part) < criterion, within),
            source="paper",
            post_hoc=post_hoc.GRADES,
        )
        for which, part in (
            (f"Four moderate {kind}s are", errors[:-1]),
            (f"An extreme {kind} is", errors[-1]),
        )
    ]
    longer = Claim(
        f"A larger {kind} takes longer ({figure}).",
        f"the steps until it is held {within} rise reliably from each to the next",
        *slower_and_slower(errors, criterion),
        source="paper",
        post_hoc=post_hoc.GRADED_TIMES,
    )
    return [*undone, longer]


def _joint_claims(both: Arrays) -> list[Claim]:
    od, td = both["od"], both["td"]
    raw, coded = settled(np.stack([od, td], axis=1))

    def errors(degrees: Array, cm: Array) -> str:
        return f"{degrees.mean():.1f}°, {cm.mean():.1f} cm"

    return [
        Claim(
            "Rotation and shift are undone together (Fig. 4.11).",
            "at the end, in every trial",
            *perspective_found(od[1], td[1]),
            source="paper",
        ),
        Claim(
            "Population codes do that better than raw values (Fig. 4.11).",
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
