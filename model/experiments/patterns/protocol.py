"""What the pattern network's experiments share. The binding is given, so no observer's errors enter."""

from itertools import cycle, islice

import numpy as np

from model.arrays import Array
from model.experiments.context import Context
from model.motion.cycle import cycle_of
from model.motion.joints import JOINTS
from model.motion.motion import Motion
from model.patterns.follower import PatternFollower
from model.patterns.network import cycle_order
from model.settings.patterns import PatternSettings
from model.settings.stimulus import StimulusSettings
from model.stimulus.stimulus import Stimulus
from model.stimulus.stream import next_dots
from model.tracking.dots import Dots
from model.tracking.tracker import Tracker

TRAINING_WALKS = ("35_07", "02_01", "07_01", "08_01", "16_15", "39_01", "55_04", "07_03", "16_21", "39_04")
TRAINING_SECONDS = 15.0  # s

Frames = list[tuple[Dots, Array]]  # the dots, and each joint's slot


def training_walks(context: Context) -> list[Motion]:
    """A training walk for each network."""
    return [context.recordings.trial(TRAINING_WALKS[seed]) for seed in context.seeds]


def shown(clip: Motion, **perturbation: float) -> Frames:
    stimulus = Stimulus([clip], JOINTS, 3, StimulusSettings.parse(perturbation), seed=0)
    tracker = Tracker()
    frames = [next_dots([stimulus], tracker, len(JOINTS)) for _ in range(len(clip))]
    return [(dots[0], truth.assignment[0]) for dots, truth in frames]


def watch(follower: PatternFollower, frames: Frames, seconds: float | None = None) -> Array:
    """The winner's number in each step, over the frames once, or in a loop for that long."""
    count = len(frames) if seconds is None else round(seconds / float(frames[-1][0].seconds))
    return np.array([winner for frame in islice(cycle(frames), count) for winner in follower.watch(*frame)])


def trained_follower(clip: Motion, seed: int = 0, **afterwards: bool) -> PatternFollower:
    """A network that has watched one stride of the clip in a loop, and then has these settings."""
    follower = PatternFollower(len(JOINTS), PatternSettings(), seed)
    watch(follower, shown(cycle_of(clip)), TRAINING_SECONDS)
    follower.network.settings = PatternSettings.parse(afterwards)
    return follower


def places(follower: PatternFollower, winners: Array) -> Array:
    """Each winner's place in the learned cycle. Steps without a winner are left out."""
    network = follower.network
    numbers = [network.patterns[index].number for index in cycle_order(network.counts)]
    return np.array([numbers.index(winner) for winner in winners if winner in numbers])


def share_in_order(places: Array, patterns: int) -> float:
    """The share of the changes of winner that go to the very next pattern of the cycle."""
    moves = np.diff(places) % patterns
    return float((moves[moves > 0] == 1).mean()) if moves.any() else 0.0
