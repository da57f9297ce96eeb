"""A picture as backdrops, round-ended strokes and labels, in pixels. Both canvases draw exactly this."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage

from model.arrays import Array

SOLID, DASHED, RING = range(3)
LEFT, RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight  # of a label
DASH_PERIOD = 5.0  # in radii; a dash's straight part is one radius long
NEAR_PIXELS = 40
RING_WIDTH = 0.22  # of the radius

# The columns of a stroke. A dot is a stroke that ends where it starts.
START, END, RADIUS, STYLE, COLOUR, CLIP = slice(0, 2), slice(2, 4), 4, 5, slice(6, 10), slice(10, 14)
COLUMNS = 14


@dataclass(frozen=True)
class Label:
    x: float
    y: float  # the middle of the line
    text: str
    colour: str
    size: float  # in pixels
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignHCenter
    bold: bool = False


@dataclass(frozen=True)
class Backdrop:
    image: QImage
    corners: Array  # (3, 2) where its top left, top right and bottom left ones lie
    clip: QRectF
    opacity: float


@dataclass
class Scene:
    background: str
    backdrops: list[Backdrop] = field(default_factory=list)
    layers: list[Array] = field(default_factory=list)  # each (strokes, COLUMNS), from back to front
    labels: list[Label] = field(default_factory=list)
    bodies: list[tuple[int, Array]] = field(default_factory=list)  # of several: its place, its joints' pixels

    def add(
        self,
        clip: QRectF,
        start: Array,
        end: Array,
        radius: Array | float,
        colour: Array,
        style: Array | int = SOLID,
    ) -> None:
        """Adds a layer. Takes (strokes, 2) ends and RGBA colours from 0 to 1."""
        layer = np.empty((len(start), COLUMNS), np.float32)
        layer[:, START], layer[:, END], layer[:, RADIUS] = start, end, radius
        layer[:, STYLE], layer[:, COLOUR], layer[:, CLIP] = style, colour, np.array(clip.getCoords())
        self.layers.append(layer)

    def body_at(self, x: float, y: float) -> int | None:
        """The place of the body nearest to that pixel, if one is near."""
        gaps = [(np.linalg.norm(pixels - (x, y), axis=1).min(), place) for place, pixels in self.bodies]
        gap, place = min(gaps, default=(np.inf, 0))
        return place if gap < NEAR_PIXELS else None

    def strokes(self) -> Array:
        """All that can be seen. A stroke with a NaN end is left out."""
        strokes = np.concatenate([np.empty((0, COLUMNS), np.float32), *self.layers])
        return strokes[np.isfinite(strokes).all(axis=1) & (strokes[:, COLOUR][:, 3] > 0.01)]
