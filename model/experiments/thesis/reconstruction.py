"""4.2 Learning, with and without population codes (Fig. 4.2)

Each network learns two strides of CMU trial 35_07, at the thesis's 15 points. Its three VAEs get either
population codes or raw values. The loss is the cross-entropy of one frame, summed over all cells, with
the weighted KL divergence. A population code has many more cells than there are raw values, so the two are
compared by the fall for each cell. The VAEs of raw values have 64 hidden and 25 latent units like the
others, where the thesis gives them 25 and 10.
"""

import numpy as np
import pandas as pd

from model.experiments import plots
from model.experiments.context import Context
from model.experiments.results import Claim, Figure, Result, every, tidy
from model.experiments.thesis.materials import POINTS
from model.experiments.thesis.protocol import RAW, networks
from model.gestalt.files import load_model

SUBMODALITIES = ("posture", "direction", "magnitude")
CODES = {"raw values": RAW, "coded": {}}
POOLED = 10  # updates in one point of a curve


def run(context: Context) -> Result:
    plot, axes = plots.panels(3, 2, height=1.8, sharex=True)
    tables, falls = [], {}
    for row, (code, changes) in enumerate(CODES.items()):
        models = [load_model(path) for path in networks(context, changes)]
        for column, name in enumerate(SUBMODALITIES):
            losses = np.array([model.losses[name] for model in models])
            updates = range(0, losses.shape[1] - POOLED + 1, POOLED)
            losses = losses[:, : len(updates) * POOLED].reshape(len(losses), -1, POOLED).mean(axis=-1)
            labels = {"Code": [code], "Submodality": [name], "Network": context.seeds, "Update": updates}
            tables.append(tidy(labels, {"Loss (nats)": losses}))
            title = f"{name.capitalize()}, {code}"
            plots.curves(axes[3 * row + column], tables[-1], "Update", "Loss (nats)", title=title)
            falls[code, name] = (losses[:, 0] - losses[:, -1]) / (len(POINTS) * models[0].codes.cells[name])

    for panel in axes[:3]:
        panel.set_xlabel("")

    fallen = np.array(list(falls.values())) > 0
    claims = [
        Claim(
            "The reconstruction error falls, with and without population codes (Fig. 4.2).",
            "in every VAE",
            *every(fallen, of="VAEs"),
            source="paper",
        )
    ]
    for name in ("posture", "direction"):
        raw, coded = (falls[code, name] for code in CODES)
        claims.append(
            Claim(
                f"With codes, the error of {name} falls much further (4.2).",
                "at least twice as far for each cell",
                f"{coded.mean():.3f} against {raw.mean():.3f} nats a cell",
                coded.mean() >= 2 * raw.mean(),
                source="paper",
            )
        )
    caption = "Fig. 4.2. The training loss of each VAE, over independently trained networks."
    return Result(claims, [Figure("fig-4-2", caption, plot, pd.concat(tables))])
