"""One picture of a lecture. The dots lie in the same places whether or not anything is revealed."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, Qt

from app.run_info import RunInfo
from app.theme import DARK
from app.views.lecture.verdict import Verdict
from app.views.stage.bones import draw_expected_ink, draw_seen_bodies
from app.views.stage.camera import Projection
from app.views.stage.drawing import split
from app.views.stage.panel import Panel
from app.views.stage.scene import LEFT, RIGHT, Label, Scene
from model.snapshot import Snapshot

COLOURS = replace(DARK, background="#000000", text="#ffffff")
HEAD, FOOT = 0.07, 0.22  # shares of the height that are kept free for words
# For the title, the direction and the sureness: the middle and the size, as shares of the height.
LINES = ((0.83, 0.075), (0.902, 0.042), (0.956, 0.042))
SMALL = 0.024  # the size of notes
LETTER = 0.56  # the width of one, as a share of the size
USUAL_LETTERS = (15, 28, 28)  # a line is sized for at least so many, so that new words seldom resize it
INK = 2.2  # the size of its dots, which must touch to make a stroke
USUAL_HEIGHT = 500  # pixels, at which lines and names are as in the window


def dots_box(screen: QRectF) -> QRectF:
    height = screen.height()
    return screen.adjusted(HEAD * height, HEAD * height, -HEAD * height, -FOOT * height)


class Slide:
    def __init__(self, snapshot: Snapshot, info: RunInfo, screen: QRectF, projection: Projection) -> None:
        self.snapshot, self.info, self.screen = snapshot, info, screen
        self.scene = Scene(COLOURS.background)
        self.panel = Panel(self.scene, screen, projection, info, COLOURS, screen.height() / USUAL_HEIGHT)
        self.panel.fit_strokes(snapshot.truth)
        if info.pooled_cells:
            self.panel.weight *= INK

    def draw_dots(self) -> None:
        self.panel.dots(self.snapshot.dots.position, COLOURS.text)

    def reveal(self, verdict: Verdict, title: str) -> None:
        self._draw_percept(verdict.kind)
        for caption, box in zip(verdict.captions, split(self.screen, len(verdict.captions)), strict=True):
            colour = COLOURS.accent if caption.place is None else COLOURS.body(caption.place)
            for line, text in enumerate(filter(None, (caption.title, caption.direction, caption.sureness))):
                middle, size = np.multiply(LINES[line], box.height())
                size = min(size, box.width() / LETTER / max(len(text), USUAL_LETTERS[line]) / 1.1)
                ink = COLOURS.text if line else colour
                self.scene.labels.append(Label(box.center().x(), middle, text, ink, size, bold=not line))
        self._note(" · ".join(filter(None, [title, f"{verdict.kind} observer"])), LEFT, HEAD / 2)
        self._note(verdict.note, LEFT, HEAD / 2 + 1.4 * SMALL)

    def hint(self, text: str) -> None:
        self._note(text, RIGHT, HEAD / 2)

    def _draw_percept(self, kind: str) -> None:
        dots, body = self.snapshot.dots, self.snapshot.percepts[kind].bodies[0]
        if self.info.pooled_cells:
            draw_expected_ink(self.panel, body, body.perspective.to_seen(np.array(self.info.pooled_cells)))
            self.draw_dots()
        elif dots.visible.any():
            self.panel.dots(dots.position, COLOURS.muted, alpha=0.7)
            draw_seen_bodies(self.panel, self.snapshot, kind, chosen=0)
        else:
            self.panel.figure(body.perspective.to_seen(body.posture))

    def _note(self, text: str, align: Qt.AlignmentFlag, middle: float) -> None:
        height = self.screen.height()
        x = SMALL * height if align == LEFT else self.screen.width() - SMALL * height
        self.scene.labels.append(Label(x, middle * height, text, COLOURS.muted, SMALL * height, align))
