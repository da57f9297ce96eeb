"""What the behaviour module learns from: short stretches of the clips, as other people might do them.

Bodies are (stretches, ticks, points, dims). All amounts here are ours.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d, uniform_filter1d
from scipy.spatial.distance import cdist

from model.arrays import Array
from model.geometry import euler_matrix
from model.gestalt.behaviour.network import TICK
from model.gestalt.body.variation import UPPER_BODY, varied
from model.motion.canonical import mirrored
from model.motion.cycle import find_cycle
from model.motion.joints import JOINTS, sides
from model.motion.motion import Motion
from model.motion.resampling import resampled

FINE = 4  # samples of a track in each tick
TICKS = 19  # of a stretch: a little over a second
LEAD = 4  # ticks for which a stretch may stand still before or after its clip
TURN_DEGREES = (5, 12, 4)  # spreads about x, y and z
SLOWEST, FASTEST = 0.65, 1.45
CYCLE_SEARCHED = 20  # s of each clip
AMPLITUDE_WEIGHT = 3.0  # of a cycle against its seam: the part of a dance that closes best is faint
BORROWED = 0.4  # the share of stretches whose upper body is blended with another's
BORROWED_LIMBS = {"shoulder": 0.25, "hip": 0}  # another leg would make it another action
STILL, JUMBLED = 0.25, 0.1  # shares of the other motions that are made up so


@dataclass(frozen=True)
class Stretches:
    bodies: Array  # (hypotheses, stretches, ticks, points, dims)
    begun: Array  # (hypotheses, stretches, ticks) whether the clip has begun
    unnamed: Array  # (hypotheses, stretches) whether it is from a clip that names no action


def track(clip: Motion) -> Array:
    """(samples, points, dims) the running mean over a tick, without gaps."""
    time = np.arange(0, max(clip.time[-1], TICK), TICK / FINE / 2)
    positions = resampled(clip.positions, clip.time, time).astype(np.float32, order="C")
    return uniform_filter1d(positions, 2 * FINE, axis=0, mode="nearest")[::2]


def cycle(track: Array) -> Array:
    """The part that best repeats with much motion, closed and smoothed across its seam."""
    rate = FINE / TICK
    found = find_cycle(track[: round(CYCLE_SEARCHED * rate)], rate, AMPLITUDE_WEIGHT)
    return gaussian_filter1d(found, 1, axis=0, mode="wrap").astype(np.float32)


def typical(cycles: Sequence[Array]) -> Array:
    """The cycle whose posture and range of motion are nearest to those of the others."""
    return cycles[_unlikeness(cycles, cycles).sum(axis=1).argmin()]


def sides_matter(cycles: Sequence[Array], points: tuple[str, ...]) -> bool:
    """Whether one action's cycle is much like another's mirror image, as with a left and a right wave."""
    images = [mirrored(one, points) for one in cycles]
    return bool((_unlikeness(images, cycles) < 0.5 * _unlikeness(cycles, cycles)).any())


def _unlikeness(*groups: Sequence[Array]) -> Array:
    """Of each cycle of the first group to each of the second."""
    return cdist(*([np.ravel([one.mean(axis=0), 3 * one.std(axis=0)]) for one in group] for group in groups))


def make_stretches(
    named: Sequence[Sequence[Array]],
    unnamed: Sequence[Array],
    points: tuple[str, ...],
    mirror: bool,
    count: int,
    rng: np.random.Generator,
) -> Stretches:
    """That many stretches from the tracks of each action, and of other motions."""
    everything = [one for tracks in (*named, unnamed) for one in tracks]
    cuts = [_cut(tracks, count, rng) for tracks in (*named, unnamed or everything)]
    bodies, begun = (np.stack(part) for part in zip(*cuts, strict=True))
    made_up = round(count * (STILL + JUMBLED)) if unnamed else count
    bodies[-1, :made_up] = _senseless(_cut(everything, made_up, rng)[0], rng)
    recorded = np.zeros(bodies.shape[:2], bool)
    recorded[-1, made_up:] = True
    bodies = _seen(_restyled(np.concatenate(bodies), points, mirror, rng), rng).reshape(bodies.shape)
    return Stretches(bodies, begun, recorded)


def _cut(tracks: Sequence[Array], count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Stretches at uneven speeds. Beyond its ends a track stands still."""
    lengths = np.array([len(one) for one in tracks])
    chosen = rng.choice(len(tracks), count, p=lengths**0.5 / (lengths**0.5).sum())
    log_speed = rng.uniform(np.log(SLOWEST), np.log(FASTEST), (count, 1)) + 0.15 * _sway((count, TICKS), rng)
    time = FINE * np.exp(log_speed).cumsum(axis=1)
    last = lengths[chosen, None] - 1
    spare = last - time[:, -1:]
    time += rng.uniform(np.minimum(spare, 0) - FINE * LEAD, np.maximum(spare, 0) + FINE * LEAD)
    index = (lengths.cumsum() - lengths)[chosen, None] + time.clip(0, last - 1e-3)
    joined, before, share = np.concatenate(tracks), index.astype(int), (index % 1).astype(np.float32)
    return joined[before] + share[..., None, None] * (joined[before + 1] - joined[before]), time > 2 * FINE


