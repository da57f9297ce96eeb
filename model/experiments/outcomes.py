"""A whole trial in a few numbers, for the curves and the sweeps."""

from collections.abc import Mapping

import numpy as np

from model.arrays import Array
from model.experiments.record import measures
from model.metrics import lock_step
from model.snapshot import Snapshot

RIGHT, CONFIDENCE, LOCK, LOCKED = "Joints right (%)", "Confidence", "Lock time (s)", "Trials locked (%)"
FBE, OD, TD = "Feature binding error", "Orientation difference (°)", "Translation difference (cm)"
LOCK_DEGREES = 20  # well beyond the few degrees by which a new person's own posture is turned
BATCH = {"neural": 16, "search": 20, "gradient": 128}  # trials in one job, by observer: a few seconds' worth


def full_measures(snapshot: Snapshot) -> dict[str, Array]:
    """Adds the frame's length, and the share of the visible joints that are right: dark ones earn nothing."""
    visible = snapshot.truth.assignment >= 0
    right = visible & snapshot.score.correct
    count = np.where(visible.any(axis=-1), visible.sum(axis=-1), np.nan)  # (trials,)
    share = right.sum(axis=-1) / count
    return measures(snapshot) | {"visible_right": share, "seconds": snapshot.dots.seconds}


def locked(runs: Mapping[str, Array]) -> Array:
    """(trials, steps): whether all joints are right, and the rotation too where it can be known."""
    return (runs["right"] == 1) & ~(runs["od"] >= LOCK_DEGREES)


def outcomes(runs: Mapping[str, Array]) -> dict[str, Array]:
    """`full_measures` as (trials, steps) to (trials,): the lock, and means over the last quarter."""

    def late(name: str) -> Array:
        values = runs[name]
        quarter = values[:, -values.shape[1] // 4 :]
        return np.ma.masked_invalid(quarter).mean(axis=1).filled(np.nan)

    lock = lock_step(locked(runs).T)  # (trials,) inf where it never locks
    until_lock = np.arange(runs["seconds"].shape[1]) <= lock[:, None]  # (trials, steps)
    waited = (runs["seconds"] * until_lock).sum(axis=1)
    return {
        RIGHT: 100 * late("visible_right"),
        FBE: late("fbe"),
        OD: late("od"),
        TD: late("td"),
        CONFIDENCE: late("confidence"),
        LOCK: np.where(np.isfinite(lock), waited, np.nan),
        LOCKED: np.where(np.isnan(runs["right"][:, -1]), np.nan, 100 * np.isfinite(lock)),
    }
