"""What an observer sees, in words for the back of the room."""

from dataclasses import dataclass, replace

import numpy as np

from app.run_info import RunInfo
from app.summary import action_name, direction_text, is_seen, shown_bodies
from app.views.stage.bones import shows_wrong_dots
from model.observers.interface import Body
from model.snapshot import Snapshot


@dataclass(frozen=True)
class Caption:
    title: str
    direction: str = ""
    sureness: str = ""
    place: int | None = None  # of the body, among several


@dataclass(frozen=True)
class Verdict:
    kind: str  # the observer
    captions: tuple[Caption, ...]  # one for each body, from left to right
    note: str


def verdict(snapshot: Snapshot, kind: str, info: RunInfo) -> Verdict:
    percept = snapshot.percepts[kind]
    places = shown_bodies(percept, 0)
    first = percept.bodies[places[0]]
    if not snapshot.dots.visible.any():
        imagined = action_name(first.reading.imagined, info)
        return Verdict(kind, (Caption(f"Imagining: {imagined}" if imagined else "No dots"),), "")
    if len(percept.bodies) > 1 and is_seen(first):
        places.sort(key=lambda place: _across(percept.bodies[place]))
        captions = tuple(_of_one_among_others(percept.bodies[place], place, info) for place in places)
    else:
        captions = (_of_one(first, info),)
    notes = []
    if snapshot.dots.flat and first.rivals and is_seen(first):
        notes.append("Its mirror image in depth fits flat dots as well, so 50% is the most")
    if any(shows_wrong_dots(snapshot, kind, place, info) for place in places):
        notes.append("Pink: a wrong dot")
    return Verdict(kind, captions, " · ".join(notes))


def _of_one(body: Body, info: RunInfo) -> Caption:
    if info.pooled_cells:
        cosine, sine = body.perspective.rotation[0]
        return Caption(
            f"Turned by {abs(np.degrees(np.arctan2(sine, cosine))):.0f}°", "on the ink that it expects"
        )
    sureness = f"{body.confidence:.0%} sure which dot is which"
    if info.dims == 2:
        return Caption("It tells them apart" if is_seen(body) else "Not sure yet", "", sureness)
    if not is_seen(body):
        return Caption("No body seen", "", sureness)
    return Caption(_action(body, info), direction_text(body.direction), sureness)


def _of_one_among_others(body: Body, place: int, info: RunInfo) -> Caption:
    """Shorter, since they share the width: going forward goes without saying."""
    direction = body.direction and replace(body.direction, moving=np.minimum(body.direction.moving, 0))
    title = f"{place + 1}: {_action(body, info)}"
    return Caption(title, direction_text(direction), f"{body.confidence:.0%} sure", place)


def _across(body: Body) -> float:
    return float(body.perspective.to_seen(body.posture)[:, 0].mean())


def _action(body: Body, info: RunInfo) -> str:
    return action_name(body.reading.action, info).capitalize() or "A body"
