"""Composes the scene of a snapshot: Seen, Understood and the rivals. It holds all that eases over time."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt

from app.controls.widgets import spoken
from app.moment import Cast
from app.theme import Theme, rgb
from app.verdict import action_name, sees_body, wrong_joints
from app.views.stage.lens import Framing, Lens, camera_axes, eased
from app.views.stage.panel import Panel, tinted
from app.views.stage.scene import Label, Scene
from model.arrays import Array
from model.observers.interface import Percept, Rivals
from model.run import Snapshot
from model.settings.camera import CameraSettings

VIEWS = ("seen", "understood", "rivals")
GROW_SECONDS, FADE_SECONDS = 0.45, 0.12
RIVALS_SHOWN, RIVALS_HEIGHT = 6, 118
CAPTION_HEIGHT, FOOT_HEIGHT = 48, 30


class Bonds:
    """One observer's binding as it is drawn. A bond grows over a moment, however suddenly it was made."""

    def __init__(self, joints: int) -> None:
        self.strength, self.presence = np.zeros(joints), 0.0
        self._source = np.full(joints, -1)

    def follow(self, snapshot: Snapshot, percept: Percept, seconds: float) -> None:
        slot, body = percept.assignment, sees_body(percept)
        source = np.where(slot >= 0, snapshot.truth.source[slot], self._source)
        self.strength = np.where(source == self._source, self.strength, np.minimum(self.strength, 0.25))
        self._source = source
        # The gradient observer has no rival to turn to, and its half-made bonds are what there is to see.
        target = percept.binding[np.arange(len(slot)), slot] * (slot >= 0) * (body or percept.rivals is None)
        rates = np.where(target > self.strength, eased(seconds, GROW_SECONDS), eased(seconds, FADE_SECONDS))
        self.strength = np.clip(self.strength + rates * (np.nan_to_num(target) - self.strength), 0, 1)
        self.presence += eased(seconds, GROW_SECONDS if body else FADE_SECONDS) * (body - self.presence)


