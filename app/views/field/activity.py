"""The field itself: a heatmap over snapshot and view, or a curve over the snapshot alone."""

import numpy as np
import pyqtgraph as pg
from contourpy import LineType, contour_generator
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from app.theme import theme
from app.views.diagrams import Caption
from app.views.plots import make_plot
from model.arrays import Array
from model.field.follower import FieldState

TIP = (
    "The potential u of each neuron, shaded against the field's median: "
    "τ du/dt = −u − h + w ∗ H(u) + s + noise − adaptation. "
    "The solid line encloses the active region, where u is above 0, and the dotted line marks the input. "
    "With the idealised input, the dashed line is the edge that the stability analysis predicts."
)
BRIGHTEST = 1.0
CONTRAST = 2.5  # an exponent that keeps the resting field faint, with its noise still visible


class SmoothImage(pg.ImageItem):
    def paint(self, painter: QPainter, *arguments: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        super().paint(painter, *arguments)


class Activity:
    def __init__(self) -> None:
        self.plot = make_plot("Field", "Snapshot θ (° of the cycle)", "View φ (°)", TIP)
        heat = theme().heat[(255 * np.linspace(0, 1, 256) ** CONTRAST).astype(int)]
        self.image = SmoothImage(axisOrder="row-major", lut=heat)
        self.zero = pg.InfiniteLine(angle=0, pen=theme().grid)
        self.fill = pg.PlotCurveItem(pen=None, brush=theme().accent, fillLevel=0)
        self.input, self.predicted, self.outline = (
            pg.PlotCurveItem(pen=pg.mkPen(colour, width=width, style=style), connect="finite", antialias=True)
            for colour, width, style in (
                (theme().text, 1, Qt.PenStyle.DotLine),
                (theme().series[3], 1.5, Qt.PenStyle.DashLine),
                (theme().text, 1.5, Qt.PenStyle.SolidLine),
            )
        )
        for item in (self.image, self.zero, self.fill, self.input, self.predicted, self.outline):
            self.plot.addItem(item)
        self.halves = [Caption(self.plot, 30, view, text) for view, text in ((0, "toward"), (180, "away"))]
        for caption in self.halves:
            caption.setColor(theme().text)
        self.plot.setXRange(0, 360, padding=0)
        self.plot.getAxis("bottom").setTicks([[(angle, str(angle)) for angle in range(0, 360, 90)]])
        self.plot.getAxis("left").setWidth(46)
        self._views = 0

    def draw(self, state: FieldState, predicted: Array | None) -> None:
        """`predicted` holds (φ, θ) of the predicted edge's points, in degrees."""
        (views, snapshots), u, s = state.u.shape, _unrolled(state.u), _unrolled(state.s)
        theta, phi = np.linspace(0, 360, snapshots + 1), np.linspace(-90, 270, views + 1)
        if views > 1:
            # A pulse inhibits all else. On a fixed scale, the picture would flash whenever one came or went.
            rest = min(float(np.median(u)), 0)
            self.image.setImage(u, levels=(rest - 0.7 * (BRIGHTEST - rest), BRIGHTEST))
            self.outline.setData(*_contour(theta, phi, u, 0))
            self.input.setData(*_contour(theta, phi, s, max(s.max() / 2, 0.1)))
        else:
            self.fill.setData(theta, np.maximum(u[0], 0))
            self.outline.setData(theta, u[0])
            self.input.setData(theta, s[0])
        self.predicted.setVisible(predicted is not None)
        if predicted is not None:
            self.predicted.setData(*(_closed(predicted) if views > 1 else _upright(predicted[:, 1])))
        if views != self._views:
            self._arrange(views, snapshots)

    def _arrange(self, views: int, snapshots: int) -> None:
        self._views, axis, planar = views, self.plot.getAxis("left"), views > 1
        self.image.setVisible(planar)
        for item in self.halves:
            item.setVisible(planar)
        for item in (self.zero, self.fill):
            item.setVisible(not planar)
        axis.setLabel("View φ (°)" if planar else "Potential u, input s", **axis.labelStyle)
        axis.setTicks([[(tick, str(tick)) for tick in (range(-45, 270, 45) if planar else range(-4, 3))]])
        self.plot.setYRange(*((-90, 270) if planar else (-4.9, 2.9)), padding=0)
        if planar:
            width, height = 360 / snapshots, 360 / views
            self.image.setRect(QRectF(-width / 2, -90 - height / 2, 360 + width, 360 + height))


def _unrolled(values: Array) -> Array:
    """The torus cut open at φ = -90° and θ = 0, with the first row and column repeated at the end."""
    return np.pad(np.roll(values, len(values) // 4, axis=0), (0, 1), mode="wrap")


def _contour(theta: Array, phi: Array, values: Array, level: float) -> Array:
    """(2, points), with NaN between the pieces."""
    points = contour_generator(theta, phi, values, line_type=LineType.ChunkCombinedNan).lines(level)[0][0]
    return np.empty((2, 0)) if points is None else np.transpose(points)


def _closed(edge: Array) -> Array:
    """The edge as a loop, and once more a cycle away, for the part that crosses the cut."""
    phi, theta = np.vstack([edge, edge[:1], [np.nan, np.nan]]).T
    theta -= np.nanmin(theta) // 360 * 360
    return np.array([np.concatenate([theta, theta - 360]), np.tile(phi, 2)])


def _upright(theta: Array) -> Array:
    return np.array([np.repeat(theta % 360, 3), np.tile([-1, 1, np.nan], len(theta))])
