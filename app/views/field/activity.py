"""The field itself: a heatmap over snapshot and view, or a curve over the snapshot alone."""

import numpy as np
import pyqtgraph as pg
from contourpy import LineType, contour_generator
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from app.theme import theme
from app.views.diagrams import Caption, Curve, PlotLegend, PlotScale
from app.views.legend import Key
from app.views.plots import make_plot
from model.arrays import Array
from model.field.follower import FieldState

TIP = (
    "Each point is a neuron, tuned to one posture (the snapshot θ) seen from one side (the view φ). "
    "Its colour is its potential u, in arbitrary units, and it fires above 0: "
    "τ du/dt = −u − h + w ∗ H(u) + s + noise − adaptation, with the input s. "
    "For the idealised input, the stability analysis predicts the edge of the firing region."
)
FLOOR = 0.7  # how far the colours reach below the resting level, as a share of their reach above it
BRIGHTEST = 1.0
CONTRAST = 2.5  # an exponent that keeps the resting field faint, with its noise still visible


class SmoothImage(pg.ImageItem):
    def paint(self, painter: QPainter, *arguments: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        super().paint(painter, *arguments)


class Activity:
    def __init__(self) -> None:
        self.plot = make_plot("The field of neurons", "Posture (° of the movement's cycle)", "View (°)", TIP)
        heat = theme().heat[(255 * np.linspace(0, 1, 256) ** CONTRAST).astype(int)]
        self.image = SmoothImage(axisOrder="row-major", lut=heat)
        self.legend, self.scale = PlotLegend(self.plot), PlotScale(self.plot, "Potential (a.u.)", heat, {})
        self.zero = pg.InfiniteLine(angle=0, pen=theme().grid)
        self.fill = pg.PlotCurveItem(pen=None, brush=theme().accent, fillLevel=0)
        self.input = Curve(theme().text, 1, Qt.PenStyle.DotLine)
        self.predicted = Curve(theme().series[3], 1.5, Qt.PenStyle.DashLine)
        self.outline = Curve(theme().text, 1.5)
        for item in (self.image, self.zero, self.fill, self.input, self.predicted, self.outline):
            self.plot.addItem(item)
        self.halves = [
            Caption(self.plot, 45, view, text) for view, text in ((0, "toward you"), (180, "away from you"))
        ]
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
            darkest = rest - FLOOR * (BRIGHTEST - rest)
            self.image.setImage(u, levels=(darkest, BRIGHTEST))
            self.scale.show_ticks(_ticks(darkest, rest))
            self.outline.setData(*_contour(theta, phi, u, 0))
            self.input.setData(*_contour(theta, phi, s, max(s.max() / 2, 0.1)))
        else:
            self.fill.setData(theta, np.maximum(u[0], 0))
            self.outline.setData(theta, u[0])
            self.input.setData(theta, s[0])
        self.predicted.setVisible(predicted is not None)
        if predicted is not None:
            self.predicted.setData(*(_closed(predicted) if views > 1 else _upright(predicted[:, 1])))
        self.legend.show_keys(_keys(views > 1, predicted is not None))
        if views != self._views:
            self._arrange(views, snapshots)

    def _arrange(self, views: int, snapshots: int) -> None:
        self._views, axis, planar = views, self.plot.getAxis("left"), views > 1
        self.scale.setVisible(planar)
        self.image.setVisible(planar)
        for item in self.halves:
            item.setVisible(planar)
        for item in (self.zero, self.fill):
            item.setVisible(not planar)
        axis.setLabel("View (°)" if planar else "Potential and input (a.u.)", **axis.labelStyle)
        axis.setTicks([[(tick, str(tick)) for tick in (range(-45, 270, 45) if planar else range(-4, 3))]])
        self.plot.setYRange(*((-90, 270) if planar else (-4.9, 2.9)), padding=0)
        if planar:
            width, height = 360 / snapshots, 360 / views
            self.image.setRect(QRectF(-width / 2, -90 - height / 2, 360 + width, 360 + height))


def _keys(planar: bool, predicted: bool) -> list[Key]:
    colours = theme()
    keys = [
        Key("line", colours.text, "firing" if planar else "potential"),
        Key("dotted", colours.text, "input"),
    ]
    if not planar:
        keys.append(Key("bar", colours.accent, "firing"))
    if predicted:
        keys.append(Key("dashed", colours.series[3], "predicted edge"))
    return keys


def _ticks(darkest: float, rest: float) -> dict[str, float]:
    levels = {f"{BRIGHTEST:g}": BRIGHTEST, "0": 0, "rest": rest}
    if rest > -0.2:  # their names would collide
        del levels["rest"]
    return {name: round((level - darkest) / (BRIGHTEST - darkest), 2) for name, level in levels.items()}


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
