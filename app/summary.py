"""What the views say about a percept."""

import numpy as np

from app.run_info import RunInfo
from model.arrays import Array
from model.metrics import Scores
from model.observers.interface import BODY_SEEN, Body, Direction, Percept
from model.snapshot import Snapshot


def wrong_joints(snapshot: Snapshot, kind: str, place: int, info: RunInfo) -> Array:
    """(joints,) all false where nobody knows, and where points have no identity."""
    return ~snapshot.scores[kind].of_body(place).correct & snapshot.truth.known & (not info.pooled_cells)


def is_seen(body: Body) -> bool:
    return bool(body.confidence >= BODY_SEEN)


def attended(percept: Percept, chosen: int) -> int:
    """The place of the chosen body or, while that one is not seen, of the first that is."""
    shown = shown_bodies(percept, chosen)
    return chosen if chosen in shown else shown[0]


def shown_bodies(percept: Percept, chosen: int) -> list[int]:
    """The places of those that are seen; if none is, of the chosen one."""
    seen = [place for place, body in enumerate(percept.bodies) if is_seen(body)]
    return seen or [percept.place(chosen)]


def action_name(action: Array, info: RunInfo) -> str:
    return (*info.actions, "")[action].replace("_", " ")


def direction_text(direction: Direction | None) -> str:
    """Such as "facing left and away, going backward". Empty where no body is seen."""
    if not (direction and direction.facing_words):
        return ""
    facing = " and ".join(direction.facing_words).replace("toward", "toward you")
    return f"facing {facing}" + (f", going {direction.moving_word}" if direction.moving else "")


def summary(snapshot: Snapshot, kind: str, info: RunInfo, chosen: int = 0) -> list[str]:
    """A few words on each thing that one observer makes of the dots, or of the chosen body."""
    percept = snapshot.percepts[kind]
    place = attended(percept, chosen)
    parts = _of_body(snapshot, percept.bodies[place], snapshot.scores[kind].of_body(place), info)
    if len(percept.bodies) > 1 and (count := sum(map(is_seen, percept.bodies))):
        parts[0] = f"{count} {'bodies' if count > 1 else 'body'} · body {place + 1}: {parts[0]}"
    return parts


def _of_body(snapshot: Snapshot, body: Body, scores: Scores, info: RunInfo) -> list[str]:
    if not snapshot.dots.visible.any():
        imagined = action_name(body.reading.imagined, info)
        return [f"imagining {imagined}" if imagined else "no dots"]
    if not is_seen(body) and np.isnan(body.posture).all():
        return ["no body seen"]
    bound = body.assignment >= 0
    if info.pooled_cells:
        parts = []
    elif not bound.any() and is_seen(body):
        parts = ["seen by its form"]
    elif snapshot.truth.known:
        parts = [f"{(scores.correct & bound).sum()} of {scores.shown} joints"]
    else:
        parts = [f"{bound.sum()} joints bound", f"{body.confidence:.0%} sure"]
    if np.isfinite(scores.od):
        parts.append(f"{scores.od:.0f}° off")
    if not is_seen(body):
        return [*parts, "unsure"]
    action = action_name(body.reading.action, info)
    return list(filter(None, [*parts, action, direction_text(body.direction)]))
