"""5.2 A retrospective spatial transformer for digits

The thesis proposes this and does not test it. A digit is 64 dots of ink, whose posture codes are pooled
into one. Each network learns 100 drawings of each digit, and then sees a new drawing of each, shifted by
(12, -8) cm and turned; a digit is about 85 cm tall. Rotation and translation descend the prediction
error, as for a body. A plain VAE, as proposed, is compared with ours, which also learned to answer a
displaced digit with the upright one.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from model.arrays import Array
from model.experiments import plots
from model.experiments.context import Context
from model.experiments.outcomes import OD, TD
from model.experiments.record import measures
from model.experiments.results import Claim, Figure, Result, every, tidy
from model.experiments.thesis.protocol import OD_CRITERION, viewed
from model.gestalt.files import load_model
from model.gestalt.worlds import train_world
from model.motion.worlds.digits import digit
from model.run import Run, Trial
from model.settings.observer import ObserverSettings

TRAINING = {"ours": {}, "plain": {"misturning": 0, "steps": 1000}}  # copying is learned sooner
SHIFT_CM = (12, -8, 0)
LIMIT = 45  # degrees, of our target
ANGLE = "Turned by (°)"


def run(context: Context) -> Result:
    angles = np.array(context.size((-90, -45, -20, 20, 45, 90), (-45, 45)))
    clips = [digit(value, seed=100) for value in range(10)]
    trials = [Trial([clip], viewed((0, 0, angle), SHIFT_CM)) for angle in angles for clip in clips]
    size = context.size({}, {"steps": 500})
    models = [
        path for own in TRAINING.values() for path in context.networks(train_world, "digits", own | size)
    ]
    runs = context.map(_last, [(model, trials, context.size(200, 100)) for model in models])
    od, td, before, after = (
        runs[name].reshape(len(TRAINING), -1, len(angles), len(clips), *runs[name].shape[2:])
        for name in ("od", "td", "before", "after")
    )
    axes = {"VAE": TRAINING, "Network": context.seeds, ANGLE: angles, "Digit": range(10)}
    data = tidy(axes, {OD: od, TD: td})

    plot, panels = plots.panels(2)
    for panel, measure in zip(panels, (OD, TD), strict=True):
        plots.points(panel, data, ANGLE, measure, "VAE")
    plots.level(panels[0], OD_CRITERION)
    shown = list(angles).index(LIMIT)
    figures = [
        Figure("digits-error", "What remains of each displacement at the end.", plot, data),
        _examples(np.stack([before[0, 0, shown], after[0, 0, shown]])),
    ]
    ours, plain = od[:, :, np.abs(angles) <= LIMIT]
    expected = f"every digit that is turned by up to {LIMIT}°, in every network"
    within = f"within {OD_CRITERION}°"
    claims = [
        Claim(
            "A plain VAE's error turns a displaced digit back (5.2, proposed).",
            expected,
            *every(plain < OD_CRITERION, within),
            source="paper",
        ),
        Claim(
            f"Our VAE turns digits back from up to {LIMIT}°.", expected, *every(ours < OD_CRITERION, within)
        ),
    ]
    return Result(claims, figures)


def _last(model: Path, trials: Sequence[Trial], steps: int) -> dict[str, Array]:
    """The last step's measures, and the dots before and after they are turned back."""
    *_, last = Run(load_model(model), trials, ObserverSettings(kind="gradient")).steps(steps)
    return measures(last) | {"before": last.dots.position, "after": last.percept.body}


def _examples(dots: Array) -> Figure:
    """(2, digits, dots, 2) as seen and as understood."""
    plot, panels = plots.panels(10, 2, height=0.95, sharex=True, sharey=True)
    for index, (panel, ink) in enumerate(zip(panels, dots.reshape(20, -1, 2), strict=True)):
        panel.scatter(ink[:, 0], ink[:, 1], s=3, color=plots.GREY if index < 10 else plots.BLUE, linewidths=0)
        panel.set_aspect("equal")
        panel.set_axis_off()
    axes = {"Row": ("seen", "understood"), "Digit": range(10), "Dot": range(dots.shape[2])}
    data = tidy(axes, {"x (cm)": dots[..., 0], "y (cm)": dots[..., 1]})
    return Figure(
        "digits",
        f"Digits turned by {LIMIT}° and shifted, and as the first network turns them back.",
        plot,
        data,
    )
