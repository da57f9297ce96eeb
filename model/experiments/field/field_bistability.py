"""Neural field: a walker that can be seen two ways

A flat walker at 45° fits the view at 135° just as well. The input is the poster's idealised one, or the
response of snapshot neurons, learned from a training walker, to a stride of each test walker. A reading takes
over when its motion-pattern neurons are twice as active as its rival's. The noise is raised to 0.25, which
makes switches frequent, so that their rate in the first condition is no test. Every run opens with two
seconds of that noise and no bias, so that either pulse may have won before a condition begins, and is counted
from three seconds later. Adaptation takes a good part of the input away, so the field without any gets a
weaker input, of the same steady peak.
"""

from typing import Any

import numpy as np
import pandas as pd

from model.arrays import Array
from model.experiments import plots, post_hoc
from model.experiments.context import Context
from model.experiments.field.protocol import TRAINING_WALK, Stage, from_dots, idealised, pattern_neurons
from model.experiments.results import Claim, Figure, Result, Table, every, tidy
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

    switches = (np.diff(winners, axis=1) != 0).sum(axis=1) * 60 / seconds  # (conditions, inputs, walkers)
    toward = 100 * (winners == TOWARD).mean(axis=1)
    means = {"Switches a minute": switches.mean(axis=-1), "Toward (%)": toward.mean(axis=-1)}
    summary = tidy({"Condition": CONDITIONS, "Input": INPUTS}, means).round(1)
    rate = dict(zip(CONDITIONS, switches, strict=True))
    share = dict(zip(CONDITIONS, toward, strict=True))
    rival = activity.min(axis=-1).mean(axis=0) / activity.max(axis=-1).mean(axis=0)  # (inputs, walkers)

    def switching(claim: str, condition: str, fitted: bool = False) -> Claim:
        measured, holds = every(rate[condition] >= 1, "once a minute", "runs")
        return Claim(claim, "at least that often, in every run", measured, holds, "paper", fitted=fitted)

    claims = [
        Claim(
            "An ambiguous walker gives two competing pulses (poster, multi-stability).",
            "the weaker has under 10% of the stronger's activity, in every run",
            *every(rival < 0.1, "the weaker under 10%", "runs"),
            source="paper",
        ),
        switching("They take turns.", "ambiguous", fitted=True),
        Claim(
            "The switching stops without noise.",
            "no switch in any run",
            *every(rate["no noise"] == 0, of="runs"),
            source="paper",
        ),
        switching("It goes on without fatigue.", "no fatigue"),
        switching("It goes on without any adaptation.", "no adaptation"),
        Claim(
            "A bias of 20%, as from shading, ends the ambiguity.",
            "the favoured reading dominates for 95% of the time, in every run",
            *every(share["bias 20%"] >= 95, "95% dominance", "runs"),
        ),
    ]
    table = Table("field-switches", f"{len(walkers)} runs of {seconds:.0f} s in each row.", summary)
    return Result(post_hoc.marked(claims, post_hoc.SNAPSHOTS), [_figure(activity, winners[0])], [table])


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
