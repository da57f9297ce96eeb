"""One cycle of a repeated movement, cut out of a recording."""

from collections.abc import Sequence

import numpy as np

from model.arrays import Array
from model.motion.canonical import canonical, mirrored
from model.motion.joints import JOINTS
from model.motion.motion import Motion
from model.motion.resampling import resampled

SEARCHED, SHORTEST, LONGEST = 6.0, 0.5, 2.0  # s
RATE = 120.0  # at which the search resamples the recording
SYMMETRIC = 0.5  # a movement is, if it differs from its mirror image by less than this share of its amplitude


def cycle_of(motion: Motion, joints: Sequence[str] = JOINTS) -> Motion:
    """The stretch that joins up best with itself, on the spot, with what is left of the seam spread out."""
    first = int(motion.visible.any(axis=1).argmax())
    motion = motion.cut(first, int(np.searchsorted(motion.time, motion.time[first] + SEARCHED)) + 1)
    motion = canonical(motion.select(joints) if motion.names_most_of(joints) else motion)
    time = np.arange(int(motion.time[-1] * RATE) + 1) / RATE
    seen = np.flatnonzero(motion.visible.any(axis=0))
    poses = resampled(motion.positions[:, seen], motion.time, time)
    start, stop = _best_stretch(poses.reshape(len(poses), -1))
    share = np.linspace(0, 1, max(stop - start, 1), endpoint=False)
    poses = poses[start : start + len(share)] - share[:, None, None] * (poses[stop] - poses[start])
    points = tuple(motion.points[index] for index in seen)
    return Motion(motion.name, points, poses, time[: len(poses)], action=motion.action)


def snapshots_of(cycle: Motion, count: int) -> Array:
    """(count, points, dims): postures at even steps through the cycle.

    A walk or a jumping jack is averaged with its mirror image. One person's limp would otherwise
    tell apart two views that look the same for walkers in general.
    """
    poses = resampled(cycle.positions, np.arange(len(cycle)) / len(cycle), np.arange(count) / count)
    image = mirrored(poses, cycle.points)
    for twin in (image, np.roll(image, count // 2, axis=0)):
        if (poses - twin).std(axis=0).mean() <= SYMMETRIC * poses.std(axis=0).mean():
            return (poses + twin) / 2
    return poses


def _best_stretch(poses: Array) -> tuple[int, int]:
    """The first frame, and the frame that repeats it. Too short a recording is taken whole."""
    lead = round(0.1 * RATE)  # pairs of postures tell a leg that swings forward from one that swings back
    shortest = round(SHORTEST * RATE)
    if len(poses) <= shortest + lead:
        return 0, len(poses) - 1
    states = np.concatenate([poses[:-lead], poses[lead:]], axis=1)
    squares = (states**2).sum(axis=1)
    squared = squares[:, None] + squares - 2 * states @ states.T  # (start, stop)
    apart = np.triu(np.sqrt(np.maximum(squared, 0)))
    length = np.arange(len(states)) - np.arange(len(states))[:, None]
    # Against the widest excursion, so that standing still is no cycle; 10% more prefers one stride to two.
    excursion = np.maximum.accumulate(apart, axis=1)
    seam = (apart + 1e-9) / (excursion + 1e-9) + 0.1 * length / RATE
    seam[(length < shortest) | (length > LONGEST * RATE)] = np.inf
    start, stop = np.unravel_index(seam.argmin(), seam.shape)
    return int(start), int(stop)
