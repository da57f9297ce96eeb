"""What one observer sees and understands. All that is drawn is its state in this very step."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF

from app.controls.widgets import spoken
from app.summary import action_name, attended, direction_text, is_seen
from app.views.stage.bones import ORIGIN, draw_bones, draw_expected_ink, draw_seen_bodies
from app.views.stage.drawing import NOTHING, Drawing, split
from app.views.stage.panel import Panel
from model.arrays import Array
from model.observers.interface import Direction
from model.observers.rivals import both_depths

GROUP_SHARE = 0.62


class PerceptPanels:
    def __init__(self, drawing: Drawing, kind: str, trail: Sequence[Array]) -> None:
        self.drawing, self.kind, self.trail = drawing, kind, trail
        self.dots, self.info = drawing.snapshot.dots, drawing.info
        self.percept = drawing.snapshot.percepts[kind]
        self.place = attended(self.percept, drawing.camera.body - 1)
        self.body = self.percept.bodies[self.place]  # the one that is understood
        self.several = len(self.percept.bodies) > 1

    def draw(self, row: QRectF, seen: bool, understood: bool) -> None:
        ambiguous = bool(self.dots.flat and self.dots.visible.any() and self.body.rivals)
        boxes = split(row, seen + understood * (1 + ambiguous))
        if self.several and len(boxes) == 2 and seen:  # a group needs more room than one body
            boxes[0].setWidth(GROUP_SHARE * row.width())
            boxes[1].setLeft(boxes[0].right())
        if seen:
            self._seen(boxes.pop(0))
        if not understood:
            return
        if ambiguous:
            self._mirror_images(boxes)
        elif self.info.pooled_cells:
            self._understood_ink(boxes[0])
        else:
            self._understood(boxes[0])

    def _seen(self, box: QRectF) -> None:
        dots, info, bones = self.dots, self.info, self.drawing.camera.bones
        ink = bool(info.pooled_cells)
        followed = np.concatenate([dots.position, info.pooled_cells]) if ink else dots.position
        panel = self.drawing.room(box, followed, bool(dots.flat))
        panel.fit_strokes(self.drawing.snapshot.truth)
        panel.caption("Seen", self._display())
        if picture := self.drawing.picture:
            panel.backdrop(picture, self.drawing.snapshot.truth.picture)
        panel.compass(2 if dots.flat else info.dims)
        if not dots.visible.any():
            panel.announce("No dots")
        if info.dims == 2 and not ink:
            panel.trails(self.trail)
        if not bones or ink:
            panel.dots(dots.position, self.drawing.theme.text)
        else:
            panel.loose_dots(dots.position)
            draw_seen_bodies(panel, self.drawing.snapshot, self.kind, self.place)
        self._ring_pointed(panel, dots.position)

    def _display(self) -> str:
        if self.info.pooled_cells:
            return "the ink, as dots"
        if self.drawing.picture:
            return "the video and its dots"
        if self.dots.flat:
            return "flat dots, with no depth"
        if self.info.dims == 2:
            return "the dots, as they are bound"
        if self.info.travels:
            return "as recorded in the room"
        alone = self.drawing.snapshot.truth.known and self.info.people == 1
        return "put on the spot by its named hips" if alone else "kept on the spot"

    def _understood(self, box: QRectF) -> None:
        body, drawing = self.body, self.drawing
        imagining, expects = bool(body.reading.imagining), np.isfinite(body.posture).any()
        panel = drawing.panel(box, f"understood {self.kind}", body.posture if expects else NOTHING)
        note = (
            "turned back, on the expected body" if is_seen(body) or not expects else "not yet sure of a body"
        )
        if imagining:
            note = f"imagined: {action_name(body.reading.imagined, self.info)}"
        alone = len(drawing.snapshot.percepts) == 1
        title = "Understood" if alone else f"{self.kind.capitalize()} observer"
        panel.caption(f"{title}: body {self.place + 1}" if self.several else title, note)
        if not expects:
            panel.announce("No body seen")
            return

        colour = drawing.theme.body(self.place) if self.several else None
        panel.ghost(body.posture, max(imagining, 0.5 + 0.5 * float(body.confidence)), colour)
        if not self.dots.visible.any():
            panel.figure(body.posture)
        turned_back = body.perspective.to_canonical(self.dots.position)
        panel.loose_dots(np.delete(turned_back, self._held_by_others(), axis=0))
        pivot = ORIGIN[0] if self.info.hangs else None
        draw_bones(panel, drawing.snapshot, self.kind, self.place, turned_back, body.posture, pivot)
        self._ring_pointed(panel, turned_back)
        if drawing.pointed and (joint := drawing.pointed[0]) < len(self.info.points):
            panel.ring(body.posture[[joint]], drawing.theme.accent)
            panel.name(body.posture[[joint]], [spoken(self.info.points[joint])], drawing.theme.text)

    def _held_by_others(self) -> list[int]:
        """The slots of the other bodies that are seen."""
        others = [body for body in self.percept.bodies if body is not self.body and is_seen(body)]
        return [slot for body in others for slot in body.assignment.tolist() if slot >= 0]

    def _understood_ink(self, box: QRectF) -> None:
        """Dots without identities, such as a digit's. There is nothing to bind, only a whole to turn."""
        cells, theme = np.array(self.info.pooled_cells), self.drawing.theme
        panel = self.drawing.panel(box, "understood", cells)
        panel.caption("Understood", "turned back, on the expected ink")
        draw_expected_ink(panel, self.body, cells)
        panel.dots(self.body.perspective.to_canonical(self.dots.position), theme.text)

    def _mirror_images(self, boxes: list[QRectF]) -> None:
        """The two bodies that cast the same flat dots, in the room. The one that faces us is first."""
        seen = is_seen(self.body)
        bodies, rotations = both_depths(self.body, self.info.points)
        for place, (box, body, rotation) in enumerate(zip(boxes, bodies, rotations, strict=True), 1):
            panel = self.drawing.panel(box, f"reading {place} {self.kind}", body if seen else NOTHING)
            facing = Direction(rotation[2], moving=np.array(0))
            panel.caption(f"Reading {place}", direction_text(facing) if seen else "")
            if seen:
                panel.figure(body)
            else:
                panel.announce("No body seen")

    def _ring_pointed(self, panel: Panel, dots: Array) -> None:
        if pointed := self.drawing.pointed:
            panel.ring(dots[self.drawing.snapshot.truth.source == pointed[1]], self.drawing.theme.text)
