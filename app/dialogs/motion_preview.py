"""A recording's points in motion, from two sides and against a scale."""

import time

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QVBoxLayout, QWidget

from app.controls.widgets import packed
from app.theme import theme
from app.views.plots import make_board, make_plot
from app.views.skeleton import flatten
from model.arrays import Array
from model.motion.axes import unit_name
from model.motion.canonical import drift
from model.motion.joints import JOINTS
from model.motion.motion import Motion
from model.motion.skin import with_derived_joints

REDRAW_MS = 33
MOST_FRAMES = 1200  # of the beginning, which is shown in a loop


class MotionPreview(QWidget):
    def __init__(self) -> None:
        super().__init__(minimumWidth=380, minimumHeight=260)
        self.setAccessibleName("Preview")
        self.motion: Motion | None = None
        self.plot = make_plot("", y="height (cm)")
        self.plot.hideAxis("bottom")
        self.plot.setAspectLocked()
        self.dots = pg.ScatterPlotItem(size=7, pen=None, brush=theme().text)
        self.plot.addItem(self.dots)
        board = make_board()
        board.addItem(self.plot)
        packed(QVBoxLayout(self)).addWidget(board)
        self._began = time.monotonic()
        self._timer = QTimer(self, interval=REDRAW_MS)
        self._timer.timeout.connect(self._draw)
        self._timer.start()

    def play(self, motion: Motion | None) -> None:
        self.motion = motion and motion.cut(0, MOST_FRAMES)
        self._began = time.monotonic()
        self.dots.clear()
        self.plot.showAxis("left", self.motion is not None)
        if not self.motion:
            self.plot.titleLabel.setText("No points yet")
            return
        self._places = _side_by_side(self.motion)
        title = "Seen from +z (left) and from +x (right)" if self.motion.dims == 3 else "In its plane"
        self.plot.titleLabel.setText(title)
        seen = self._places[np.isfinite(self._places[..., 0])]
        if len(seen):
            x, y = np.percentile(seen, [0.2, 99.8], axis=0).T  # a few stray points do not set the scale
            self.plot.setRange(xRange=x, yRange=y, padding=0.08)
        self._draw()

    def _draw(self) -> None:
        if not self.motion or not self.isVisible():
            return
        now = (time.monotonic() - self._began) % (self.motion.time[-1] + 1 / self.motion.rate)
        places = self._places[self.motion.time.searchsorted(now, side="right") - 1]
        self.dots.setData(*places[np.isfinite(places[:, 0])].T)


def describe(motion: Motion) -> str:
    y = motion.positions[:: len(motion) // 200 + 1, :, 1]
    heights = np.fmax.reduce(y, axis=1) - np.fmin.reduce(y, axis=1)
    derived = with_derived_joints(motion)
    joints = sum(derived.column(joint) >= 0 for joint in JOINTS)
    lines = [
        f"{len(motion):,} frames at {motion.rate:.5g} Hz, {motion.time[-1]:.1f} s long.",
        f"The unit is read as {unit_name(motion.unit_cm, digits=4)}, and {motion.up} points up.",
        f"The points then span {np.median(np.nan_to_num(heights)):.0f} cm in height.",
        f"{len(motion.points)} points in {motion.dims}D, with {joints} of the {len(JOINTS)} standard joints.",
    ]
    if motion.posing:
        lines.append(f"Posed on the {motion.posing}.")
    return "\n".join(lines)


def _side_by_side(motion: Motion) -> Array:
    """(frames, places, 2) as cameras see the points that travel along at a fixed height."""
    followed = motion.positions - drift(motion)[:, None] * [1, 0, 1][: motion.dims]
    if motion.dims == 2:
        return followed
    apart = np.percentile(np.abs(np.nan_to_num(followed[..., ::2])), 99) * 2.5
    return np.hstack([flatten(followed, 0), flatten(followed, 90) + np.array([apart, 0])])