def _senseless(bodies: Array, rng: np.random.Generator) -> Array:
    """Motions that are no action: a frozen posture, or each point moving as another one does."""
    count, _, points, dims = bodies.shape
    mean = bodies.mean(axis=1, keepdims=True)
    donors = rng.integers(points, size=(count, 1, points, 1))
    jumble = np.take_along_axis(bodies - mean, donors, axis=2) @ rng.normal(0, 0.8, (count, 1, dims, dims))
    displaced = mean + 0.3 * mean.std() * rng.normal(size=mean.shape) * _uniform(0, 1, count, rng)
    still = _uniform(0, 1, count, rng) < STILL / (STILL + JUMBLED)
    return np.where(still, bodies[:, :1], displaced + jumble)


def _restyled(bodies: Array, points: tuple[str, ...], mirror: bool, rng: np.random.Generator) -> Array:
    """Other people: larger or smaller movements, the other side, other proportions."""
    count, _, _, dims = bodies.shape
    first, mean = bodies[:, :1], bodies.mean(axis=1, keepdims=True)
    rest = first + _uniform(0, 1, count, rng) * (mean - first)
    bodies = rest + (bodies - rest) * _uniform(0.65, 1.25, count, rng)
    if mirror and points == JOINTS and dims == 3:
        # The legs say most about an action, and people differ most in what they do above them.
        borrowed = _uniform(0.3, 1, count, rng) * (_uniform(0, 1, count, rng) < BORROWED)
        bodies[:, :, UPPER_BODY] += borrowed * (rng.permutation(bodies) - bodies)[:, :, UPPER_BODY]
        seed = rng.integers(2**32)  # the same draws at every tick keep each stretch one person
        for tick in range(TICKS):
            bodies[:, tick] = varied(bodies[:, tick], np.random.default_rng(seed), BORROWED_LIMBS)
    elif mirror and any(sides(points)) and dims == 3:
        bodies[::2] = mirrored(bodies[::2], points)
    size = rng.normal(0, 0.06, (count, 1, 1, 1)) + rng.normal(0, 0.04, (count, 1, 1, dims))
    return bodies * np.exp(size, dtype=np.float32)


def _seen(bodies: Array, rng: np.random.Generator) -> Array:
    """As an observer hands them on: a little turned, shifted and noisy, with some points merely guessed."""
    count, ticks, points, dims = bodies.shape
    unit = bodies.std() / 30  # about a centimetre on a person
    angles = rng.normal(size=(count, 1, 3)) + 0.5 * _sway((count, ticks, 3), rng)
    turn = euler_matrix(angles * np.radians(TURN_DEGREES) * [dims == 3, dims == 3, 1])[..., :dims, :dims]
    guessed = rng.random((count, 1, points, 1)) < 0.2 * (_uniform(0, 1, count, rng) < 0.3)
    lost = (guessed * rng.random(guessed.shape)).astype(np.float32)
    bodies = bodies + lost * (bodies.mean(axis=1, keepdims=True) - bodies)
    shake = 0.7 * _sway(bodies.shape, rng) + 0.4 * rng.standard_normal(bodies.shape, np.float32)
    shake *= _uniform(0, 1, count, rng) + 2 * lost
    shake += 1.5 * rng.normal(size=(count, 1, points, dims))
    # The origin is guessed too.
    shake += _sway((count, ticks, 1, dims), rng) * lost.max(axis=2, keepdims=True)
    return bodies @ turn.astype(np.float32) + unit * shake


def _uniform(low: float, high: float, count: int, rng: np.random.Generator) -> Array:
    """A number for each stretch."""
    return rng.uniform(low, high, (count, 1, 1, 1)).astype(np.float32)


def _sway(shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    """Sine waves of up to 2 Hz along the second axis."""
    phase, hertz = rng.random((2, shape[0], 1, *shape[2:]), np.float32)
    time = TICK * np.arange(shape[1], dtype=np.float32).reshape(-1, *[1] * (len(shape) - 2))
    return np.sin(2 * np.pi * (phase + 2 * hertz * time))
