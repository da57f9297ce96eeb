"""What the views say about a percept."""

import numpy as np

from app.moment import Cast
from model.arrays import Array
from model.observers.interface import BODY_SEEN, Percept
from model.run import Snapshot


def wrong_joints(snapshot: Snapshot, kind: str, cast: Cast) -> Array:
    """(joints,) all false where nobody knows, and where points have no identity."""
    return ~snapshot.scores[kind].correct & snapshot.truth.known & (not cast.pooled_cells)


def sees_body(percept: Percept) -> bool:
    return bool(percept.confidence >= BODY_SEEN)


def action_name(percept: Percept, cast: Cast) -> str:
    index = int(percept.reading.action)
    return cast.actions[index].replace("_", " ") if index >= 0 else ""


def summary(snapshot: Snapshot, kind: str, cast: Cast) -> list[str]:
    """A few words on each thing that one observer makes of the dots."""
    percept, off = snapshot.percepts[kind], float(snapshot.scores[kind].od)
    action = action_name(percept, cast)
    if not snapshot.dots.visible.any():
        return [f"imagining {action}".strip() if percept.reading.imagining else "no dots"]
    if not sees_body(percept) and percept.rivals is not None:
        return ["no body seen"]
    if cast.pooled_cells:
        parts = []
    elif snapshot.truth.known:
        right = snapshot.scores[kind].correct & (percept.assignment >= 0)
        parts = [f"{right.sum()} of {(snapshot.truth.assignment >= 0).sum()} joints"]
    else:
        parts = [f"{(percept.assignment >= 0).sum()} joints bound", f"{percept.confidence:.0%} sure"]
    if np.isfinite(off):
        parts.append(f"{off:.0f}° off")
    if not sees_body(percept):
        return [*parts, "unsure"]
    return [*parts, action] if action else parts
