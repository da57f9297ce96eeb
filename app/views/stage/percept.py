"""What one observer sees and understands."""

import numpy as np
from PySide6.QtCore import QRectF

from app.controls.widgets import spoken
from app.verdict import action_name, sees_body, wrong_joints
from app.views.stage.bonds import Bonds
from app.views.stage.panel import Panel
from app.views.stage.shot import NOTHING, Shot, split
from model.arrays import Array
from model.observers.interface import Rivals

ORIGIN = np.zeros((1, 2))


class PerceptPanels:
    def __init__(self, shot: Shot, kind: str, bonds: Bonds) -> None:
        self.shot, self.kind, self.bonds = shot, kind, bonds
        self.dots, self.percept, self.cast = shot.snapshot.dots, shot.snapshot.percepts[kind], shot.cast

    def draw(self, row: QRectF, seen: bool, understood: bool) -> None:
        readings = self.percept.rivals if self.dots.flat and self.dots.visible.any() else None
        boxes = split(row, seen + understood * (1 if readings is None else 2))
        if seen:
            self._seen(boxes.pop(0))
        if not understood:
            return
        if readings is not None:
            self._mirror_readings(boxes, readings)
        elif self.cast.pooled_cells:
            self._understood_ink(boxes[0])
        else:
            self._understood(boxes[0])

    def _seen(self, box: QRectF) -> None:
        dots, ink = self.dots, bool(self.cast.pooled_cells)
        followed = np.concatenate([dots.position, self.cast.pooled_cells]) if ink else dots.position
        panel = self.shot.panel(box, f"seen {self.kind}", followed, bool(dots.flat))
        note = "the ink, as dots" if ink else "the dots, as they are bound"
        panel.caption("Seen", "flat dots, with no depth" if dots.flat else note)
        panel.compass(2 if dots.flat else self.cast.dims)
        if not dots.visible.any():
            panel.announce("No dots")
        if self.cast.dims == 2 and not ink:
            panel.trails(np.array(self.bonds.trail))
        if self.cast.hangs and self.shot.camera.bones:
            self._rod(panel, self.percept.perspective.to_seen(ORIGIN)[0], dots.position)
        self._dots(panel, dots.position, bones=self.shot.camera.bones and not ink)

    def _understood(self, box: QRectF) -> None:
        percept, present = self.percept, self.dots.visible.any()
        imagining, sure = bool(percept.reading.imagining), sees_body(percept)
        groping = percept.rivals is None and present  # the gradient observer's failures are worth seeing
        panel = self.shot.panel(
            box, f"understood {self.kind}", percept.body if imagining or sure or groping else NOTHING
        )
        note = (
            "turned back, on the expected body"
            if sure or not groping
            else "unsure that these dots are a body"
        )
        if imagining:
            note = f"imagined: {action_name(percept, self.cast) or 'no known action'}"
        alone = len(self.shot.snapshot.percepts) == 1
        panel.caption("Understood" if alone else f"{self.kind.capitalize()} observer", note)

        if not (imagining or sure or groping or self.bonds.body_shows):
            panel.announce("No body seen")
            return
        panel.ghost(percept.body, max(imagining, self.bonds.presence, 0.5 * groping))
        if imagining and not present:
            panel.figure(percept.body)
        turned_back = percept.perspective.to_canonical(self.dots.position)
        if self.cast.hangs:
            self._rod(panel, ORIGIN[0], turned_back)
        self._dots(panel, turned_back, bones=True)
        if self.shot.pointed and (joint := self.shot.pointed[0]) < len(self.cast.points):
            panel.ring(percept.body[[joint]], self.shot.theme.accent)
            panel.name(percept.body[[joint]], [spoken(self.cast.points[joint])], self.shot.theme.text)

    def _understood_ink(self, box: QRectF) -> None:
        """Dots without identities, such as a digit's. There is nothing to bind, only a whole to turn."""
        cells = np.array(self.cast.pooled_cells)
        panel = self.shot.panel(box, "understood", cells)
        panel.caption("Understood", "turned back, on the expected ink")
        expected = np.nan_to_num(self.percept.reading.expected["posture"][0])
        panel.dots(cells, self.shot.theme.accent, 2.4, 0.5 * (expected / max(expected.max(), 1e-6)) ** 2)
        self._dots(panel, self.percept.perspective.to_canonical(self.dots.position), bones=False)

    def _mirror_readings(self, boxes: list[QRectF], rivals: Rivals) -> None:
        """The two bodies that cast the same flat dots, in the room. The one that faces us is first."""
        facing = rivals.perspective.rotation[:2, 2, 2]
        bodies = rivals.perspective[:2].to_seen(rivals.body[:2])
        for place, (box, rival) in enumerate(zip(boxes, np.argsort(-facing), strict=False), 1):
            shows = self.bonds.body_shows and np.isfinite(bodies[rival]).any()
            panel = self.shot.panel(box, f"reading {place}", bodies[rival] if shows else NOTHING)
            way = "toward you" if facing[rival] > 0 else "away"
            panel.caption(f"Reading {place}", f"facing {way} · {rivals.weight[rival]:.0%}" if shows else "")
            if shows:
                panel.figure(bodies[rival], self.bonds.presence)
            else:
                panel.announce("No body seen")

    def _rod(self, panel: Panel, pivot: Array, dots: Array) -> None:
        if (slot := self.percept.assignment[0]) >= 0:
            panel.rod(pivot, dots[slot], self.bonds.strength[0])

    def _dots(self, panel: Panel, dots: Array, bones: bool) -> None:
        shot, slots, strength = self.shot, self.percept.assignment, self.bonds.strength
        if bones:
            joints = np.where(slots[:, None] >= 0, dots[slots], np.nan)
            panel.dots(dots, shot.theme.muted, 0.85)
            panel.figure(joints, strength, wrong_joints(shot.snapshot, self.kind, self.cast))
            if not self.cast.bones or self.cast.dims == 2:  # no shape tells these joints apart
                named = np.where(strength[:, None] > 0.5, joints, np.nan)
                panel.name(named, [spoken(point) for point in self.cast.points], shot.theme.muted)
        else:
            panel.dots(dots, shot.theme.text)
        if shot.pointed:
            panel.ring(dots[shot.snapshot.truth.source == shot.pointed[1]], shot.theme.text)
