"""An observer's bodies, drawn on its dots."""

import numpy as np

from app.controls.widgets import spoken
from app.run_info import RunInfo
from app.summary import is_seen, shown_bodies, wrong_joints
from app.views.stage.panel import Panel
from model.arrays import Array
from model.observers.interface import Body
from model.snapshot import Snapshot

ORIGIN = np.zeros((1, 2))
FILLED_IN = 0.3  # the strength with which a joint without a dot is drawn, where the body is expected
FAINT = 0.1


def draw_seen_bodies(panel: Panel, snapshot: Snapshot, kind: str, chosen: int) -> None:
    """Where the dots are. Each of several has an outline, and the `chosen` place a stronger one."""
    percept = snapshot.percepts[kind]
    for place in shown_bodies(percept, chosen):
        body = percept.bodies[place]
        expected = body.perspective.to_seen(body.posture)
        if len(percept.bodies) > 1 and is_seen(body):
            panel.outline(expected, place, place == chosen)
        pivot = body.perspective.to_seen(ORIGIN)[0] if panel.info.hangs else None
        draw_bones(panel, snapshot, kind, place, snapshot.dots.position, expected, pivot)


def filled_in(body: Body) -> Array:
    """(joints,) those without a dot, through which a body that is seen keeps its bones."""
    return (body.assignment < 0) & is_seen(body)


def shows_wrong_dots(snapshot: Snapshot, kind: str, place: int, info: RunInfo) -> bool:
    """Whether one is bound strongly enough to be noticed."""
    body = snapshot.percepts[kind].bodies[place]
    return bool((_misbound(snapshot, kind, place, info) & (_strength(body) > FAINT)).any())


def draw_bones(
    panel: Panel, snapshot: Snapshot, kind: str, place: int, dots: Array, expected: Array, pivot: Array | None
) -> None:
    """As strong as the binding."""
    body, info = snapshot.percepts[kind].bodies[place], panel.info
    slots = body.assignment
    bound, hollow = slots >= 0, filled_in(body)
    strength, wrong = _strength(body), _misbound(snapshot, kind, place, info)
    joints = np.where(bound[:, None], dots[slots], np.where(hollow[:, None], expected, np.nan))
    if pivot is not None and bound[0]:
        panel.rod(pivot, joints[0], strength[0])
    panel.figure(joints, np.where(hollow, FILLED_IN, strength), wrong, hollow)
    if not info.bones or info.dims == 2:  # no shape tells these joints apart
        named = np.where(strength[:, None] > 0.5, joints, np.nan)
        panel.name(named, [spoken(point) for point in info.points], panel.theme.muted)


def draw_expected_ink(panel: Panel, body: Body, cells: Array) -> None:
    """For dots without identities: a blot at each cell of the posture code, as strong as it is expected."""
    expected = np.nan_to_num(body.reading.expected["posture"][0])
    panel.dots(cells, panel.theme.accent, 2.4, 0.5 * (expected / max(expected.max(), 1e-6)) ** 2)


def _misbound(snapshot: Snapshot, kind: str, place: int, info: RunInfo) -> Array:
    """(joints,) those that hold a dot which is not their own."""
    return wrong_joints(snapshot, kind, place, info) & (snapshot.percepts[kind].bodies[place].assignment >= 0)


def _strength(body: Body) -> Array:
    """(joints,) with which each holds its dot."""
    slots = body.assignment
    return body.binding[np.arange(len(slots)), slots] * (slots >= 0)
