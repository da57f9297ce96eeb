"""An observer's rival views or hypotheses: each one's body on the dots, over a bar of its error or weight."""

import numpy as np
from PySide6.QtCore import QRectF

from app.theme import rgb
from app.views.stage.camera import Framing, Projection
from app.views.stage.drawing import Drawing, split
from app.views.stage.panel import Panel, tinted
from app.views.stage.scene import LEFT, Label
from model.observers.interface import Rivals

HEIGHT, MOST_SHOWN = 118, 6
BY_WEIGHT = "Rival hypotheses: weights, and rings where they differ from the best"
BY_ERROR = "Rival views and their prediction errors. The first one leads"
FULL_BAR = 1.0  # the error that fills it


def draw_rivals(drawing: Drawing, strip: QRectF, rivals: Rivals) -> None:
    scale, theme, dots = drawing.scale, drawing.theme, drawing.snapshot.dots
    strip = strip.adjusted(10 * scale, 0, -10 * scale, 0)
    heading = BY_WEIGHT if rivals.error is None else BY_ERROR
    drawing.scene.labels.append(
        Label(strip.left(), strip.top() + 10 * scale, heading, theme.muted, 11 * scale, LEFT)
    )
    alive = rivals[np.flatnonzero(np.isfinite(rivals.perspective.scale[:MOST_SHOWN]))]
    bodies = alive.perspective.to_seen(alive.posture)  # (places, joints, 3)
    boxes = split(strip.adjusted(0, 20 * scale, 0, -18 * scale), MOST_SHOWN)
    axes = drawing.axes(bool(dots.flat))
    framing: Framing = drawing.framings["rivals"]
    several = len(drawing.snapshot.percept.bodies) > 1 and len(bodies)
    framing.follow(
        bodies[0] if several else dots.position,
        axes,
        boxes[0].width() / boxes[0].height(),
        drawing.seconds,
        True,
    )

    for place, (box, body) in enumerate(zip(boxes, bodies, strict=False)):
        projection = Projection(box, axes, framing.centre, 0.95 * framing.reach)
        panel = Panel(drawing.scene, box, projection, drawing.info, theme, scale)
        panel.loose_dots(dots.position, 0.6)
        panel.figure(body)
        if alive.error is None:
            panel.ring(body[alive.assignment[place] != alive.assignment[0]], theme.text)
            _draw_bar(drawing, strip, box, alive.weight[place], f"{alive.weight[place]:.0%}", theme.accent)
        else:
            error, colour = alive.error[place], theme.muted if place else theme.accent
            _draw_bar(drawing, strip, box, min(error / FULL_BAR, 1), f"{error:.2f}", colour)


def _draw_bar(drawing: Drawing, strip: QRectF, box: QRectF, share: float, text: str, colour: str) -> None:
    scale, theme = drawing.scale, drawing.theme
    x = box.left() + 8 * scale
    y = box.bottom() + 8 * scale
    length = box.width() - 50 * scale
    starts = np.array([(x, y)] * 2)
    ends = np.array([(x + length, y), (x + length * share, y)])
    drawing.scene.add(strip, starts, ends, 2 * scale, tinted(np.array([rgb(theme.grid), rgb(colour)])))
    drawing.scene.labels.append(Label(x + length + 7 * scale, y, text, theme.muted, 10 * scale, LEFT))
