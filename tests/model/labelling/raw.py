"""A labelled recording as a raw capture would arrive, and the score of the names that it then gets."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation


def raw_capture(motion, seed, ghosts=5, gaps=(0.0, 0.25)):
    """Turned at random, unnamed, and cut into fragments of 0.2 to 3 s, with `gaps` seconds between them."""
    rng = np.random.default_rng(seed)
    paths = [*motion.positions.swapaxes(0, 1), *(_ghost(motion, kind % 3, rng) for kind in range(ghosts))]
    fragments, truth = [], []
    for name, path in zip([*motion.points, *[""] * ghosts], paths, strict=True):
        start = 0
        while start < len(motion):
            stop = start + round(rng.uniform(0.2, 3) * motion.rate)
            if np.isfinite(path[start:stop]).any():
                fragments.append(np.full_like(path, np.nan))
                fragments[-1][start:stop] = path[start:stop]
                truth.append(name)
            start = stop + round(rng.uniform(*gaps) * motion.rate)
    order = rng.permutation(len(fragments))
    positions = np.stack(fragments, axis=1)[:, order] @ Rotation.random(rng=rng).as_matrix()
    points = tuple(f"*{number}" for number in range(len(order)))
    raw = replace(motion, points=points, positions=positions + rng.uniform(-200, 200, 3), joints={}, bones=())
    return raw, np.array(truth)[order]


def _ghost(motion, kind, rng):
    """A reflection in the room, a dot that wanders about the body, or a spot 4 to 12 cm from a marker."""
    middle = np.nanmean(motion.positions, axis=1)
    if kind == 0:
        return rng.choice(middle) + rng.normal(0, 40, 3) + rng.normal(0, 0.05, middle.shape)
    if kind == 1:
        sway = np.sin(2 * np.pi * (rng.uniform(0.1, 0.6, 3) * motion.time[:, None] + rng.random(3)))
        return middle + rng.normal(0, 15, 3) + 25 * sway
    offset = Rotation.random(rng=rng).apply([rng.uniform(4, 12), 0, 0])
    return motion.positions[:, rng.integers(len(motion.points))] + offset


def score(raw, truth, named):
    """The share of the given names that are right, and the share of the true samples that got their name."""
    right = 0
    for column in np.flatnonzero(np.isin(truth, named.points)):
        mine = named.positions[:, named.points.index(truth[column])]
        right += (np.abs(raw.positions[:, column] - mine).max(axis=1) < 1e-3).sum()
    given = np.isfinite(named.positions[..., 0]).sum()
    return right / max(given, 1), right / np.isfinite(raw.positions[:, truth != "", 0]).sum()
