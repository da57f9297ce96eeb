"""Neural field: a walker that can be seen two ways

A flat walker at 45° fits the view at 135° just as well. The input is the poster's idealised one, or the
response of snapshot neurons, learned from a training walker, to a stride of each test walker. A reading
takes over when its motion-pattern neurons are twice as active as its rival's. The noise is raised to 0.25,
which makes switches frequent. Every run opens with two seconds of that noise and no bias, so that either
pulse may have won before a condition begins, and is counted from three seconds later. Adaptation takes
a good part of the input away, so the field without any gets a weaker input, of the same steady peak.
"""

from typing import Any

import numpy as np
import pandas as pd

from model.arrays import Array
from model.experiments import plots
from model.experiments.context import Context
from model.experiments.field.protocol import TRAINING_WALK, Stage, from_dots, idealised, pattern_neurons
from model.experiments.results import Claim, Figure, Result, Table, tidy
from model.field.follower import SAMPLE
from model.field.lattice import Lattice
from model.field.rivalry import NEITHER, TOWARD, dominance_times, readings, winner
from model.field.stability import steady_input
from model.motion.cycle import cycle_of
from model.motion.motion import Motion
from model.settings.field import FieldSettings

AMBIGUOUS = FieldSettings(noise=0.25)
BIASES = {f"bias {bias:.0%}": bias for bias in (0.1, 0.2, 0.3)}
STEADY_PEAK = round(float(steady_input(AMBIGUOUS, Lattice()).max()), 2)
CONDITIONS: dict[str, dict[str, Any]] = {
    "ambiguous": {},
    "no noise": {"noise": 0},
    "no fatigue": {"fatigue": "none"},
    "no adaptation": {"fatigue": "none", "spike_adaptation": 0, "strength": STEADY_PEAK},
    **{name: {"bias": bias} for name, bias in BIASES.items()},
}
INPUTS = ("idealised", "dots")
OPENING, SETTLING = 2.0, 3.0  # s
DRAWN = 60.0  # s


def rivalry(
    settings: FieldSettings, training_walk: Motion, walkers: list[Motion], seconds: float
) -> dict[str, Array]:
    """The winners (samples, inputs, walkers), and each reading's activity along a further axis."""

    def stage(own: FieldSettings, length: float) -> Stage:
        dots = [from_dots(own, training_walk, cycle_of(walker), 45) for walker in walkers]
        return own, [idealised(own, Lattice())] * len(walkers) + dots, length

    z = pattern_neurons([stage(AMBIGUOUS, OPENING), stage(settings, SETTLING + seconds)])
    activity = readings(z, Lattice()).reshape(len(z), len(INPUTS), len(walkers), 2)
    winners = [np.full(activity.shape[1:3], NEITHER)]
    for sample in activity:
        winners.append(winner(winners[-1], sample))
    kept = round(seconds / SAMPLE)
    return {"activity": activity[-kept:].astype(np.float32), "winners": np.array(winners[-kept:], np.int8)}


def run(context: Context) -> Result:
    training_walk = context.recordings.trial(TRAINING_WALK)
    seconds = context.size(200.0, 25.0)
    walkers = context.recordings.clips("test", "walk")[: context.size(6, 3)]
    calls = [(AMBIGUOUS.changed(changes), training_walk, walkers, seconds) for changes in CONDITIONS.values()]
    runs = context.map(rivalry, calls)
    winners = runs["winners"]  # (conditions, samples, inputs, walkers)
    activity = runs["activity"][0]  # (samples, inputs, walkers, readings), in the ambiguous condition

    switched = np.diff(winners, axis=1) != 0
    switches = switched.sum(axis=1).mean(axis=-1) * 60 / seconds  # (conditions, inputs)
    toward = (winners == TOWARD).mean(axis=(1, 3))
    axes = {"Condition": CONDITIONS, "Input": INPUTS}
    summary = tidy(axes, {"Switches a minute": switches.round(1), "Toward (%)": (100 * toward).round(1)})
    rate = dict(zip(CONDITIONS, switches, strict=True))
    share = dict(zip(CONDITIONS, toward, strict=True))
    weaker = activity.min(axis=-1).mean(axis=(0, 2))  # (inputs,)
    stronger = activity.max(axis=-1).mean(axis=(0, 2))
    rival = weaker / stronger

    def both(values: Array, form: str = ".1f") -> str:
        return " and ".join(f"{value:{form}} ({name})" for value, name in zip(values, INPUTS, strict=True))

    def goes_on(claim: str, condition: str) -> Claim:
        measured = f"{both(rate[condition])} switches a minute"
        return Claim(
            claim, "at least one switch a minute", measured, rate[condition].min() >= 1, source="paper"
        )

    claims = [
        Claim(
            "An ambiguous walker gives two competing pulses that alternate (poster, multi-stability).",
            "at least one switch a minute, and the weaker pulse under 10% of the stronger",
            f"{both(rate['ambiguous'])} switches a minute; the weaker has {both(rival, '.1%')}",
            rate["ambiguous"].min() >= 1 and rival.max() < 0.1,
            source="paper",
        ),
        Claim(
            "The switching stops without noise.",
            "no switch",
            f"{both(rate['no noise'])} switches a minute",
            not rate["no noise"].any(),
            source="paper",
        ),
        goes_on("The switching goes on without fatigue.", "no fatigue"),
        goes_on("The switching goes on without spike-rate adaptation as well.", "no adaptation"),
        Claim(
            "A cue such as shading, which weakens the input to one view a little, ends the ambiguity.",
            "the favoured reading dominates at least 95% of the time, at one of these biases",
            "; ".join(f"{name}: {both(share[name], '.0%')}" for name in BIASES),
            max(share[name].min() for name in BIASES) >= 0.95,
            source="paper",
        ),
    ]
    table = Table("field-switches", f"{len(walkers)} runs of {seconds:.0f} s in each row.", summary)
    return Result(claims, [_figure(activity, winners[0])], [table])


def _figure(activity: Array, winners: Array) -> Figure:
    course = activity[: round(DRAWN / SAMPLE), INPUTS.index("dots"), 0]
    drawn = tidy(
        {"Time (s)": SAMPLE * np.arange(len(course)), "Reading": ("toward", "away")}, {"Activity": course}
    )
    times = pd.concat(
        pd.DataFrame({"Input": name, "Dominance time (s)": dominance_times(series, SAMPLE)})
        for name, trials in zip(INPUTS, winners.transpose(1, 2, 0), strict=True)
        for series in trials
    )
    figure, (left, right) = plots.panels(2, width_ratios=(2, 1))
    plots.curves(left, drawn, "Time (s)", "Activity", "Reading", "One test walker's dots")
    left.set_ylim(0, 1.35 * course.max())
    left.legend(ncols=2, loc="upper right")
    samples = [times.loc[times["Input"] == name, "Dominance time (s)"] for name in INPUTS]
    right.hist(samples, range(0, 42, 3), label=INPUTS, color=(plots.GREY, plots.GREEN))
    right.set(title="Dominance times", xlabel="Dominance time (s)", ylabel="Count")
    right.legend()
    caption = "The two readings of a flat walker take turns."
    return Figure("field-bistability", caption, figure, pd.concat([drawn, times]), main=True)
