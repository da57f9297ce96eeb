"""TRC files: a table of markers under a few lines of header."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise
from pathlib import Path

import numpy as np

from model.motion.axes import UNITS_CM, as_recorded, stated_unit
from model.motion.formats.capture import Capture, marker_names, zeros_as_gaps
from model.motion.formats.cells import TITLE_LINES, Row, check_whole, read_numbers, rows
from model.motion.formats.table import DIGITS
from model.motion.formats.text import Text
from model.motion.limits import check_size
from model.motion.motion import DEFAULT_RATE, Motion
from model.output import unescape, write_csv

_HEADER = re.compile(r'\s*"?frame ?#?"?([,;\t| ])\s*"?time', re.IGNORECASE)


def read_trc(text: Text) -> Capture:
    line, delimiter = _find_header(text)
    rate, unit_cm = _stated(text, delimiter, line)
    table = rows(text, delimiter, line - 1)
    header, below = next(table), list(islice(table, 1))
    axes = [word for _, cells in below for word in " ".join(cells).lower().split() if word.startswith("x")]
    points = _points(text, header, len(axes))
    table = _unmixed(table if axes else chain(below, table), delimiter)
    width = 2 + 3 * len(points)
    values, lines = read_numbers(text, table, width, list(range(1, width)), ragged=delimiter != " ")
    positions = values[:, 1:].reshape(len(values), -1, 3)
    check_whole(text, positions, points, lines)

    # Times are written to three decimals or fewer, so the stated rate is the better clock where they agree.
    time = values[:, 0]
    regular = rate > 1e-6 and not (np.abs(time - time[0] - np.arange(len(time)) / rate) > 0.0101).any()
    return Capture(
        points,
        zeros_as_gaps(positions),
        rate if regular else DEFAULT_RATE,
        None if regular else time,
        lines,
        unit_cm=unit_cm or UNITS_CM["mm"],
        unit_is_sure=unit_cm is not None,
        up_is_sure=False,
    )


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
    frames = ([number, time, *frame.round(DIGITS).ravel().tolist()] for number, (time, frame) in timed)
    write_csv(path, ["PathFileType", "4", "(X/Y/Z)", Path(path).name], chain(header, frames), "\t")


def _find_header(text: Text) -> tuple[int, str]:
    for number, line in islice(text.lines(), TITLE_LINES):
        if match := _HEADER.match(line):
            return number, "\t" if match[1] == " " and "\t" in line else match[1]
    raise text.error("this is no TRC file, or it is cut short: no line begins with Frame# and Time")


def _stated(text: Text, delimiter: str, header_line: int) -> tuple[float, float | None]:
    """The rate or 0, and the unit in cm. The stated counts are so often wrong that only the rows count."""
    above = [
        (line, " ".join(cells).lower().split()) for line, cells in islice(rows(text, delimiter), header_line)
    ]
    for (_, keys), (line, words) in pairwise(above):
        given = dict(zip(keys, words, strict=False))
        if "datarate" in given:
            rate = text.number(given["datarate"].replace(",", "."), "DataRate", line)
            return rate, UNITS_CM.get(given.get("units", ""))
    return 0, None


def _points(text: Text, header: Row, count: int) -> tuple[str, ...]:
    """A name stands over the first of its three columns. The row X1 Y1 Z1 also counts the unnamed."""
    line, cells = header[0], [unescape(cell.strip()) for cell in header[1]]
    cells = [*cells[0].split(), *cells[1:]][2:] if "time" in cells[0].lower() else cells[2:]
    while cells and not cells[-1]:
        cells.pop()
    names = [cell for cell in cells if cell] if any(cells[1::3] + cells[2::3]) else cells[::3]
    names += [""] * (count - len(names))
    if not names:
        raise text.error("the header names no marker", line)
    check_size(text.path, 1, len(names), line)
    return marker_names(names)


def _unmixed(table: Iterator[Row], delimiter: str) -> Iterator[Row]:
    """Among tabs, spaces part cells too, but only a tab makes an empty one."""
    for line, cells in table:
        if delimiter == "\t" and " " in "".join(cells):
            cells = [word for cell in cells for word in cell.split() or [""]]
        yield line, cells
