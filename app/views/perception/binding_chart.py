"""The binding matrix: a row for each joint and a column for each dot, in the window and in pictures."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPen

from app.controls.widgets import spoken
from app.history import History
from app.run_info import RunInfo
from app.summary import attended, shown_bodies
from app.theme import Theme
from app.views.stage.raster import paint_labels, pixel_font
from app.views.stage.scene import LEFT, RIGHT, Label
from model.arrays import Array
from model.export.series import series_prefix
from model.observers.confidence import BOUND
from model.snapshot import Snapshot

TITLE, OBSERVER_NAMES, MARGIN, SCALE_WIDTH, LONGEST_NAME = 28, 12, 10, 42, 58  # pixels
SLANT = 55.0  # degrees, of the columns' names
SCALE_TICKS = (0, 0.1, 0.5, 1)
MOST_COLUMNS = 120  # of a file with more points than this, only the visible ones get a column


def heat_image(values: Array, table: Array) -> QImage:
    """(rows, columns) from 0 to 1, as an image of a pixel each."""
    pixels = np.ascontiguousarray(table[(np.clip(np.nan_to_num(values), 0, 1) * 255).astype(int)])
    rows, columns = pixels.shape[:2]
    return QImage(pixels.data, columns, rows, pixels.strides[0], QImage.Format.Format_RGB888).copy()


class BindingChart:
    """One snapshot's matrices in a box. Colours go by the root of a strength, so that a blur shows."""

    def __init__(
        self,
        snapshot: Snapshot,
        info: RunInfo,
        box: QRectF,
        colours: Theme,
        scale: float = 1.0,
        chosen: int = 0,
        history: History | None = None,
    ) -> None:
        """`chosen` is a body's place. With a `history`, its confusion matrices are shown instead."""
        self.snapshot, self.info, self.box, self.theme, self.scale = snapshot, info, box, colours, scale
        self.chosen, self.summed = chosen, history is not None
        self.labels = np.array(info.shown)  # by column
        if len(self.labels) > MOST_COLUMNS and snapshot.dots.visible.any():
            self.labels = np.sort(snapshot.truth.source[snapshot.truth.source >= 0])
        self.attended = {kind: attended(percept, chosen) for kind, percept in snapshot.percepts.items()}
        self.bodies = {kind: self._places(kind) for kind in snapshot.percepts}  # a block of rows each
        self.matrices = {
            kind: np.vstack([self._block(kind, place, history) for place in places])
            for kind, places in self.bodies.items()
        }

        foot = min(LONGEST_NAME * 0.82 * scale + 6, box.height() / 4)
        head = TITLE + OBSERVER_NAMES * (len(snapshot.percepts) > 1)
        rows = box.adjusted(0, head * scale, -SCALE_WIDTH * scale, -foot)
        self._font_size = min(11 * scale, max(0.9 * rows.height() / len(info.points), 8 * scale))
        widest = QFontMetricsF(pixel_font(round(self._font_size))).horizontalAdvance(
            max(info.points, key=len)
        )
        rows.setLeft(rows.left() + min(widest + 2 * MARGIN * scale, box.width() / 3))
        width = (rows.width() + MARGIN * scale) / len(snapshot.percepts)
        self.grids = {
            kind: QRectF(rows.left() + place * width, rows.top(), width - MARGIN * scale, rows.height())
            for place, kind in enumerate(snapshot.percepts)
        }
        self.cells = rows

    def cell_at(self, point: QPointF) -> tuple[str, int, int] | None:
        """The observer, the row and the column."""
        for kind, grid in self.grids.items():
            rows, columns = self.matrices[kind].shape
            row = int((point.y() - grid.top()) / grid.height() * rows)
            column = int((point.x() - grid.left()) / grid.width() * columns)
            if grid.contains(point) and row < rows and column < columns:
                return kind, row, column
        return None

    def meaning_of(self, kind: str, row: int) -> tuple[int, int]:
        """The body's place, and the joint."""
        block, joint = divmod(row, len(self.info.points))
        return self.bodies[kind][block], joint

    def wrong_cells(self, kind: str) -> Array:
        """(cells, 2) rows and columns: where a joint chooses or firmly holds a dot that is not its own."""
        snapshot, joints = self.snapshot, len(self.info.points)
        if not snapshot.truth.known:
            return np.empty((0, 2), int)
        scores = [snapshot.scores[kind].of_body(place) for place in self.bodies[kind]]
        chosen = self.matrices[kind] > BOUND
        own = np.concatenate([each.person * joints + np.arange(joints) for each in scores])  # labels, by row
        if not self.summed:
            bodies = [snapshot.percepts[kind].bodies[place] for place in self.bodies[kind]]
            slots = np.concatenate([body.assignment for body in bodies])
            correct = np.concatenate([each.correct for each in scores])
            label = np.where(slots >= 0, snapshot.truth.source[slots], -1)
            drawn = np.concatenate([np.isfinite(body.posture[:, 0]) for body in bodies])
            chosen |= (label[:, None] == self.labels) & drawn[:, None]
            own = np.where(correct & (slots >= 0), label, own)  # it may be the mirror's
        return np.argwhere(chosen & (own[:, None] != self.labels))

    def paint_cells(self, painter: QPainter, pointed: tuple[int, int] | None = None) -> None:
        for kind, grid in self.grids.items():
            painter.drawImage(grid, heat_image(np.sqrt(self.matrices[kind]), self.theme.heat))
            painter.setPen(QPen(QColor(self.theme.grid), self.scale))
            painter.drawRect(grid)
            if self._joint_columns() < len(self.labels) and self.snapshot.truth.known:
                x = self._cell(kind, 0, self._joint_columns()).left()
                painter.setPen(QPen(QColor(self.theme.muted), self.scale, Qt.PenStyle.DashLine))
                painter.drawLine(QLineF(x, grid.top(), x, grid.bottom()))
            self._paint_blocks(painter, kind)
            painter.setPen(QPen(QColor(self.theme.wrong), 1.5 * self.scale))
            for row, column in self.wrong_cells(kind).tolist():
                painter.drawRect(self._cell(kind, row, column))
            if pointed:
                painter.setPen(QPen(QColor(self.theme.text), 1.5 * self.scale))
                block = self.bodies[kind].index(self.attended[kind])
                for column in np.flatnonzero(self.labels == pointed[1]).tolist():
                    painter.drawRect(self._cell(kind, block * len(self.info.points) + pointed[0], column))

    def paint_names(self, painter: QPainter) -> None:
        colours, scale = self.theme, self.scale
        top = self.box.top() + 15 * scale
        title = "Confusion" if self.summed else "Binding"
        labels = [Label(self.box.left() + MARGIN * scale, top, title, colours.text, 12 * scale, LEFT)]
        labels += self._row_names()
        for place, (kind, grid) in enumerate(self.grids.items()):
            if len(self.grids) > 1:
                y = grid.top() - 9 * scale
                labels.append(Label(grid.left(), y, kind, colours.observer(place), 11 * scale, LEFT))
            labels += self._paint_column_names(painter, grid)
        paint_labels(painter, labels + self._paint_scale(painter))

    def _places(self, kind: str) -> list[int]:
        """In the order of the people whom they are, so that right blocks lie on the diagonal."""
        scores = self.snapshot.scores[kind]
        shown = shown_bodies(self.snapshot.percepts[kind], self.chosen)
        return sorted(shown, key=lambda place: int(scores.of_body(place).person))

    def _block(self, kind: str, place: int, history: History | None) -> Array:
        """(joints, columns)"""
        if history:
            shape = len(self.info.points), len(self.info.labels)
            return history.confusion(series_prefix(kind, place), *shape)[:, self.labels]
        sorting = self.snapshot.truth.source[:, None] == self.labels  # (slots, columns)
        return self.snapshot.percepts[kind].bodies[place].binding @ sorting

    def _paint_blocks(self, painter: QPainter, kind: str) -> None:
        """Frames each of several bodies in its colour, and the chosen one more strongly."""
        if len(self.snapshot.percepts[kind].bodies) == 1:
            return
        grid, places = self.grids[kind], self.bodies[kind]
        height = grid.height() / len(places)
        for block, place in enumerate(places):
            width = (2 if place == self.attended[kind] else 0.7) * self.scale
            painter.setPen(QPen(QColor(self.theme.body(place)), width))
            painter.drawRect(QRectF(grid.left(), grid.top() + block * height + 1, grid.width(), height - 2))

    def _row_names(self) -> list[Label]:
        """Of the first observer's joints, thinned out where they would touch; or of its bodies."""
        places = next(iter(self.bodies.values()))
        if len(places) > 1:
            names = [(f"body {place + 1}", self.theme.body(place)) for place in places]
        else:
            names = list(
                zip(map(spoken, self.info.points), map(self.theme.side, self.info.sides), strict=True)
            )
        height = max(self.cells.height(), 1) / len(names)
        x = self.cells.left() - 6 * self.scale
        return [
            Label(x, self.cells.top() + (row + 0.5) * height, name, colour, self._font_size, RIGHT)
            for row, (name, colour) in list(enumerate(names))[:: int(np.ceil(self._font_size / height))]
        ]

    def _people_names(self, grid: QRectF) -> list[Label]:
        """Under each one's columns, which are too many to name."""
        person = self.labels // len(self.info.points)
        labels = []
        for number in np.unique(person[person < self.info.people]).tolist():
            x = grid.left() + (np.flatnonzero(person == number).mean() + 0.5) * grid.width() / len(person)
            wide = (person == number).mean() * grid.width() > 50 * self.scale
            text = f"person {number + 1}" if wide else str(number + 1)
            labels.append(Label(x, grid.bottom() + 11 * self.scale, text, self.theme.muted, 10 * self.scale))
        return labels

    def _paint_column_names(self, painter: QPainter, grid: QRectF) -> list[Label]:
        """Slanted, and thinned out where they would touch. Added distractors share one level name."""
        width = grid.width() / len(self.labels)
        size = min(10 * self.scale, max(width * np.sin(np.radians(SLANT)), 8 * self.scale))
        font = pixel_font(round(size))
        names = [self.info.labels[label] for label in self.labels]
        named = sum(not name.startswith("distractor ") for name in names)
        labels = self._people_names(grid) if self.info.people > 1 else []
        for column in range(
            0, 0 if labels else named, int(np.ceil(size / (width * np.sin(np.radians(SLANT))) - 0.05))
        ):
            label = self.labels[column]
            side = self.info.sides[label] if label < len(self.info.points) else ""
            text = spoken(names[column]).replace("left ", "L ").replace("right ", "R ")
            text = QFontMetricsF(font).elidedText(
                text, Qt.TextElideMode.ElideMiddle, LONGEST_NAME * self.scale
            )
            painter.save()
            painter.translate(grid.left() + (column + 0.5) * width, grid.bottom() + 4 * self.scale)
            painter.rotate(-SLANT)
            paint_labels(painter, [Label(0, 0, text, self.theme.side(side), size, RIGHT)])
            painter.restore()
        if named == len(names):
            return labels
        count = len(names) - named
        text = f"{count} distractors" if count * width > 70 * self.scale else f"{count} more"
        x = grid.right() - count * width / 2
        return [*labels, Label(x, grid.bottom() + 11 * self.scale, text, self.theme.muted, 10 * self.scale)]

    def _paint_scale(self, painter: QPainter) -> list[Label]:
        scale, cells = self.scale, self.cells
        bar = QRectF(cells.right() + 8 * scale, cells.top(), 7 * scale, cells.height())
        painter.drawImage(bar, heat_image(np.linspace(1, 0, 128)[:, None], self.theme.heat))
        painter.setPen(QPen(QColor(self.theme.grid), scale))
        painter.drawRect(bar)
        heights = bar.bottom() - np.sqrt(SCALE_TICKS) * bar.height()
        return [
            Label(bar.right() + 4 * scale, y, f"{tick:g}", self.theme.muted, 10 * scale, LEFT)
            for tick, y in zip(SCALE_TICKS, heights.tolist(), strict=True)
        ]

    def _joint_columns(self) -> int:
        return int((self.labels < self.info.people * len(self.info.points)).sum())

    def _cell(self, kind: str, row: int, column: int) -> QRectF:
        grid = self.grids[kind]
        width = grid.width() / len(self.labels)
        height = grid.height() / len(self.matrices[kind])
        return QRectF(grid.left() + column * width, grid.top() + row * height, width, height)
