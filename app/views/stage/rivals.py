"""The search observer's hypotheses: each one's body on the dots, over a bar of its weight."""

import numpy as np
from PySide6.QtCore import QRectF

from app.theme import rgb
from app.views.stage.lens import Lens
from app.views.stage.panel import Panel, tinted
from app.views.stage.scene import LEFT, Label
from app.views.stage.shot import Shot, split
from model.observers.interface import Rivals

HEIGHT, MOST_SHOWN = 118, 6
HEADING = "Rival hypotheses: weights, and rings where they differ from the best"


def draw_rivals(shot: Shot, strip: QRectF, rivals: Rivals) -> None:
    scale, theme, dots = shot.scale, shot.theme, shot.snapshot.dots
    strip = strip.adjusted(10 * scale, 0, -10 * scale, 0)
    shot.scene.labels.append(
        Label(strip.left(), strip.top() + 10 * scale, HEADING, theme.muted, 11 * scale, LEFT)
    )
    alive = rivals[np.flatnonzero(rivals.weight[:MOST_SHOWN] > 0)]
    bodies, differing = alive.perspective.to_seen(alive.body), alive.assignment != alive.assignment[:1]
    framing, axes = shot.framings["seen search"], shot.axes(bool(dots.flat))
    boxes = split(strip.adjusted(0, 20 * scale, 0, -18 * scale), MOST_SHOWN)
    for box, body, differs, weight in zip(boxes, bodies, differing, alive.weight.tolist(), strict=False):
        panel = Panel(
            shot.scene, box, Lens(box, axes, framing.centre, 0.95 * framing.reach), shot.cast, theme, scale
        )
        panel.dots(dots.position, theme.muted, 0.8, 0.6)
        panel.figure(body)
        panel.ring(body[differs], theme.text)
        _draw_weight(shot, strip, box, weight)


def _draw_weight(shot: Shot, strip: QRectF, box: QRectF, weight: float) -> None:
    scale, theme = shot.scale, shot.theme
    x, y, length = box.left() + 8 * scale, box.bottom() + 8 * scale, box.width() - 50 * scale
    starts, ends = np.array([(x, y)] * 2), np.array([(x + length, y), (x + length * weight, y)])
    shot.scene.add(strip, starts, ends, 2 * scale, tinted(np.array([rgb(theme.grid), rgb(theme.accent)])))
    shot.scene.labels.append(Label(x + length + 7 * scale, y, f"{weight:.0%}", theme.muted, 10 * scale, LEFT))