class Director:
    def __init__(self, theme: Theme, views: Sequence[str] = VIEWS) -> None:
        self.theme, self.views = theme, tuple(views)
        self.pointed: tuple[int, int] | None = None  # a joint, and a dot as an index into the cast's labels
        self.restart()

    def restart(self) -> None:
        self._framings: dict[str, Framing] = defaultdict(Framing)
        self._bonds: dict[str, Bonds] = {}

    def compose(
        self,
        snapshot: Snapshot,
        cast: Cast,
        camera: CameraSettings,
        box: QRectF,
        seconds: float,
        scale: float = 1.0,
    ) -> Scene:
        """`seconds` have passed for the viewer since the last scene; `scale` enlarges text and lines."""
        self._snapshot, self._cast, self._camera, self._seconds, self._scale = (
            snapshot,
            cast,
            camera,
            seconds,
            scale,
        )
        self._scene = Scene(self.theme.background)
        rivals = snapshot.percept.rivals if snapshot.dots.visible.any() else None
        if "rivals" in self.views and rivals is not None and len(snapshot.percepts) == 1:
            strip = box.adjusted(0, box.height() - RIVALS_HEIGHT * scale, 0, 0)
            box = box.adjusted(0, 0, 0, -strip.height())
        else:
            strip = None
        for row, (kind, percept) in zip(
            _split(box, 1, len(snapshot.percepts)), snapshot.percepts.items(), strict=True
        ):
            self._observer(row, kind, percept)
        if strip is not None and rivals is not None:
            self._rivals(strip, rivals)
        return self._scene

    def _observer(self, row: QRectF, kind: str, percept: Percept) -> None:
        bonds = self._bonds.setdefault(kind, Bonds(len(self._cast.points)))
        bonds.follow(self._snapshot, percept, self._seconds)
        wrong = wrong_joints(self._snapshot, kind, self._cast)
        rivals = percept.rivals if self._snapshot.dots.flat and self._snapshot.dots.visible.any() else None
        seen, understood = "seen" in self.views, ("understood" in self.views) * (1 if rivals is None else 2)
        boxes = _split(row, seen + understood, 1)
        if self._cast.pooled_cells:
            self._shape(boxes, percept)
            return
        if seen:
            self._seen(boxes.pop(0), kind, percept, bonds, wrong)
        if rivals is not None and understood:
            self._mirror_readings(boxes, rivals, bonds)
        elif understood:
            self._understood(boxes[0], kind, percept, bonds, wrong)

    def _seen(self, box: QRectF, kind: str, percept: Percept, bonds: Bonds, wrong: Array) -> None:
        dots = self._snapshot.dots
        flat = bool(dots.flat) or self._cast.dims == 2
        panel = self._panel(box, f"seen {kind}", dots.position, flat)
        panel.caption("Seen", "flat dots, with no depth" if dots.flat else "the dots, as they are bound")
        panel.compass(2 if flat else 3)
        if not dots.visible.any():
            panel.announce("No dots")
        self._bound_dots(panel, dots.position, percept, bonds, wrong, self._camera.bones)

    def _understood(self, box: QRectF, kind: str, percept: Percept, bonds: Bonds, wrong: Array) -> None:
        dots = percept.perspective.to_canonical(self._snapshot.dots.position)
        imagining = bool(percept.reading.imagining)
        guessing = percept.rivals is None and self._snapshot.dots.visible.any()
        shown = percept.body if imagining or sees_body(percept) or guessing else np.empty((0, 3))
        panel = self._panel(box, f"understood {kind}", shown, self._cast.dims == 2)
        title = "Understood" if len(self._snapshot.percepts) == 1 else f"{kind.capitalize()} observer"
        if imagining:
            panel.caption(title, f"imagined: {action_name(percept, self._cast) or 'no known action'}")
        else:
            panel.caption(title, "turned back, on the expected body")
        if imagining and not self._snapshot.dots.visible.any():
            panel.ghost(percept.body, 1)
            panel.figure(percept.body)
        elif imagining or guessing or bonds.presence > 0.03 or sees_body(percept):
            panel.ghost(percept.body, 1 if imagining else max(bonds.presence, 0.5 * guessing))
            self._bound_dots(panel, dots, percept, bonds, wrong, bones=True)
            if self.pointed:
                joint = self.pointed[0]
                panel.name(percept.body[[joint]], [spoken(self._cast.points[joint])], self.theme.accent, True)
        else:
            panel.announce("No body seen")

    def _shape(self, boxes: list[QRectF], percept: Percept) -> None:
        """Dots without identities, such as a digit's ink. There is nothing to bind, only a whole to turn."""
        cells, dots = np.array(self._cast.pooled_cells), self._snapshot.dots.position
        for box, view in zip(boxes, [view for view in VIEWS[:2] if view in self.views], strict=True):
            shown = dots if view == "seen" else percept.perspective.to_canonical(dots)
            panel = self._panel(box, view, np.concatenate([shown, 0.8 * cells]), self._cast.dims == 2)
            if view == "seen":
                panel.caption("Seen", "the ink, as dots")
                panel.compass(self._cast.dims)
            else:
                panel.caption("Understood", "turned back, on the expected ink")
                expected = np.nan_to_num(percept.reading.expected["posture"][0])
                panel.dots(cells, self.theme.accent, 2.6, 0.5 * (expected / max(expected.max(), 1e-6)) ** 2)
            panel.dots(shown, self.theme.text)

    def _mirror_readings(self, boxes: list[QRectF], rivals: Rivals, bonds: Bonds) -> None:
        """The two bodies that cast the same flat dots, in the room. The one that faces us is first."""
        facing = rivals.perspective.rotation[:2, 2, 2]
        bodies = rivals.perspective[:2].to_seen(rivals.body[:2])
        for place, (box, rival) in enumerate(zip(boxes, np.argsort(-facing), strict=False)):
            seen = bonds.presence > 0.03 and np.isfinite(bodies[rival]).any()
            panel = self._panel(box, f"reading {place}", bodies[rival] if seen else np.empty((0, 3)), False)
            way = "toward you" if facing[rival] > 0 else "away"
            panel.caption(
                f"Reading {place + 1}", f"facing {way} · {rivals.weight[rival]:.0%}" if seen else ""
            )
            if seen:
                panel.figure(bodies[rival], bonds.presence)
            else:
                panel.announce("No body seen")

    def _bound_dots(
        self, panel: Panel, dots: Array, percept: Percept, bonds: Bonds, wrong: Array, bones: bool
    ) -> None:
        joints = np.where(percept.assignment[:, None] >= 0, dots[percept.assignment], np.nan)
        panel.dots(dots, self.theme.muted if bones else self.theme.text, 0.85 if bones else 1)
        if bones:
            panel.figure(joints, bonds.strength, wrong)
            if not self._cast.bones or self._cast.dims == 2:
                named = np.where(bonds.strength[:, None] > 0.5, joints, np.nan)
                panel.name(named, [spoken(point) for point in self._cast.points], self.theme.muted)
        if self.pointed and self.pointed[1] < len(self._cast.labels):
            dot = dots[self._snapshot.truth.source == self.pointed[1]]
            panel.name(dot, [], self.theme.text, ringed=True)

    def _rivals(self, strip: QRectF, rivals: Rivals) -> None:
        """Each hypothesis's body on the dots, over a bar of its weight."""
        scale, scene, theme = self._scale, self._scene, self.theme
        strip = strip.adjusted(10 * scale, 0, -10 * scale, 0)
        heading, left = (
            "Rival hypotheses: weights, and rings where they differ from the best",
            Qt.AlignmentFlag.AlignLeft,
        )
        scene.labels.append(
            Label(strip.left(), strip.top() + 10 * scale, heading, theme.muted, 11 * scale, left)
        )
        alive = rivals[np.flatnonzero(rivals.weight[:RIVALS_SHOWN] > 0)]
        bodies, framing = alive.perspective.to_seen(alive.body), self._framings["seen search"]
        boxes = _split(strip.adjusted(0, 20 * scale, 0, -18 * scale), RIVALS_SHOWN, 1)
        # Rivals often differ in one joint only.
        differing = alive.assignment != alive.assignment[:1]
        for box, body, weight, differs in zip(boxes, bodies, alive.weight.tolist(), differing, strict=False):
            lens = Lens(box, self._axes(bool(self._snapshot.dots.flat)), framing.centre, 0.9 * framing.reach)
            panel = Panel(scene, box, lens, self._cast, theme, scale)
            panel.dots(self._snapshot.dots.position, theme.muted, 0.8, 0.6)
            panel.figure(body)
            panel.name(body[differs], [], theme.text, ringed=True)
            x, y, length = box.left() + 8 * scale, box.bottom() + 8 * scale, box.width() - 50 * scale
            starts, ends = np.array([(x, y)] * 2), np.array([(x + length, y), (x + length * weight, y)])
            scene.add(strip, starts, ends, 2 * scale, tinted(np.array([rgb(theme.grid), rgb(theme.accent)])))
            scene.labels.append(
                Label(x + length + 7 * scale, y, f"{weight:.0%}", theme.muted, 10 * scale, left)
            )

    def _panel(self, box: QRectF, name: str, points: Array, flat: bool) -> Panel:
        """A panel whose camera follows those points."""
        inner = box.adjusted(
            8 * self._scale, CAPTION_HEIGHT * self._scale, -8 * self._scale, -FOOT_HEIGHT * self._scale
        )
        inner.setSize(inner.size().expandedTo(box.size() / 4))
        if self._cast.dims == 2 and points.shape[1] == 2:  # a flat world stays still, and whole in view
            points = np.concatenate([points, self._cast.box])
        framing, axes = self._framings[name], self._axes(flat)
        framing.follow(points, axes, inner.width() / inner.height(), self._seconds, self._cast.travels)
        lens = Lens(inner, axes, framing.centre, framing.reach / self._camera.zoom)
        panel = Panel(self._scene, box, lens, self._cast, self.theme, self._scale)
        if not flat:
            panel.floor(framing.floor)
        return panel

    def _axes(self, flat: bool) -> Array:
        return camera_axes(0, 0) if flat else camera_axes(self._camera.azimuth, self._camera.elevation)


def _split(box: QRectF, columns: int, rows: int) -> list[QRectF]:
    width, height = box.width() / max(columns, 1), box.height() / rows
    return [
        QRectF(box.left() + column * width, box.top() + row * height, width, height)
        for row in range(rows)
        for column in range(columns)
    ]
