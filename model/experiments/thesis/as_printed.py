"""4.5 The thesis's settings as printed, beside ours (Tables 4.2, 4.3 and 4.5)

Our defaults depart from the thesis in how the networks are built and trained, and in the rates of the
inference. Here both kinds of network meet both sets of rates, in the third binding experiment and under the
perturbation of Fig. 4.11. Where the thesis is silent, "printed" takes the usual choice: a plain VAE, with a
KL weight of 1. Its translation rate is read in CMU file units. All get as many updates. The last condition
takes back one departure alone, our finer grid of posture cells.
Values at the end are means over the last quarter.
"""

import numpy as np
import pandas as pd

from model.experiments import plots
from model.experiments.context import Context
from model.experiments.outcomes import FBE, OD, TD
from model.experiments.results import Claim, Figure, Result, Table, every
from model.experiments.thesis import protocol
from model.experiments.thesis.protocol import FBE_CRITERION, OD_CRITERION, TD_CRITERION, settled
from model.settings.gradient import GradientSettings
from model.settings.thesis import PRINTED_RULE, PRINTED_TRAINING

CONDITIONS = {
    "ours": ({}, {}),
    "as printed": (PRINTED_TRAINING, PRINTED_RULE),
    "printed networks, our rates": (PRINTED_TRAINING, {}),
    "our networks, printed rates": ({}, PRINTED_RULE),
    "ours, with 64 posture cells": ({"codes.posture_levels": 0}, {}),
}


def run(context: Context) -> Result:
    bound, turned = [], []
    for network, rule in CONDITIONS.values():
        networks = protocol.networks(context, network)
        bound.append(protocol.bind(context, networks, rule))
        turned.append(protocol.turn(context, networks, rule, protocol.FIG_4_11))
    fbe = np.concatenate([one["fbe"] for one in bound])
    od, td = (np.concatenate([one[name] for one in turned]) for name in ("od", "td"))

    tables = [protocol.time_courses("Settings", list(CONDITIONS), v) for v in ({FBE: fbe}, {OD: od, TD: td})]
    data = tables[0].merge(tables[1], how="left")
    plot, axes = plots.panels(3, height=2.6)
    for panel, measure, criterion in zip(
        axes, (FBE, OD, TD), (FBE_CRITERION, OD_CRITERION, TD_CRITERION), strict=True
    ):
        plots.curves(panel, data.dropna(subset=measure), "Step", measure, "Settings")
        plots.level(panel, criterion)
        panel.set_ylim(bottom=0)
    plots.legend_above(plot)

    printed = list(CONDITIONS).index("as printed")
    claims = [
        Claim(
            "With the settings as printed, the dots are bound (Fig. 4.4).",
            "at the end, in every trial",
            *every(settled(fbe[printed]) < FBE_CRITERION, f"FBE under {FBE_CRITERION}"),
            source="paper",
        ),
        Claim(
            "With the settings as printed, the perspective is found (Fig. 4.11).",
            "at the end, in every trial",
            *protocol.perspective_found(od[printed], td[printed]),
            source="paper",
        ),
    ]
    caption = "Binding (left) and perspective taking (middle and right), with the criteria dotted."
    return Result(claims, [Figure("as-printed", caption, plot, data)], [_differences(context)])


def _differences(context: Context) -> Table:
    rows = [
        (f"{group}.{path}", printed, ours.value(path))
        for group, ours, values in (
            (
                "training",
                protocol.training_settings(context, {}),
                PRINTED_TRAINING | {"codes.posture_levels": 4},
            ),
            ("observer.gradient", GradientSettings(), PRINTED_RULE),
        )
        for path, printed in values.items()
        if printed != ours.value(path)
    ]
    return Table(
        "settings", "The settings that differ.", pd.DataFrame(rows, columns=["Setting", "Printed", "Ours"])
    )
