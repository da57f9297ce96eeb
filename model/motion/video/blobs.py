"""The patches of a picture that stand out from its ground, with their places and shapes."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from model.arrays import Array, Batch

FAINT = 0.2  # of a dot's contrast. Below is ringing and glow, and as near to the full contrast is its inside
MOST_BLOBS = 2000  # a picture with more is noise
HOLLOW = 0.75  # a disc has a fill of 1, a square 0.95, two discs that touch 0.89, a letter about 0.5
WIRY = 0.65  # a fill that dots which touch hardly have
TALLEST_LETTER = 1 / 8  # of the picture
BOLD = 3.5  # the area, in dots, from which a solid blob may be a letter too
SPACE = 1.5  # between letters, in their height, with an i or a colon between them
ROUND = 1.3  # the greatest ratio of the variances along and across a blob


@dataclass(frozen=True)
class Blobs(Batch):
    """In pixels, from the middle of the top left one."""

    number: Array  # () in the labels
    centre: Array  # (2,) x and y
    box: Array  # (4,) left, top, right and bottom; the last two lie outside
    peak: Array  # () of the contrast
    area: Array  # ()
    rim: Array  # () the sum of cover · (1 - cover), which is large where the edge is soft
    fill: Array  # () the share that it covers of the ellipse with the same moments
    stretch: Array  # () the variance along it over that across it

    @property
    def radius(self) -> Array:
        return np.sqrt(self.area / np.pi)

    @property
    def energy(self) -> Array:
        return self.area * self.peak**2

    @property
    def height(self) -> Array:
        return self.box[:, 3] - self.box[:, 1]

    @property
    def is_disc(self) -> Array:
        return (self.fill > HOLLOW) & (self.stretch < ROUND)

    def largest(self) -> "Blobs":
        """As many as are worth comparing."""
        return self[np.argsort(-self.area)[:MOST_BLOBS]]

    def in_text(self, picture_height: int, dot_area: float = np.inf) -> Array:
        """Whether each is a letter, or lies as near to one as the dot of an i or a full stop does."""
        is_odd = (self.fill < HOLLOW) | (self.area > BOLD * dot_area)
        odd = self[is_odd & (self.height < TALLEST_LETTER * picture_height)]
        left, top, right, bottom = odd.box.T[..., None]  # (odd, 1) each
        height = bottom - top
        gap = np.maximum(left - right.T, left.T - right)
        in_line = (np.abs(bottom - bottom.T) <= 1) | (np.abs(top - top.T) <= 1)
        is_wiry = odd.fill[:, None] < WIRY
        overlap = np.minimum(bottom, bottom.T) - np.maximum(top, top.T)
        in_line |= is_wiry & is_wiry.T & (overlap > height / 3)  # as F and g are
        neighbours = in_line & (gap < SPACE * np.minimum(height, height.T)) & (height < 2 * height.T)
        is_letter = neighbours.sum(axis=1, keepdims=True) > 1  # each is its own neighbour
        x, y = self.centre.T
        beside = (x > left - SPACE * height) & (x < right + SPACE * height)
        level = (y > top - height / 2) & (y < bottom + height / 4)
        return (is_letter & beside & level).any(axis=0)


class Patches:
    """One picture's blobs, and their pixels."""

    def __init__(self, contrast: Array, threshold: float, level: float | None = None) -> None:
        """A pixel with the contrast `level` is wholly covered. By default that is each blob's own peak."""
        lit = contrast > threshold
        # Empty rows and columns are most of the picture. One is kept on each side of a blob, to part them.
        self._rows = _near(lit.max(axis=1))
        self._columns = _near(lit.max(axis=0))
        self._contrast = contrast[self._rows][:, self._columns]
        self._level = level
        self._labels, self.count = ndimage.label(self._contrast > threshold, np.ones((3, 3)))

    def blobs(self) -> Blobs:
        row, column = np.nonzero(self._labels)
        blob = self._labels[row, column] - 1  # (pixels,)
        contrast = self._contrast[row, column].astype(float)
        peak = np.zeros(self.count)
        np.maximum.at(peak, blob, contrast)
        cover = _cover(contrast, self._level or peak[blob]) + 1e-9
        area = np.bincount(blob, cover, self.count)

        def mean(values: Array) -> Array:
            return np.bincount(blob, cover * values, self.count) / area

        x, y = self._columns[column], self._rows[row]
        centre = np.stack([mean(x), mean(y)], axis=1)
        dx, dy = x - centre[blob, 0], y - centre[blob, 1]
        xx, yy, xy = mean(dx * dx) + 1 / 12, mean(dy * dy) + 1 / 12, mean(dx * dy)  # a pixel is a square
        excess = np.hypot((xx - yy) / 2, xy)
        along, across = (xx + yy) / 2 + excess, (xx + yy) / 2 - excess
        fill = area / (4 * np.pi * np.sqrt(along * across))
        rim = area * mean(1 - cover)
        numbers = np.arange(1, self.count + 1)
        return Blobs(numbers, centre, self._boxes(blob, x, y), peak, area, rim, fill, along / across)

    def cover(self, blob: Blobs) -> tuple[Array, Array, Array]:
        """One blob and a rim around it: the rows, the columns, and (rows, columns) how much it covers."""
        left, top, right, bottom = blob.box
        rows = slice(*self._rows.searchsorted([top - 1, bottom + 1]))
        columns = slice(*self._columns.searchsorted([left - 1, right + 1]))
        cover = _cover(self._contrast[rows, columns], self._level or blob.peak)
        return self._rows[rows], self._columns[columns], cover * (self._labels[rows, columns] == blob.number)

    def _boxes(self, blob: Array, x: Array, y: Array) -> Array:
        boxes = np.full((4, self.count), np.iinfo(int).max)
        for side, values in zip(boxes, (x, y, -x - 1, -y - 1), strict=True):
            np.minimum.at(side, blob, values)
        return np.abs(boxes.T)


def _near(lit: Array) -> Array:
    """The indices of the lit lines and of their neighbours, and always the first."""
    near = lit.copy()
    near[1:] |= lit[:-1]
    near[:-1] |= lit[1:]
    near[0] = True
    return np.flatnonzero(near)


def _cover(contrast: Array, level: Array | float) -> Array:
    return np.clip((contrast / level - FAINT) / (1 - 2 * FAINT), 0, 1)
