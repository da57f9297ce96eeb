"""Neural field: adaptation to shapes, actions and fragments

Three values are fitted anew in each run, on the model of area IT: the field with a symmetric kernel, shown
a shape for 300 ms with gaps of 300 ms. Spike-rate adaptation is fitted so that the response ends at 75% of
its onset peak. Each kind of fatigue is then fitted, alone, so that a shape loses 15% when it is repeated
once. Nothing else is fitted to the results below, but the kernel and the input's strength were chosen by
us with all of the poster's claims in view.

The same values then meet a whole action, repeated with gaps of 300 ms, and a fragment of 360 ms, repeated
without a gap. Each goes on for 8 s. A fragment also meets the pulse and the spike-rate adaptation that the
last one left, so only the part that is due to fatigue counts, found against a field without any. Two values
in a row are for input fatigue and for firing-rate fatigue.

The poster's figure of effective and ineffective adaptors is not at hand. We read its interaction as
follows: each test shape loses more after itself than after the other shape, even the ineffective one.
"""

import numpy as np
import pandas as pd

from model.arrays import Array
from model.experiments import plots, post_hoc
from model.experiments.context import Context
from model.experiments.results import Claim, Figure, Result, Table, tidy
from model.field import adaptation
from model.field.field import STEP
from model.settings.field import FieldSettings

FATIGUES = ("input", "firing rate", "none")
STIMULI = ("shape", "action", "fragment")
SHAPES = ("effective", "ineffective")
FITTED = ("spike_adaptation", "input_fatigue", "rate_fatigue")
SECONDS = 8.0
MUCH = 2  # times


def study() -> dict[str, Array]:
    """All but the fitted values lead with the kind of fatigue."""
    fitted = adaptation.fitted(FieldSettings())
    variants = [fitted.changed({"fatigue": fatigue}) for fatigue in FATIGUES]
    shapes = [adaptation.area_it(variant) for variant in variants]
    unpooled = adaptation.fitted(FieldSettings(pooling=False))

    def losses(fields: list[FieldSettings], shown: adaptation.Presentation) -> Array:
        return np.array([adaptation.losses(field, shown, round(SECONDS / shown.period)) for field in fields])

    return {
        "fitted": np.array([fitted.value(name) for name in FITTED]),
        "sustained": np.array([adaptation.sustained_share(variant) for variant in variants]),
        "course": np.array([adaptation.activity(shape, adaptation.SHAPE, 3) for shape in shapes]),
        "shape": losses(shapes, adaptation.SHAPE),
        "action": losses(variants, adaptation.action(fitted)),
        "fragment": losses(variants, adaptation.fragment(fitted)),
        "cross": np.array([adaptation.cross_adaptation(variant) for variant in (*variants[:2], unpooled)]),
    }


def run(context: Context) -> Result:
    (found,) = context.each(study, [()])
    repeated = found["shape"][:2, 1]  # (input, firing rate): the loss on the first repetition
    peak = 1 / found["sustained"][:2]
    tired = {}  # the part of the loss that the field without fatigue does not have
    for name in STIMULI:
        losses = found[name]  # (fatigues, repetitions)
        late = losses[:, losses.shape[1] // 2 :].mean(axis=1)
        tired[name] = 1 - (1 - late[:2]) / (1 - late[2])
    # For each kind of fatigue, (test shapes,): whether it loses more after itself than after the other.
    specific = [np.diag(cross) > np.diag(cross[:, ::-1]) for cross in found["cross"]]

    def both(values: Array) -> str:
        return f"{values[0]:.0%} and {values[1]:.0%}"

    def much_more(claim: str, more: str, less: str) -> Claim:
        expected = f"fatigue costs the {more} at least {MUCH} times as much, with both kinds"
        holds = (tired[more] >= MUCH * tired[less]).all()
        return Claim(claim, expected, f"{both(tired[more])} against {both(tired[less])}", holds, "paper")

    after_other, after_itself = found["cross"][:, 1].T  # of the ineffective shape

    def cross(variant: int) -> str:
        return f"{after_itself[variant]:.0%} against {after_other[variant]:.0%}"

    claims = [
        Claim(
            "A repeated shape loses 10 to 20%, and has an onset peak (area IT).",
            "on the first repetition; a peak at least 1.1 times the final rate",
            f"{both(repeated)}; peak {peak.min():.1f}",
            (abs(repeated - 0.15) <= 0.05).all() and peak.min() >= 1.1,
            source="paper",
            fitted=True,
        ),
        much_more("A repeated shape adapts much more than a repeated action.", "shape", "action"),
        much_more("So does a repeated fragment of the action.", "fragment", "action"),
        Claim(
            "Only input fatigue gives the interaction of effective and ineffective adaptors.",
            "with it alone, even the ineffective shape loses more after itself than after the other",
            f"{cross(0)}; with rate fatigue, {cross(1)}",
            specific[0].all() and not specific[1].all(),
            source="paper",
            post_hoc=post_hoc.POOLING,
        ),
        Claim(
            "It does so without our pooling of the input.",
            "the same, where a neuron has one input that tires as a whole",
            cross(2),
            specific[2].all(),
            source="paper",
        ),
    ]
    defaults = [FieldSettings().value(name) for name in FITTED]
    values = pd.DataFrame({"Setting": FITTED, "Fitted": found["fitted"], "Default": defaults})
    table = Table("field-fitted", "The fitted values.", values)
    return Result(post_hoc.marked(claims, post_hoc.FIELD), [_figure(found)], [table])


def _figure(found: dict[str, Array]) -> Figure:
    settings = FieldSettings()
    kinds = ("input fatigue", "firing-rate fatigue", "no fatigue")
    shown = (adaptation.SHAPE, adaptation.action(settings), adaptation.fragment(settings))
    time = STEP * np.arange(found["course"].shape[1])
    course = tidy({"Fatigue": kinds, "Time (s)": time}, {"Activity": found["course"]})
    responses = pd.concat(
        tidy(
            {"Fatigue": kinds, "Time (s)": presentation.period * np.arange(found[name].shape[1])},
            {"Response (% of the first)": 100 * (1 - found[name])},
        ).assign(Stimulus=name)
        for name, presentation in zip(STIMULI, shown, strict=True)
    )
    cross = tidy(
        {"Fatigue": kinds[:2], "Test shape": SHAPES, "Adaptor": SHAPES},
        {"One neuron's loss (%)": 100 * found["cross"][:2]},
    )
    figure, axes = plots.panels(3, 2, height=2.1)
    for panel, kind in zip(axes[:3], kinds, strict=True):
        rows = responses[responses["Fatigue"] == kind]
        plots.curves(panel, rows, "Time (s)", "Response (% of the first)", "Stimulus", kind.capitalize())
        panel.set_ylim(0, 105)
    axes[0].legend().remove()  # the third panel has room for it
    axes[2].legend(title="Repeated", loc="lower right")
    plots.curves(axes[3], course, "Time (s)", "Activity", "Fatigue", "A shape in IT, three times")
    axes[3].set_ylim(0, 1.6 * found["course"].max())
    axes[3].legend(loc="upper right")
    for panel, kind in zip(axes[4:], kinds, strict=False):
        plots.points(
            panel,
            cross[cross["Fatigue"] == kind],
            "Test shape",
            "One neuron's loss (%)",
            "Adaptor",
            kind.capitalize(),
        )
        panel.set_ylim(0, 1.15 * cross["One neuron's loss (%)"].max())
    caption = "The field's adaptation, fitted to the repeated shape."
    return Figure("field-adaptation", caption, figure, pd.concat([responses, course, cross]), main=True)
