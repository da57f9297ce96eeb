"""What the behaviour module learns from: short sequences cut from the clips, at many speeds.

Bodies are (sequences, ticks, points, dims). All amounts here are ours.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d

from model.arrays import Array
from model.gestalt.behaviour.augmentation import as_observed, no_action, restyled, sway
from model.gestalt.behaviour.network import TICK
from model.motion.motion import Motion
from model.motion.resampling import resampled

SAMPLES_PER_TICK = 4  # of a trajectory
SAMPLE_RATE = SAMPLES_PER_TICK / TICK
TICKS = 19  # of a sequence: a little over a second
STANDING_TICKS = 4  # for which a sequence may stand still before or after its clip
SLOWEST, FASTEST = 0.65, 1.45
MADE_UP = 0.35  # the share of the other motions that are frozen or jumbled


@dataclass(frozen=True)
class Sequences:
    bodies: Array  # (hypotheses, sequences, ticks, points, dims)
    begun: Array  # (hypotheses, sequences, ticks) whether the clip has begun
    unnamed: Array  # (hypotheses, sequences) whether it is from a clip that names no action


def trajectory(clip: Motion) -> Array:
    """(samples, points, dims) the running mean over a tick, without gaps."""
    time = np.arange(0, max(clip.time[-1], TICK), TICK / SAMPLES_PER_TICK / 2)
    positions = resampled(clip.positions, clip.time, time).astype(np.float32, order="C")
    return uniform_filter1d(positions, 2 * SAMPLES_PER_TICK, axis=0, mode="nearest")[::2]


def make_sequences(
    named: Sequence[Sequence[Array]],
    unnamed: Sequence[Array],
    points: tuple[str, ...],
    mirror: bool,
    count: int,
    rng: np.random.Generator,
) -> Sequences:
    """That many sequences from the trajectories of each action, and of other motions."""
    everything = [one for trajectories in (*named, unnamed) for one in trajectories]
    cuts = [_cut(trajectories, count, rng) for trajectories in (*named, unnamed or everything)]
    bodies = np.stack([bodies for bodies, _ in cuts])  # (hypotheses, sequences, ticks, points, dims)
    begun = np.stack([begun for _, begun in cuts])

    made_up = round(count * MADE_UP) if unnamed else count
    sources, _ = _cut(everything, made_up, rng)
    bodies[-1, :made_up] = no_action(sources, rng)
    from_unnamed = np.zeros(bodies.shape[:2], bool)
    from_unnamed[-1, made_up:] = True

    varied = restyled(np.concatenate(bodies), points, mirror, rng)
    observed = as_observed(varied, rng)
    return Sequences(observed.reshape(bodies.shape), begun, from_unnamed)


def _cut(trajectories: Sequence[Array], count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Bodies at uneven speeds, and whether each one's clip has begun. Beyond its ends it stands still."""
    lengths = np.array([len(one) for one in trajectories])
    odds = lengths**0.5  # long clips count for more, but not in proportion
    chosen = rng.choice(len(trajectories), count, p=odds / odds.sum())  # (sequences,)
    last = lengths[chosen, None] - 1  # (sequences, 1)

    log_speed = rng.uniform(np.log(SLOWEST), np.log(FASTEST), (count, 1))
    log_speed = log_speed + 0.15 * sway((count, TICKS), rng)  # (sequences, ticks)
    time = SAMPLES_PER_TICK * np.exp(log_speed).cumsum(axis=1)  # in samples
    spare = last - time[:, -1:]  # negative where the clip is the shorter
    standing = SAMPLES_PER_TICK * STANDING_TICKS
    time += rng.uniform(np.minimum(spare, 0) - standing, np.maximum(spare, 0) + standing)

    joined = np.concatenate(trajectories)  # (samples, points, dims)
    starts = lengths.cumsum() - lengths
    index = starts[chosen, None] + time.clip(0, last - 1e-3)  # (sequences, ticks)
    before = joined[index.astype(int)]
    after = joined[index.astype(int) + 1]
    share = (index % 1).astype(np.float32)[..., None, None]
    return before + share * (after - before), time > 2 * SAMPLES_PER_TICK
