"""Accuracy of the search observer

The observer gets one second of shuffled dots of a test person, and neither binding nor view. Except in
"room", the body is put on the spot by its named hips, so that it neither travels nor turns. Every dot
wobbles by half a centimetre, as a marker on skin does, and has 1 mm of noise. Apart from the known view,
orientations are uniform over all, with shifts of up to a metre. "Actions" and "room" show the clips that are
no walks; the latter as they travel and turn, at sizes from a quarter to four times. The others show walkers:
with 2 or 15 scrambled dots, with a toe and a hand, or with 3 joints hidden and 5 mm of noise.

The lock frame is the one from which every joint stays right. Errors are those of the last frame. Further
trials test doubt, recovery from a sudden change, other frame rates, and walkers without depth.
"""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from model.experiments import plots
from model.experiments.context import Arrays, Context
from model.experiments.observers.robustness import robustness
from model.experiments.observers.trials import RATE, Changes, draw_trials, observe, swings
from model.experiments.results import Claim, Figure, Result, Table, tidy
from model.gestalt.files import load_model
from model.metrics import lock_step
from model.run import Trial

WOBBLE_CM, NOISE_CM = 0.5, 0.1
SURE = 0.9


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
    believed = np.array([*load_model("actions").actions, ""])[runs["action"][:, -1]]
    true = np.array([trial.clips[0].action for trial in trials])
    outcomes = {
        "all_right": runs["right"][:, -1] == 1,
        "wrong": 1 - runs["right"][:, -1],
        "lock": lock_step((runs["right"] == 1).T),
        "od": np.nan_to_num(runs["od"][:, -1], nan=np.inf),
        "td": np.nan_to_num(runs["td"][:, -1], nan=np.inf),
        "action": np.where(true == "", np.nan, believed == true),
    }
    table = _summary(tidy({"Group": GROUPS, "Trial": range(count)}, outcomes))
    further = robustness(context)
    return Result(
        [*_group_claims(table), *_confidence_claims(runs), *further.claims],
        [_figure(runs, count), *further.figures],
        [Table("groups", f"{count} trials in each group; medians where no % is given.", table)],
    )


def _trials(context: Context, group: Group, count: int, steps: int) -> list[Trial]:
    clips = [clip for clip in context.recordings.clips("test") if (clip.action == "walk") == group.walkers]
    trials = []
    for trial in draw_trials(clips, count, steps, {"noise": NOISE_CM, **group.changes}, group.any_view):
        rng, (clip,) = np.random.default_rng([trial.seed, 1]), trial.clips
        clip = replace(clip, positions=clip.positions + WOBBLE_CM * swings(clip.time, len(clip.points), rng))
        size = 4 ** rng.uniform(-1, 1) if trial.stimulus.travel else 1
        trials.append(Trial([clip], trial.stimulus.changed({"size": size}), trial.seed))
    return trials


def _summary(outcomes: pd.DataFrame) -> pd.DataFrame:
    groups = outcomes.groupby("Group", sort=False)
    columns = {
        "All right (%)": 100 * groups["all_right"].mean(),
        "Wrong joints (%)": 100 * groups["wrong"].mean(),
        "Lock frame": groups["lock"].median(),
        "Rotation error (°)": groups["od"].median(),
        "Position error (cm)": groups["td"].median(),
        "Action right (%)": 100 * groups["action"].mean(),
    }
    return pd.DataFrame(columns).round(1).reset_index()


def _group_claims(table: pd.DataFrame) -> list[Claim]:
    rows = table.set_index("Group")
    claims = [
        Claim(
            f"The group “{name}”.",
            f"{group.least_right}% of trials wholly right, locked by frame {group.latest_lock}",
            f"{right:.0f}%, locked at frame {lock:.0f}",
            right >= group.least_right and lock <= group.latest_lock,
        )
        for (name, group), right, lock in zip(
            GROUPS.items(), rows["All right (%)"], rows["Lock frame"], strict=True
        )
    ]
    degrees = rows.loc[[group.walkers for group in GROUPS.values()], "Rotation error (°)"].max()
    cm, action = rows["Position error (cm)"].max(), rows["Action right (%)"]
    return [
        *claims,
        Claim(
            "The transform is right.",
            "within 10° in every group of walkers, and 5 cm in every group",
            f"at worst {degrees:.1f}° and {cm:.1f} cm",
            degrees <= 10 and cm <= 5,
        ),
        Claim(
            "The action is named.",
            "in 90% of trials, in every group",
            f"at worst {action.min():.0f}% ({action.idxmin()})",
            action.min() >= 90,
        ),
    ]


def _confidence_claims(runs: Arrays) -> list[Claim]:
    sure, right = runs["confidence"] > SURE, runs["right"] == 1
    misled = (sure & ~right).sum() / max(sure.sum(), 1)
    timid = 1 - (sure & right)[:, -1].sum() / max(right[:, -1].sum(), 1)
    return [
        Claim(
            "The confidence is honest.",
            f"wrong in at most 1% of frames above {SURE}; below it at the end of at most 20% of right trials",
            f"{misled:.1%} and {timid:.0%}",
            misled <= 0.01 and timid <= 0.2,
        )
    ]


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
    caption = (
        "The share of trials with every joint right, over time; and the same over all frames, against the "
        "observer's confidence. A perfectly honest confidence would follow the dotted line."
    )
    return Figure("accuracy", caption, plot, data, main=True)
