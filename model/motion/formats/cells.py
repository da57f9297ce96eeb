"""Rows of cells as spreadsheets save them, and the numbers in them."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from model.arrays import Array
from model.motion.formats.text import OPENING_LINES, Text, quoted
from model.motion.limits import MAX_FRAMES, MAX_NUMBER, check_size

# As R, Excel, MATLAB, Python and C write them.
GAPS = frozenset(["", "nan", "nan(ind)", "-nan(ind)", "na", "<na>", "n/a", "#n/a", "#nv", "null", "none"])
DELIMITERS = ",;\t|"
CELLS_AT_ONCE = 100_000
ROWS_AT_ONCE = 256  # more would live long enough to busy the garbage collector
# Thousands are surely meant only where another mark follows, as in 1,702.25.
_GROUPED = re.compile(r"[-+]?\d{1,3}(?P<mark>[,.'\s])\d{3}(?:(?P=mark)\d{3})*(?!(?P=mark))[.,]\d+")
_TYPOGRAPHY = str.maketrans("−", "-", "\u00a0\u202f")  # a minus sign, and the spaces that group thousands

Row = tuple[int, list[str]]  # its line and its cells


def rows(text: Text, delimiter: str, after: int = 0) -> Iterator[Row]:
    """The rows that hold something."""
    lines = (line for _, block in text.blocks(after) for line in block)
    return _rows(text, lines, delimiter, after)


def split(text: Text, number: int, line: str, delimiter: str) -> list[str]:
    """The cells of one line."""
    return next(_rows(text, [line], delimiter, number - 1), (number, []))[1]


def _rows(text: Text, lines: Iterable[str], delimiter: str, after: int) -> Iterator[Row]:
    """A space as delimiter stands for any run of blanks."""
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield after + reader.line_num, cells
    except csv.Error as error:
        raise text.error(f"the row cannot be split into cells: {error}", after + reader.line_num) from None


@dataclass(frozen=True)
class Cells:
    numbers: Array  # (rows, numeric columns), NaN where a cell is empty
    numeric: list[int]  # the columns that these are
    words: dict[int, list[str]]  # by column
    lines: list[int]  # of each row

    def column(self, column: int) -> Array:
        return self.numbers[:, self.numeric.index(column)]


def read_cells(
    text: Text,
    table: Iterator[Row],
    width: int,
    numeric: list[int],
    worded: Sequence[int] = (),
    *,
    fewest: int,
) -> Cells:
    """A row may leave off empty cells at its end, down to the `fewest`."""
    points = len(numeric) // 4  # at least, since each may have a confidence
    if text.content.count("\n") > MAX_FRAMES:  # counting rows is far quicker than parsing them
        filled = sum(1 for _, line in text.lines(OPENING_LINES) if line.strip(",; \t"))
        check_size(text.path, filled, points)
    parser, blocks, lines = _Parser(text), [], list[int]()
    words: dict[int, list[str]] = {column: [] for column in worded}
    while block := list(islice(table, min(CELLS_AT_ONCE // width + 1, ROWS_AT_ONCE))):
        for line, cells in block:
            if len(cells) != width:
                _fit(text, line, cells, width, fewest)
        blocks.append(parser.parse(block, numeric))
        for column, found in words.items():
            found += [cells[column].strip() for _, cells in block]
        lines += [line for line, _ in block]
        check_size(text.path, len(lines), points)
    if not blocks:
        raise text.error("there are no frames")
    return Cells(np.concatenate(blocks), numeric, words, lines)


def _fit(text: Text, line: int, cells: list[str], width: int, fewest: int) -> None:
    if len(cells) < (fewest or width) and line == text.unfinished_line:
        raise text.error(f"the file is cut short: the row has {len(cells)} of {width} cells", line)
    if any(map(str.strip, cells[width:])) or len(cells) < fewest:
        raise text.error(f"the row has {len(cells)} cells, but the table has {width} columns", line)
    cells += [""] * (width - len(cells))


def check_whole(text: Text, positions: Array, points: Sequence[str], lines: list[int]) -> None:
    """A point has all its coordinates or none."""
    gaps = np.isnan(positions)
    if (partial := np.argwhere(gaps.any(axis=-1) != gaps.all(axis=-1))).size:
        frame, point = partial[0]
        hint = "; the file may be cut short" if frame == len(lines) - 1 else ""
        raise text.error(f"{quoted(points[point])} has only some of its coordinates{hint}", lines[frame])


def is_gap(cell: str) -> bool:
    return cell.strip().lower() in GAPS


def is_number(cell: str) -> bool:
    try:
        float(_plain(cell))
    except ValueError:
        return False
    return True


class _Parser:
    """Reads decimal points or decimal commas. With both in one file, either might group thousands."""

    def __init__(self, text: Text) -> None:
        self.text, self.marks = text, set[str]()

    def parse(self, block: list[Row], columns: list[int]) -> Array:
        joined = "\n".join([cells[column] or "nan" for _, cells in block for column in columns])
        marks = self.marks | {mark for mark in ".," if mark in joined}
        try:
            values = np.array(joined.replace(",", ".").split("\n"), float).reshape(len(block), len(columns))
            if len(marks) < 2 and not (np.abs(values) >= MAX_NUMBER).any():
                self.marks = marks
                return values
        except ValueError:
            pass
        return np.array([[self._cell(cells[k], k, line) for k in columns] for line, cells in block])

    def _cell(self, cell: str, column: int, line: int) -> float:
        if is_gap(cell):
            return math.nan
        if grouped := _GROUPED.fullmatch(cell.strip()):
            cell = cell.replace(grouped["mark"], "")
        self.marks |= {mark for mark in ".," if mark in cell}
        if len(self.marks) == 2 and is_number(cell.replace(",", "").replace(".", "")):
            cause = "the numbers have both points and commas; save them without thousands separators"
            raise self.text.error(f"{quoted(cell)} in column {column + 1} is ambiguous: {cause}", line)
        return self.text.number(_plain(cell) if is_number(cell) else cell, f"column {column + 1}", line)


def _plain(cell: str) -> str:
    return cell.replace(",", ".").translate(_TYPOGRAPHY)
