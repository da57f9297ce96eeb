"""The cycle of each action, which imagination learns to repeat. Cycles are (samples, points, dims)."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.distance import cdist

from model.arrays import Array
from model.gestalt.behaviour.sequences import SAMPLE_RATE
from model.motion.canonical import mirrored
from model.motion.cycle import find_cycle

SEARCHED = 20  # s of each clip
AMPLITUDE_WEIGHT = 3.0  # of a cycle against its seam: the part of a dance that closes best is faint


def smooth_cycle(trajectory: Array) -> Array:
    """The part that best repeats with much motion, closed and smoothed across its seam."""
    searched = trajectory[: round(SEARCHED * SAMPLE_RATE)]
    cycle = find_cycle(searched, SAMPLE_RATE, AMPLITUDE_WEIGHT)
    return gaussian_filter1d(cycle, 1, axis=0, mode="wrap").astype(np.float32)


def typical_cycle(cycles: Sequence[Array]) -> Array:
    """The cycle whose posture and range of motion are nearest to those of the others."""
    features = _features(cycles)
    distances = cdist(features, features)  # (cycles, cycles)
    return cycles[distances.sum(axis=1).argmin()]


def sides_matter(cycles: Sequence[Array], points: tuple[str, ...]) -> bool:
    """Whether one action's cycle is much like another's mirror image, as with a left and a right wave."""
    features = _features(cycles)
    images = _features([mirrored(cycle, points) for cycle in cycles])
    return bool((cdist(images, features) < 0.5 * cdist(features, features)).any())


def _features(cycles: Sequence[Array]) -> Array:
    """(cycles, 2 · points · dims): the mean posture, and the range of motion."""
    return np.array([np.ravel([cycle.mean(axis=0), 3 * cycle.std(axis=0)]) for cycle in cycles])
