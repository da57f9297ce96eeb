"""Series of the history inside a plot. The axes stand still, so only the newest strip is painted again."""

import math
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter
from PySide6.QtWidgets import QStyleOptionGraphicsItem

from app.history import History, Mark
from app.theme import rgb, theme
from app.views.colour_map import paint_cells
from app.views.plots import density
from app.views.stage.raster import paint_labels, pixel_font
from app.views.stage.scene import LEFT, Label
from model.arrays import Array

BINS = 150  # across the plot; each keeps its lowest and its highest value
FEWEST_LANES = 5  # fewer are no wider
LONGEST_NAME = 12  # letters, of a lane
STRONGEST = 0.86  # share of its colour that a lane can have
TEXT = 10  # pixels


@dataclass(frozen=True)
class Series:
    name: str  # in the history
    colour: str
    legend: str = ""
    faint: bool = False


class Traces(pg.GraphicsObject):
    """Curves, and a line at each mark."""

    def __init__(self, names_marks: bool = False) -> None:
        super().__init__()
        self.setFlag(self.GraphicsItemFlag.ItemUsesExtendedStyleOption)
        self.history, self.area, self.note = History(()), QRectF(), ""
        self.series: tuple[Series, ...] = ()
        self._names_marks = names_marks
        self._marks: tuple[Mark, ...] = ()
        self._steps = 0

    def show_history(
        self, history: History, steps: int, series: tuple[Series, ...], area: QRectF, note: str
    ) -> None:
        if (history, series, area, note) != (self.history, self.series, self.area, self.note):
            self.prepareGeometryChange()
            self.history, self.series, self.area, self.note = history, series, area, note
            self.update()
        elif self._names_marks and history.marks is not self._marks:
            self.update()
        elif steps != self._steps:
            start = self._steps - 4 * self._bin()
            self.update(QRectF(start, area.top(), steps + self._bin() - start, area.height()))
        self._steps, self._marks = steps, history.marks

    def boundingRect(self) -> QRectF:
        return self.area

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, _: object = None) -> None:
        exposed, width = option.exposedRect, self._bin()  # type: ignore[attr-defined]
        start = max(0, math.floor(exposed.left() / width) - 2) * width
        stop = min(math.ceil(exposed.right() / width) + 2, math.ceil(self._steps / width)) * width
        if stop > start:
            bins = [
                self.history.series(series.name, start, stop).reshape(-1, width) for series in self.series
            ]
            self._paint_series(painter, start, stop, bins)
        marks = [mark.step for mark in self._marks if start <= mark.step <= stop]
        if marks:
            painter.setPen(pg.mkPen(theme().muted, width=density(painter), style=Qt.PenStyle.DotLine))
            painter.drawLines([QLineF(step, self.area.top(), step, self.area.bottom()) for step in marks])
        to_scene = self.sceneTransform()
        box = to_scene.mapRect(self.area)
        painter.setTransform(to_scene.inverted()[0], combine=True)
        paint_labels(painter, self._labels(box))

    def _bin(self) -> int:
        return max(1, math.ceil(self.area.width() / BINS))

    def _paint_series(self, painter: QPainter, start: int, stop: int, bins: list[Array]) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        firsts = np.arange(start, stop, self._bin())[:, None]
        for series, values in reversed(list(zip(self.series, bins, strict=True))):
            extremes = np.sort(np.stack([values.argmin(axis=1), values.argmax(axis=1)], axis=1))
            steps, heights = (firsts + extremes).ravel(), np.take_along_axis(values, extremes, 1).ravel()
            lines = np.stack([steps[:-1], heights[:-1], steps[1:], heights[1:]], axis=1)
            lines = lines[np.isfinite(lines).all(axis=1) & (lines[:, :2] != lines[:, 2:]).any(axis=1)]
            painter.setPen(pg.mkPen(series.colour, width=(0.7 if series.faint else 1.5) * density(painter)))
            painter.drawLines([QLineF(*line) for line in lines.tolist()])

    def _labels(self, box: QRectF) -> list[Label]:
        labels = (
            [Label(box.center().x(), box.center().y(), self.note, theme().muted, TEXT + 1)]
            if self.note
            else []
        )
        x = box.left() + 3
        for series in self.series:
            if series.legend:
                labels.append(Label(x, box.top() + 6, series.legend, series.colour, TEXT, LEFT))
                x += QFontMetricsF(pixel_font(TEXT)).horizontalAdvance(series.legend) + 5
        return labels + (self._mark_labels(box) if self._names_marks else [])

    def _mark_labels(self, box: QRectF) -> list[Label]:
        """Newest first, and no more than there is room for."""
        labels, free = [], box.right()
        for mark in reversed(self._marks):
            text = f"{mark.what} {mark.value}".strip()
            width = QFontMetricsF(pixel_font(TEXT)).horizontalAdvance(text)
            x = box.left() + (mark.step - self.area.left()) / self.area.width() * box.width() + 3
            if x < box.left():
                break
            x = min(x, box.right() - width)
            if x + width <= free:
                labels.append(Label(x, box.top() + 6, text, theme().muted, TEXT, LEFT))
                free = x - 6
        return labels


class Lanes(Traces):
    """A lane for each series, as strongly coloured as its value from 0 to 1."""

    def _paint_series(self, painter: QPainter, start: int, stop: int, bins: list[Array]) -> None:
        if not bins:
            return
        ground = np.array(rgb(theme().background))
        full = np.array([rgb(series.colour) for series in self.series])[:, None]  # (lanes, 1, 3)
        strength = STRONGEST * np.clip(np.nan_to_num(np.fmax.reduce(bins, axis=2)), 0, 1)  # (lanes, bins)
        colours = np.rint(255 * (ground + strength[..., None] * (full - ground))).astype(np.uint8)
        height = self.area.height() * self._filled()
        paint_cells(painter, QRectF(start, self.area.bottom() - height, stop - start, height), colours[::-1])

    def _filled(self) -> float:
        """The share of the height that the lanes take."""
        return min(1.0, sum(bool(series.legend) for series in self.series) / FEWEST_LANES)

    def names(self) -> list[tuple[float, str]]:
        """Each lane's height and name, for the axis."""
        names = [series.legend for series in self.series if series.legend]
        height = self.area.height() * self._filled() / max(len(names), 1)
        return [
            (self.area.bottom() - (row + 0.5) * height, name[:LONGEST_NAME]) for row, name in enumerate(names)
        ]

    def _labels(self, box: QRectF) -> list[Label]:
        return [] if self.series else super()._labels(box)
