"""A recording's points from two sides, with the body that the chosen joints make."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from app.controls.widgets import packed, plain_tip
from app.theme import theme
from app.views.plots import make_board, make_plot
from app.views.skeleton import flatten
from model.arrays import Array
from model.motion.joints import BONES, JOINTS, sides
from model.motion.motion import Motion

SIDE_OF = dict(zip(JOINTS, sides(JOINTS), strict=True))
REACH = 24  # pixels by which a click may miss a point


class RigPreview(QWidget):
    clicked = Signal(int)  # a point of the recording

    def __init__(self) -> None:
        super().__init__(minimumWidth=380)
        self.board = make_board()
        self.sides = [_Side("Seen from +z", 0), _Side("Seen from +x", 90)]
        for side in self.sides:
            self.board.addItem(side.plot)
        self.board.scene().sigMouseClicked.connect(self._click)
        layout = packed(QVBoxLayout(self))
        layout.addWidget(self.board)

    def draw(self, motion: Motion, frame: int, joints: Sequence[int], marked: int) -> None:
        """`joints` has each standard joint's column, and `marked` one more; -1 is none."""
        for side in self.sides:
            side.draw(motion, flatten(motion.positions[frame], side.azimuth), joints, marked)
        self.sides[1].plot.setVisible(motion.dims == 3)

    def _click(self, event: Any) -> None:
        """Of points in one place, the first: it is the joint, and the others are its children."""
        near = [
            ((side.dots.mapToScene(spot.pos()) - event.scenePos()).manhattanLength(), int(spot.data()))
            for side in self.sides
            if side.plot.isVisible()
            for spot in side.dots.points()
        ]
        if near and min(near)[0] <= REACH:
            self.clicked.emit(min(near)[1])


class _Side:
    def __init__(self, title: str, azimuth: float) -> None:
        self.azimuth, self.plot = azimuth, make_plot(title)
        self.names: Sequence[str] = ()
        self.plot.showAxes(False)
        self.plot.setAspectLocked()
        self.rig = _Bones(theme().grid, 2)
        self.limbs = {side: _Bones(theme().side(side), 3) for side in ("right", "", "left")}
        self.mark = pg.ScatterPlotItem(size=18, pen=pg.mkPen(theme().accent, width=2), brush=None)
        self.dots = pg.ScatterPlotItem(
            size=9, pen=None, brush=theme().muted, hoverable=True, hoverBrush=theme().accent, tip=self._tip
        )
        for item in (self.rig, *self.limbs.values(), self.mark, self.dots):
            self.plot.addItem(item)

    def draw(self, motion: Motion, places: Array, joints: Sequence[int], marked: int) -> None:
        self.names = motion.points
        seen = np.flatnonzero(np.isfinite(places).all(axis=1))
        self.rig.join(places, seen, [[motion.points.index(end) for end in bone] for bone in motion.bones])
        for side, limbs in self.limbs.items():
            bones = [bone for bone in BONES if SIDE_OF[bone[1]] == side]
            limbs.join(places, seen, [[joints[JOINTS.index(end)] for end in bone] for bone in bones])
        self.mark.setData(*places[seen[seen == marked]].T)
        self.dots.setData(*places[seen].T, data=seen)
        if len(seen):
            x, y = np.transpose([places[seen].min(axis=0), places[seen].max(axis=0)])
            self.plot.setRange(xRange=x, yRange=y, padding=0.06)

    def _tip(self, x: float, y: float, data: int) -> str:
        return plain_tip(self.names[data])


class _Bones(pg.PlotCurveItem):
    def __init__(self, colour: str, width: int) -> None:
        super().__init__(pen=pg.mkPen(colour, width=width), antialias=True)

    def join(self, places: Array, seen: Array, pairs: Sequence[Sequence[int]]) -> None:
        ends = np.array(pairs, int).reshape(-1, 2)
        self.setData(*places[ends[np.isin(ends, seen).all(axis=1)].ravel()].T, connect="pairs")
