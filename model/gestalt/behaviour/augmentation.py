"""Varies recorded movements: as other people might do them, and as an observer hands them on.

Bodies are (sequences, ticks, points, dims). All amounts here are ours.
"""

import numpy as np

from model.arrays import Array
from model.geometry import euler_matrix
from model.gestalt.behaviour.network import TICK
from model.gestalt.body.variation import UPPER_BODY, varied
from model.motion.canonical import mirrored
from model.motion.joints import JOINTS, sides

FROZEN = 0.25 / 0.35  # the share of the made-up motions that stand still
AMPLITUDES = (0.65, 1.25)  # the least and the most, against the recorded one
BLENDED = 0.4  # the share of sequences whose upper body is blended with another's
SWAPPED_LIMBS = {"shoulder": 0.25, "hip": 0}  # another leg would make it another action
TURN_DEGREES = (5, 12, 4)  # spreads about x, y and z
OCCLUDED = 0.3  # the share of sequences with hidden points
HIDDEN = 0.2  # the share of their points that are hidden


def no_action(bodies: Array, rng: np.random.Generator) -> Array:
    """Motions that are no action: a frozen posture, or each point moving as another one does."""
    count, _, points, dims = bodies.shape
    mean = bodies.mean(axis=1, keepdims=True)  # (sequences, 1, points, dims)
    donors = rng.integers(points, size=(count, 1, points, 1))
    movement = np.take_along_axis(bodies - mean, donors, axis=2)
    movement = movement @ rng.normal(0, 0.8, (count, 1, dims, dims))
    displacement = 0.3 * mean.std() * rng.normal(size=mean.shape) * _uniform(0, 1, count, rng)
    frozen = _uniform(0, 1, count, rng) < FROZEN
    return np.where(frozen, bodies[:, :1], mean + displacement + movement)


def restyled(bodies: Array, points: tuple[str, ...], mirror: bool, rng: np.random.Generator) -> Array:
    """Other people: larger or smaller movements, the other side, other proportions."""
    count, _, _, dims = bodies.shape
    first = bodies[:, :1]  # (sequences, 1, points, dims), like the next two
    mean = bodies.mean(axis=1, keepdims=True)
    rest = first + _uniform(0, 1, count, rng) * (mean - first)
    bodies = rest + (bodies - rest) * _uniform(*AMPLITUDES, count, rng)
    if mirror and points == JOINTS and dims == 3:
        bodies = _other_people(bodies, rng)
    elif mirror and any(sides(points)) and dims == 3:
        bodies[::2] = mirrored(bodies[::2], points)
    log_size = rng.normal(0, 0.06, (count, 1, 1, 1))
    log_shape = rng.normal(0, 0.04, (count, 1, 1, dims))
    return bodies * np.exp(log_size + log_shape, dtype=np.float32)


def _other_people(bodies: Array, rng: np.random.Generator) -> Array:
    """For the standard joints. The legs say most about an action, and people differ most above them."""
    count, ticks = bodies.shape[:2]
    blend = _uniform(0.3, 1, count, rng) * (_uniform(0, 1, count, rng) < BLENDED)
    others = rng.permutation(bodies)
    bodies[:, :, UPPER_BODY] += blend * (others - bodies)[:, :, UPPER_BODY]
    seed = rng.integers(2**32)  # the same draws at every tick keep each sequence one person
    for tick in range(ticks):
        bodies[:, tick] = varied(bodies[:, tick], np.random.default_rng(seed), SWAPPED_LIMBS)
    return bodies


def as_observed(bodies: Array, rng: np.random.Generator) -> Array:
    """A little turned, shifted and noisy, with some points hidden and merely guessed."""
    count, ticks, points, dims = bodies.shape
    unit = bodies.std() / 30  # about a centimetre on a person
    angles = rng.normal(size=(count, 1, 3)) + 0.5 * sway((count, ticks, 3), rng)  # (sequences, ticks, 3)
    angles = angles * np.radians(TURN_DEGREES) * [dims == 3, dims == 3, 1]
    turn = euler_matrix(angles)[..., :dims, :dims]  # (sequences, ticks, dims, dims)

    hidden = rng.random((count, 1, points, 1)) < HIDDEN * (_uniform(0, 1, count, rng) < OCCLUDED)
    lost = (hidden * rng.random(hidden.shape)).astype(np.float32)  # the share of a point's movement
    bodies = bodies + lost * (bodies.mean(axis=1, keepdims=True) - bodies)

    noise = 0.7 * sway(bodies.shape, rng) + 0.4 * rng.standard_normal(bodies.shape, np.float32)
    noise *= _uniform(0, 1, count, rng) + 2 * lost
    noise += 1.5 * rng.normal(size=(count, 1, points, dims))
    noise += sway((count, ticks, 1, dims), rng) * lost.max(axis=2, keepdims=True)  # the origin is guessed too
    return bodies @ turn.astype(np.float32) + unit * noise


def sway(shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    """Sine waves of up to 2 Hz along the second axis."""
    count, ticks, *rest = shape
    phase = rng.random((count, 1, *rest), np.float32)
    hertz = 2 * rng.random((count, 1, *rest), np.float32)
    time = TICK * np.arange(ticks, dtype=np.float32).reshape(ticks, *[1] * len(rest))
    return np.sin(2 * np.pi * (phase + hertz * time))


def _uniform(low: float, high: float, count: int, rng: np.random.Generator) -> Array:
    """(sequences, 1, 1, 1)"""
    return rng.uniform(low, high, (count, 1, 1, 1)).astype(np.float32)
