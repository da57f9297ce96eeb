"""The sequence of section 4.6: walk, jumping jack and dance, each imagined after its first 100 frames."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from model.arrays import Array
from model.experiments import post_hoc
from model.experiments.context import Arrays, Context
from model.experiments.record import measures, series, start
from model.experiments.results import Claim, every
from model.experiments.thesis.materials import TEST_WALKS
from model.motion.motion import Motion
from model.run import Trial
from model.settings.observer import ObserverSettings
from model.snapshot import Snapshot
from model.tracking.tracker import Tracker

ACTIONS = ("walk", "jumping_jack", "dance")
NAMES = tuple(action.replace("_", " ") for action in ACTIONS)
PRESENCE = 100  # frames of each action for which the loop is open
LAST = 150  # frames, a little over a stride, by which imagination is judged at the end
LEAST_AMPLITUDE = 0.7


def sequences(context: Context) -> list[list[Motion]]:
    """One for each of the thesis's test walkers (Table 4.1)."""
    recordings, frames = context.recordings, context.size(400, PRESENCE + LAST // 2)
    jack, dance = recordings.trial("22_16"), recordings.trial("55_02").cut(1000)
    return [
        [replace(clip.cut(0, frames), action=action) for clip, action in zip(clips, ACTIONS, strict=True)]
        for clips in ((recordings.trial(walk), jack, dance) for walk in TEST_WALKS)
    ]


def watch(
    path: Path | str, trials: Sequence[Trial], observer: ObserverSettings, cut: str, tracker: type[Tracker]
) -> Arrays:
    """A job: each measure as (trials, actions, frames, ...). After the first frames of each action it
    cuts "nothing", the VAE's "input", or the "dots" themselves."""
    run, frames = start(path, trials, observer, tracker), len(trials[0].clips[0])
    columns = [run.model.actions.index(action) for action in ACTIONS]

    def snapshots() -> Iterator[Snapshot]:
        for _ in ACTIONS:
            for late, count in ((False, PRESENCE), (True, frames - PRESENCE)):
                run.tune(observer.changed({"behaviour.closed_loop": late and cut == "input"}))
                for stimulus in run.stimuli:
                    stimulus.settings = stimulus.settings.changed({"shown": not (late and cut == "dots")})
                yield from run.steps(count)

    def measure(snapshot: Snapshot) -> Arrays:
        reading = snapshot.percept.reading
        return measures(snapshot) | {
            "belief": reading.belief[:, columns],
            "error": reading.errors["whole"],
            "body": snapshot.percept.body.astype(np.float16),
            "true_body": snapshot.truth.body.astype(np.float16),
        }

    measured = series(snapshots(), measure)
    binding = measured.pop("binding")
    split = (len(trials), len(ACTIONS), frames)
    by_action = {name: part.reshape(*split, *part.shape[2:]) for name, part in measured.items()}
    return by_action | {"binding": binding}


def ranges(bodies: Array) -> Array:
    """(..., frames, points, dims) to each coordinate's standard deviation, (..., points · dims)."""
    return bodies.astype(float).std(axis=-3).reshape(*bodies.shape[:-3], -1)


def imagination_claim(runs: Arrays) -> Claim:
    """From bodies of (..., actions, frames, points, dims)."""
    frames = runs["body"].shape[-3]
    late = slice(max(PRESENCE, frames - LAST), None)
    imagined, true = (ranges(runs[name][..., late, :, :]) for name in ("body", "true_body"))
    share = (np.linalg.norm(imagined, axis=-1) / np.linalg.norm(true, axis=-1)).reshape(-1, len(ACTIONS))
    # An imagined body performs the action whose points move over the most similar ranges.
    nearest = np.linalg.norm(imagined[..., None, :] - true[..., None, :, :], axis=-1).argmin(axis=-1)
    performed = (nearest == np.arange(len(ACTIONS))).reshape(share.shape)
    count, holds = every(performed & (share >= LEAST_AMPLITUDE))
    return Claim(
        f"Imagined for {frames - PRESENCE} frames, an action keeps {LEAST_AMPLITUDE:.0%} of its amplitude.",
        "that much of the true one's, and most like it, in every trial",
        f"{count}; least {share.min():.0%}",
        holds,
        post_hoc=post_hoc.IMAGINATION,
    )
