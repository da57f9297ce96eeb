"""Numbers without names: bare text tables and NumPy arrays."""

import re
import warnings
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from model.arrays import Array
from model.errors import FileError
from model.motion.formats import array_order
from model.motion.formats.bare_columns import as_points
from model.motion.formats.capture import Capture, distinct
from model.motion.formats.cells import Row, check_whole, is_gap, is_number, read_cells, rows, split
from model.motion.formats.frame_rows import row_period, rows_as_frames
from model.motion.formats.spelling import stated_length_cm, stated_rate
from model.motion.formats.text import OPENING_LINES, Text, quoted
from model.motion.limits import check_size
from model.motion.questions import Question
from model.motion.rigs import toolbox_columns
from model.settings.source import ClipSettings

VANRIE = re.compile(r"\W*frames\s*=\s*(\d{1,9})\W+markers\s*=\s*(\d{1,9})", re.IGNORECASE)
_NUMBERED = re.compile(r"(v|var|col|column|unnamed:)?\s*\d*", re.IGNORECASE)  # as R, MATLAB and Excel head


def read_bare(text: Text, settings: ClipSettings) -> Capture:
    line, delimiter = _first_row(text)
    table = rows(text, delimiter, line - 1)
    start = list(islice(table, OPENING_LINES))
    filled = max(index + 1 for _, cells in start for index, cell in enumerate(cells) if cell.strip())
    width = max(filled, min(len(cells) for _, cells in start))  # the last point may turn up late
    check_size(text.path, 1, width // 3, line)
    titles = text.above(line)
    if _is_pandas_header(start):
        has_index = not start.pop(0)[1][0].strip()
        if has_index and settings.skip_columns == "auto":
            settings = settings.changed({"skip_columns": "1"})
    elif titles and settings.dims == "auto":
        _check_untitled(text, titles[-1], delimiter, filled)
    cells = read_cells(text, chain(start, table), width, list(range(width)), fewest=filled)
    used = np.flatnonzero(np.isfinite(cells.numbers).any(axis=0)).max(initial=filled - 1) + 1
    values = cells.numbers[:, :used]

    if counts := next(filter(None, map(VANRIE.match, titles)), None):
        capture = _vanrie(text, values, int(counts[1]), int(counts[2]))
    elif _is_data3d(text.path, values, settings):
        capture = _data3d(text, values, cells.lines)
    else:
        capture = _from_rows(text.path, values, settings, ends_empty=used < width)
    frames = len(capture.positions)
    lines = [cells.lines[frame * len(cells.lines) // frames] for frame in range(frames)]
    check_whole(text, capture.positions, capture.points, lines)
    return replace(capture, lines=lines, rate=stated_rate(titles), unit_cm=stated_length_cm(titles))


def read_npy(path: Path, settings: ClipSettings) -> Capture:
    """(frames, points, dims), or rows as in a text file."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about old or odd headers
            stored = np.lib.format.open_memmap(path, mode="r")  # never unpickles, and checks the length
    except PermissionError:
        raise
    except Exception:  # the header is parsed as a Python literal, which fails in many ways
        raise FileError(path, "this is no NumPy array of plain numbers, or it is cut short") from None
    while stored.ndim > 3 and len(stored) == 1:  # a batch of one
        stored = stored[0]
    if stored.dtype.kind not in "fiu" or stored.ndim not in (2, 3) or not stored.size:
        found = f"{stored.dtype.name} of shape {stored.shape}"
        raise FileError(path, f"expected real numbers of shape (frames, points, 2 or 3), but found {found}")
    check_size(path, max(stored.shape), stored.size // max(stored.shape) // 4)  # in whatever order they are
    with np.errstate(invalid="ignore"):  # a gap may be any kind of NaN
        values = np.array(stored, float) + 0
    if np.isinf(values).any():
        raise FileError(path, "the array holds a number that is not finite")
    capture = _from_rows(path, values, settings) if values.ndim == 2 else _from_points(path, values, settings)
    capture.positions[np.isnan(capture.positions).any(axis=-1)] = np.nan
    return replace(capture, lines=range(1, len(capture.positions) + 1))


def _from_rows(path: Path, values: Array, settings: ClipSettings, ends_empty: bool = False) -> Capture:
    values = array_order.table_by_frames(path, values, settings)
    skipped = 0 if settings.skip_columns == "auto" else int(settings.skip_columns)
    if skipped > values.shape[1] - 2:
        raise FileError(path, f"skipping {skipped} of its {values.shape[1]} columns leaves no point")
    if frames := rows_as_frames(path, values[:, skipped:], settings.frame_rows):
        return Capture(*frames)
    return as_points(path, values, settings, ends_empty)


def _from_points(path: Path, values: Array, settings: ClipSettings) -> Capture:
    points = array_order.array_by_frames(path, values, settings.order)
    check_size(path, *points.shape[:2])
    if points.shape[2] == 4 and not array_order.are_shares(points[..., 3]):
        raise FileError(path, "each point has four numbers, but the last is no confidence between 0 and 1")
    is_rated = points.shape[2] == 3 and array_order.are_rated_pixels(points)
    if is_rated and settings.dims == "auto":
        raise array_order.confidence_question(path, 2)
    if points.shape[2] == 4 or (is_rated and settings.dims == "2"):
        points = array_order.confident(points, settings)
    return Capture(distinct([""] * points.shape[1]), points[..., :2] if settings.dims == "2" else points)


def _first_row(text: Text) -> tuple[int, str]:
    """The line and the delimiter of the first row of numbers. Commas come late: they may be decimal."""
    for index, (number, line) in enumerate(text.opening):
        for delimiter in "\t;|, ":
            cells = split(text, number, line, delimiter)
            if sum(map(is_number, cells)) > 1 and all(is_number(cell) or is_gap(cell) for cell in cells):
                # Rows above that are mostly numbers are no title, but frames with a gap or a fault.
                for above, title in reversed(text.opening[:index]):
                    others = split(text, above, title, delimiter)
                    worded = sum(not (is_number(cell) or is_gap(cell)) for cell in others)
                    if len(others) != len(cells) or worded >= max(sum(map(is_number, others)), 1):
                        break
                    number = above
                return number, delimiter
    number, line = text.opening[0]
    for delimiter in "\t;|, ":
        cells = split(text, number, line, delimiter)
        words = [cell for cell in cells if not (is_number(cell) or is_gap(cell))]
        if words and sum(map(is_number, cells)) > 3 * len(words):
            advice = "remove the column, or add a header such as head_x,head_y,head_z"
            raise text.error(f"{quoted(words[0])} stands among bare numbers; {advice}", number)
    example = "a header such as time,head_x,head_y,head_z"
    raise text.error(f"found neither {example} nor a row of numbers, but {quoted(line)}", number)


def _is_pandas_header(start: list[Row]) -> bool:
    """pandas heads its columns 0, 1, 2 and so on, after an empty cell if it writes its index."""
    cells = [cell.strip() for cell in start[0][1]]
    if not cells[0]:
        return bool(cells[1]) and all(cell.isdecimal() for cell in cells[1:] if cell)  # or a frame with a gap
    names = [cell for cell in cells if cell]
    whole_numbers = all(cell.strip().isdecimal() for _, row in start[1:] for cell in row)
    return names == [str(number) for number in range(len(names))] and (len(names) > 3 or not whole_numbers)


def _check_untitled(text: Text, title: str, delimiter: str, width: int) -> None:
    """Columns with names of their own may hold anything."""
    names = [name.strip() for name in split(text, 1, title, delimiter)]
    if width > 3 and sum(map(bool, names)) == width and not all(map(_NUMBERED.fullmatch, names)):
        doubt = f"its header {quoted(title)} has no columns like head_x and head_y"
        advice = "rename them, or give --dims 2 or 3 if they hold each point's coordinates in turn"
        raise Question(text.path, doubt, advice, {"dims": "2" if width % 3 and not width % 2 else "3"})


def _vanrie(text: Text, values: Array, frames: int, markers: int) -> Capture:
    """Vanrie and Verfaillie's actions have a row for each marker, and z up."""
    if values.shape != (frames * markers, 3):
        stated = f"{frames} frames of {markers} markers take {frames * markers} rows of 3 numbers"
        raise text.error(f"{stated}, but there are {len(values)} rows of {values.shape[1]}")
    check_size(text.path, frames, markers)
    return Capture(distinct([""] * markers), values.reshape(frames, markers, 3), usual_up="z")


def _is_data3d(path: Path, values: Array, settings: ClipSettings) -> bool:
    if settings.frame_rows not in (0, 3) or settings.skip_columns != "auto" or settings.order != "auto":
        return False
    shaped_so = values.shape[1] == len(toolbox_columns()) and row_period(values) == 3
    return shaped_so or ".data3d" in path.name.lower()


def _data3d(text: Text, values: Array, lines: list[int]) -> Capture:
    """The BioMotion Toolbox has a column for each point, and three rows for each frame."""
    if len(values) % 3:
        raise text.error("data3d has three rows a frame, but the last frame is cut short", lines[-1])
    names = toolbox_columns()
    points = names if len(names) == values.shape[1] else distinct([""] * values.shape[1])
    return Capture(points, values.reshape(-1, 3, values.shape[1]).mT)
