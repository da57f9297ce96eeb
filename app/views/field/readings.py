"""The flat dots, between the two bodies that fit them. The field's winner is marked."""

from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QGraphicsRectItem

from app.run_info import RunInfo
from app.run_update import RunUpdate
from app.theme import theme
from app.views.diagrams import Caption, Curve, PlotLegend, make_picture
from app.views.legend import Key, side_keys
from app.views.skeleton import SkeletonItem, flatten
from model.arrays import Array
from model.field.rivalry import AWAY, NEITHER, TOWARD
from model.observers.interface import BODY_SEEN, Body
from model.observers.rivals import both_depths

TIP = (
    "Flat dots fit two bodies, which are mirror images in depth, with left and right exchanged. "
    "The observer supplies them, and they are drawn from a little above, with an arrow for the heading. "
    "The frame marks the one that the field favours now. The dots are shown as the field gets them."
)
NAMES = {TOWARD: "toward you", AWAY: "away from you"}
PLACES = np.array([[-0.72, 0.04], [0.72, 0.04]])  # in body heights
ELEVATION = 25.0
ARROW = np.array([[0, 0, 0], [0, 0, 0.34], [-0.05, 0, 0.25], [0, 0, 0.34], [0.05, 0, 0.25]])


class Readings:
    def __init__(self) -> None:
        self.plot = make_picture("Two bodies that fit the flat dots", TIP, (-1.14, 1.14), (-0.82, 0.68))
        self.frame = QGraphicsRectItem(-0.4, -0.84, 0.8, 1.46)
        self.bodies = SkeletonItem(2.5)
        self.dots = pg.ScatterPlotItem(pen=None, brush=theme().text, size=5)
        self.arrows = Curve(theme().muted, 1.5)
        for item in (self.frame, self.arrows, self.bodies, self.dots):
            self.plot.addItem(item)
        self.captions = [Caption(self.plot, x, -0.72) for x in PLACES[:, 0]]
        Caption(self.plot, 0, -0.72, "the flat dots")
        self.marked = NEITHER
        self.legend = PlotLegend(self.plot)

    def draw(self, latest: RunUpdate) -> None:
        dots, percept = latest.snapshot.dots, latest.snapshot.percept
        state = latest.snapshot.followers["field"]
        flat = (dots.position[dots.visible] @ state.turn.T)[:, :2]
        self.dots.setData(pos=PLACES.mean(axis=0) + _fitted(flat) * 0.9 if len(flat) else flat)

        bodily = latest.info.dims == 3 and percept.confidence >= BODY_SEEN and np.isfinite(percept.body).all()
        self.marked = state.winner if bodily else NEITHER
        for item in (self.bodies, self.arrows):
            item.setVisible(bool(bodily))
        for reading, caption in enumerate(self.captions):
            caption.setText(NAMES[reading] if bodily else "no body seen" if latest.info.dims == 3 else "")
        self.frame.setVisible(self.marked != NEITHER)
        colour = theme().muted if self.marked == NEITHER else theme().series[self.marked]
        heading, choice = Key("line", theme().muted, "heading"), Key("frame", colour, "the field's choice")
        self.legend.show_keys([choice, *side_keys(theme()), heading])
        if self.marked != NEITHER:
            self.frame.setPen(pg.mkPen(colour, width=2))
            self.frame.setPos(*PLACES[self.marked])
        if bodily:
            upright = replace(percept.perspective, rotation=percept.perspective.rotation @ state.turn.T)
            self._draw_bodies(replace(percept.bodies[0], perspective=upright), latest.info)

    def _draw_bodies(self, body: Body, info: RunInfo) -> None:
        seen, rotations = both_depths(body, info.points)
        opacity = [1.0 if self.marked in (reading, NEITHER) else 0.4 for reading in NAMES]
        self.bodies.set_bodies(info, PLACES[:, None] + flatten(_fitted(seen), 0, ELEVATION), opacity)
        arrows = PLACES[:, None] + flatten((ARROW - [0, 0.58, 0]) @ rotations, 0, ELEVATION)
        self.arrows.setData(*np.vstack([arrows[0], [np.nan, np.nan], arrows[1]]).T)


def _fitted(points: Array) -> Array:
    """(..., points, dims) about their middle, at a size that makes a standing body 1 high."""
    centred = points - points.mean(axis=-2, keepdims=True)
    return centred / (3.3 * np.sqrt((centred**2).sum(axis=-1).mean()) + 1e-9)
