"""TRC files: a table of markers under a few lines of header."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise
from pathlib import Path

from model.motion.axes import as_recorded, stated_unit
from model.motion.formats.capture import Capture, marker_names
from model.motion.formats.cells import Row, check_whole, is_number, read_cells, rows, split
from model.motion.formats.spelling import length_cm
from model.motion.formats.table import DIGITS
from model.motion.formats.text import Text
from model.motion.limits import check_size
from model.motion.motion import Motion
from model.output import unescape, write_csv

SIGNATURE = re.compile(r"\W*pathfiletype", re.IGNORECASE)
_HEADER = re.compile(r'\s*"?frame ?#?"?([,;\t| ])\s*"?time', re.IGNORECASE)


def read_trc(text: Text) -> Capture:
    line, delimiter = _find_header(text)
    rate, unit_cm = _stated(text, delimiter, line)
    table = rows(text, delimiter, line - 1)
    header, below = next(table), list(islice(table, 1))
    axes = [word for _, cells in below for word in " ".join(cells).lower().split() if word.startswith("x")]
    names = _names(header, len(axes))
    table = _unmixed(table if axes else chain(below, table), delimiter)
    unnamed = _unnamed(text, delimiter, below[0][0] if axes else line, len(names))
    if not names and not unnamed:
        raise text.error("there is no marker", line)
    check_size(text.path, 1, len(names) + unnamed, line)
    points = marker_names(names + [""] * unnamed)

    width = 2 + 3 * len(points)
    table = _padded(table, 2 + 3 * len(names), width)
    cells = read_cells(text, table, width, list(range(width)), fewest=width if delimiter == " " else 0)
    positions = cells.numbers[:, 2:].reshape(len(cells.lines), -1, 3)
    check_whole(text, positions, points, cells.lines)
    capture = Capture(points, positions, rate, cells.column(1), lines=cells.lines, unit_cm=unit_cm)
    return capture.of_a_laboratory("y")


def write_trc(path: Path | str, motion: Motion) -> None:
    """In the axes and the unit that the motion was recorded in."""
    unit, motion = stated_unit(motion)
    rate, count = round(motion.rate, 6), len(motion.points)
    keys = "DataRate CameraRate NumFrames NumMarkers Units OrigDataRate OrigDataStartFrame OrigNumFrames"
    header: list[Sequence[object]] = [
        keys.split(),
        [rate, rate, len(motion), count, unit, rate, 1, len(motion)],
        ["Frame#", "Time", *(cell for point in motion.points for cell in (point, "", ""))],
        ["", "", *(f"{axis}{number}" for number in range(1, count + 1) for axis in "XYZ")],
        [],
    ]
    timed = enumerate(zip(motion.time.round(9).tolist(), as_recorded(motion), strict=True), 1)
    # A row ends with a tab, since OpenSim drops a last cell that is empty.
    frames = ([number, time, *frame.round(DIGITS).ravel().tolist(), ""] for number, (time, frame) in timed)
    write_csv(path, ["PathFileType", "4", "(X/Y/Z)", Path(path).name], chain(header, frames), "\t")


def _find_header(text: Text) -> tuple[int, str]:
    for number, line in text.opening:
        if match := _HEADER.match(line):
            return number, "\t" if match[1] == " " and "\t" in line else match[1]
    raise text.error("this is no TRC file, or it is cut short: no line begins with Frame# and Time")


def _stated(text: Text, delimiter: str, header_line: int) -> tuple[float | None, float | None]:
    """The rate, and the unit in cm. The stated counts are so often wrong that only the rows count."""
    above = [
        (line, " ".join(cells).lower().split()) for line, cells in islice(rows(text, delimiter), header_line)
    ]
    for (_, keys), (line, words) in pairwise(above):
        given = dict(zip(keys, words, strict=False))
        if "datarate" in given:
            return text.rate(given["datarate"], "DataRate", line), length_cm(given.get("units", ""))
    return None, None


def _names(header: Row, count: int) -> list[str]:
    """A name stands over the first of its three columns. The row X1 Y1 Z1 also counts those left empty."""
    cells = [unescape(cell.strip()) for cell in header[1]]
    cells = [*cells[0].split(), *cells[1:]][2:] if "time" in cells[0].lower() else cells[2:]
    while cells and not cells[-1]:
        cells.pop()
    names = [cell for cell in cells if cell] if any(cells[1::3] + cells[2::3]) else cells[::3]
    return names + [""] * (count - len(names))


def _unnamed(text: Text, delimiter: str, after: int, named: int) -> int:
    """The most markers in any row beyond those of the header. A raw capture appends them as it sees them."""
    most = named
    for number, line in text.lines(after):
        filled = line.rstrip(f'{delimiter} "')
        if filled.count(delimiter) >= 2 + 3 * most:
            _, cells = next(_unmixed(iter([(number, split(text, number, filled, delimiter))]), delimiter))
            if len(cells) % 3 == 2 and is_number(cells[-1]):
                most = max(most, len(cells) // 3)
    return most - named


def _padded(table: Iterator[Row], named: int, width: int) -> Iterator[Row]:
    """A row that has all the named markers' cells is whole, however few unnamed ones follow."""
    for line, cells in table:
        yield line, cells + [""] * (width - len(cells)) if len(cells) >= named else cells


def _unmixed(table: Iterator[Row], delimiter: str) -> Iterator[Row]:
    """Among tabs, spaces part cells too, but only a tab makes an empty one."""
    for line, cells in table:
        if delimiter == "\t" and " " in "".join(cells):
            cells = [word for cell in cells for word in cell.split() or [""]]
        yield line, cells
