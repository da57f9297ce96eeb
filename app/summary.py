"""What the views say about a percept."""

import numpy as np

from app.run_info import RunInfo
from model.arrays import Array
from model.observers.interface import BODY_SEEN, Body, Direction
from model.snapshot import Snapshot


def wrong_joints(snapshot: Snapshot, kind: str, info: RunInfo) -> Array:
    """(joints,) all false where nobody knows, and where points have no identity."""
    return ~snapshot.scores[kind].correct & snapshot.truth.known & (not info.pooled_cells)


def is_seen(body: Body) -> bool:
    return bool(body.confidence >= BODY_SEEN)


def action_name(action: Array, info: RunInfo) -> str:
    return (*info.actions, "")[action].replace("_", " ")


def direction_text(direction: Direction | None) -> str:
    """Such as "facing left and away, going backward". Empty where no body is seen."""
    if not (direction and direction.facing_words):
        return ""
    facing = " and ".join(direction.facing_words).replace("toward", "toward you")
    return f"facing {facing}" + (f", going {direction.moving_word}" if direction.moving else "")


def summary(snapshot: Snapshot, kind: str, info: RunInfo) -> list[str]:
    """A few words on each thing that one observer makes of the dots."""
    body = snapshot.percepts[kind].bodies[0]
    scores = snapshot.scores[kind]
    if not snapshot.dots.visible.any():
        imagined = action_name(body.reading.imagined, info)
        return [f"imagining {imagined}" if imagined else "no dots"]
    if not is_seen(body) and np.isnan(body.posture).all():
        return ["no body seen"]
    bound = body.assignment >= 0
    if info.pooled_cells:
        parts = []
    elif snapshot.truth.known:
        parts = [f"{(scores.correct & bound).sum()} of {(snapshot.truth.assignment >= 0).sum()} joints"]
    else:
        parts = [f"{bound.sum()} joints bound", f"{body.confidence:.0%} sure"]
    if np.isfinite(scores.od):
        parts.append(f"{scores.od:.0f}° off")
    if not is_seen(body):
        return [*parts, "unsure"]
    action = action_name(body.reading.action, info)
    return list(filter(None, [*parts, action, direction_text(body.direction)]))
