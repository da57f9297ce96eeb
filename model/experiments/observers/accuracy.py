"""Accuracy of the search observer

The observer gets one second of shuffled dots of a person who is in no training clip, and neither binding nor
view. Except in "room", the body is put on the spot by its named hips, so that it neither travels nor turns.
Every dot wobbles by half a centimetre, as a marker on skin does, and has 1 mm of noise. Apart from the known
view, orientations are uniform over all, with shifts of up to a metre. "Actions" and "room" show the clips
that are no walks; the latter as they travel and turn, at sizes from a quarter to four times. The others show
walkers: with 2 or 15 scrambled dots, with a toe and a hand, or with 3 joints hidden and 5 mm of noise.

The observer has locked at the first frame, counted from 0, in which its own confidence is above 0.9, whether
it is then right or not. Errors and actions are those of the last frame. The one dancer is also in the
training clips, so dancing is not tested. Further trials test doubt, recovery from a sudden change, other
frame rates, and walkers without depth.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from model.experiments import plots, post_hoc
from model.experiments.context import Arrays, Context
from model.experiments.observers.robustness import robustness
from model.experiments.observers.trials import RATE, Changes, draw_trials, new_people, observe, swings
from model.experiments.record import first_step
from model.experiments.results import Claim, Figure, Result, Table, tidy
from model.gestalt.files import load_model
from model.motion.recordings import subject
from model.run import Trial

WOBBLE_CM, NOISE_CM = 0.5, 0.1
SURE = 0.9
MISLED = 0.01  # our target: the share of sure frames that may be wrong
OTHER = "other"


@dataclass(frozen=True)
class Group:
    least_right: int  # our target: the share of trials, in %, that end wholly right
    latest_lock: int  # and the median lock frame
    changes: Changes = field(default_factory=dict)
    walkers: bool = True
    any_view: bool = True


GROUPS = {
    "known view": Group(98, 10, any_view=False),
    "any view": Group(98, 10),
    "actions": Group(95, 30, walkers=False),
    "distractors": Group(95, 20, {"distractors": 2}),
    "neighbours": Group(95, 20, {"extra_points": ("rtoes", "lhand")}),
    "mask": Group(80, 60, {"distractors": 15}),
    "occlusion": Group(90, 30, {"hidden": 3, "noise": 0.5}),
    "room": Group(95, 30, {"travel": True}, walkers=False),
}


def run(context: Context) -> Result:
    count, steps = context.size(60, 3), context.size(RATE, 40)
    trials = [trial for group in GROUPS.values() for trial in _trials(context, group, count, steps)]
    runs = observe(context, trials, steps)
    outcomes = tidy({"Group": GROUPS, "Trial": range(count)}, _outcomes(runs))
    table, actions = _summary(outcomes), _actions(trials, runs)
    further = robustness(context)
    claims = [
        *_group_claims(table),
        _lock_claim(outcomes),
        _confidence_claim(runs),
        _action_claim(actions),
        *further.claims,
    ]
    return Result(
        post_hoc.marked(claims, post_hoc.SEARCH),
        [_figure(runs, count), *further.figures],
        [
            Table("groups", f"{count} trials in each group; medians where no % is given.", table),
            Table("actions", "The action named, over all groups. Other motions should get no name.", actions),
        ],
    )


def _trials(context: Context, group: Group, count: int, steps: int) -> list[Trial]:
    clips = [clip for clip in new_people(context.recordings) if (clip.action == "walk") == group.walkers]
    trials = []
    for trial in draw_trials(clips, count, steps, {"noise": NOISE_CM, **group.changes}, group.any_view):
        rng, (clip,) = np.random.default_rng([trial.seed, 1]), trial.clips
        clip = replace(clip, positions=clip.positions + WOBBLE_CM * swings(clip.time, len(clip.points), rng))
        size = 4 ** rng.uniform(-1, 1) if trial.stimulus.travel else 1
        trials.append(Trial([clip], trial.stimulus.changed({"size": size}), trial.seed))
    return trials


def _outcomes(runs: Arrays) -> Arrays:
    """(trials,) each."""
    right, sure = runs["right"] == 1, runs["confidence"] > SURE
    locked = sure.any(axis=1)
    return {
        "all_right": right[:, -1],
        "wrong": 1 - runs["right"][:, -1],
        "lock": first_step(sure),
        "locked": locked,
        "right_at_lock": np.where(locked, right[np.arange(len(right)), sure.argmax(axis=1)], np.nan),
        "od": np.nan_to_num(runs["od"][:, -1], nan=np.inf),
        "td": np.nan_to_num(runs["td"][:, -1], nan=np.inf),
    }


def _actions(trials: Sequence[Trial], runs: Arrays) -> pd.DataFrame:
    believed = np.array([*load_model("actions").actions, OTHER])[runs["action"][:, -1]]
    clips = [trial.clips[0] for trial in trials]
    named = pd.DataFrame({"Action": [clip.action or OTHER for clip in clips]})
    named["person"] = [subject(clip.name) for clip in clips]
    named["right"] = believed == named["Action"]
    columns = {"People": ("person", "nunique"), "Trials": ("right", "size"), "Right": ("right", "sum")}
    return named.groupby("Action", as_index=False).agg(**columns)


def _summary(outcomes: pd.DataFrame) -> pd.DataFrame:
    groups = outcomes.groupby("Group", sort=False)
    columns = {
        "All right (%)": 100 * groups["all_right"].mean(),
        "Wrong joints (%)": 100 * groups["wrong"].mean(),
        "Lock frame": groups["lock"].median(),
        "Locked (%)": 100 * groups["locked"].mean(),
        "All right at the lock (%)": 100 * groups["right_at_lock"].mean(),
        "Rotation error (°)": groups["od"].median(),
        "Position error (cm)": groups["td"].median(),
    }
    return pd.DataFrame(columns).round(1).reset_index()


def _group_claims(table: pd.DataFrame) -> list[Claim]:
    rows = table.set_index("Group")
    claims = [
        Claim(
            f"{name.capitalize()}: {group.least_right}% wholly right, sure by frame {group.latest_lock}.",
            "that share of trials at the end, and that median lock frame",
            f"{right:.0f}%, frame {lock:g}",
            right >= group.least_right and lock <= group.latest_lock,
        )
        for (name, group), right, lock in zip(
            GROUPS.items(), rows["All right (%)"], rows["Lock frame"], strict=True
        )
    ]
    degrees = rows.loc[[group.walkers for group in GROUPS.values()], "Rotation error (°)"].max()
    cm = rows["Position error (cm)"].max()
    transform = Claim(
        "The median view is within 5 cm, and a walker's within 10°.",
        "the rotation in every group of walkers, and the position in every group",
        f"at worst {cm:.1f} cm, {degrees:.1f}°",
        degrees <= 10 and cm <= 5,
    )
    return [*claims, transform]


def _lock_claim(outcomes: pd.DataFrame) -> Claim:
    right = outcomes["right_at_lock"].dropna()
    return Claim(
        "When first sure, it is wholly right in 99% of trials.",
        f"as often as in all frames with a confidence above {SURE}",
        f"{right.sum():.0f} of {len(right)}; {len(outcomes) - len(right)} never sure",
        right.mean() >= 1 - MISLED,
    )


def _confidence_claim(runs: Arrays) -> Claim:
    sure, right = runs["confidence"] > SURE, runs["right"] == 1
    misled = (sure & ~right).sum() / max(sure.sum(), 1)
    timid = 1 - (sure & right)[:, -1].sum() / max(right[:, -1].sum(), 1)
    return Claim(
        f"At most {MISLED:.0%} of sure frames are wrong, and 20% of right trials end unsure.",
        f"sure is a confidence above {SURE}",
        f"{misled:.1%} and {timid:.0%}",
        misled <= MISLED and timid <= 0.2,
    )


def _action_claim(actions: pd.DataFrame) -> Claim:
    rows = actions.set_index("Action")
    known = rows.drop(OTHER, errors="ignore")
    shares = known["Right"] / known["Trials"]
    other = rows.reindex([OTHER], fill_value=0).sum()
    return Claim(
        "Each known action is named in 90% of trials.",
        "for each action that a new person shows",
        f"{known['Right'].sum()} of {known['Trials'].sum()}, at worst {shares.min():.0%}; "
        f"{other['Trials'] - other['Right']} of {other['Trials']} other motions get a name",
        shares.min() >= 0.9,
    )


def _figure(runs: Arrays, count: int) -> Figure:
    whole, confidence = "Wholly right (%)", "Confidence"
    frames = range(1, runs["right"].shape[1] + 1)
    values = {whole: 100 * (runs["right"] == 1), confidence: runs["confidence"].round(3)}
    data = tidy({"Group": GROUPS, "Trial": range(count), "Frames seen": frames}, values)
    bins = data.groupby(pd.cut(data[confidence], (-1, 0.1, 0.3, 0.5, 0.7, SURE, 0.99, 1)), observed=True)

    plot, axes = plots.panels(2, height=2.8, width_ratios=(1.5, 1))
    plots.curves(axes[0], data, "Frames seen", whole, "Group", "Locking", band=False)
    plots.logarithmic(axes[0], [tick for tick in (1, 3, 10, 30, 120) if tick in frames])
    axes[1].plot((0, 1), (0, 100), color=plots.GREY, linestyle=":", linewidth=0.9)
    plots.curves(
        axes[1],
        bins[[confidence, whole]].mean().reset_index(drop=True),
        confidence,
        whole,
        title="Calibration",
    )
    axes[0].set_ylim(0, 103)
    axes[0].legend(title="Group", loc="lower right", ncols=2)
    caption = "The search's share of wholly right trials, over time and against its own confidence."
    return Figure("accuracy", caption, plot, data, main=True)
