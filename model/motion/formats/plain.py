"""Bare numbers without names: a row a frame, the BioMotion Toolbox's data3d, and NumPy arrays."""

import warnings
from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np

from model.arrays import Array
from model.errors import FileError
from model.geometry import distances
from model.motion.formats.capture import Capture, distinct
from model.motion.formats.cells import GAPS, TITLE_LINES, check_whole, is_number, read_numbers, rows, split
from model.motion.formats.text import Text, quoted
from model.motion.limits import check_size
from model.motion.rigs import toolbox_columns

CLEARLY = 2  # times more rigid in one reading of the columns than in the other


def read_plain(text: Text, dims: str) -> Capture:
    first_line, delimiter = _first_row(text)
    table = rows(text, delimiter, first_line - 1)
    start = list(islice(table, TITLE_LINES))
    width = max(index + 1 for _, cells in start for index, cell in enumerate(cells) if cell.strip())
    check_size(text.path, 1, width // 3, first_line)
    values, lines = read_numbers(text, chain(start, table), width, list(range(width)), ragged=False)

    named_so = ".data3d" in text.path.name.lower()
    if named_so or (dims != "2" and width == len(toolbox_columns()) and not _is_clock(values[:, 0])):
        return _data3d(text, values, lines)
    time = None
    for _ in ("a frame number", "a time"):
        if values.shape[1] > 2 and _is_clock(values[:, 0]):
            time = time if (np.diff(values[:, 0]) == 1).all() else values[:, 0]
            values = values[:, 1:]
    capture = _capture(text.path, _as_points(text.path, values, dims), time, lines)
    check_whole(text, capture.positions, capture.points, lines)
    return capture


def read_npy(path: Path, dims: str) -> Capture:
    """(frames, points, dims), or (frames, points times dims)."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about old or odd headers
            stored = np.lib.format.open_memmap(path, mode="r")  # never unpickles, and checks the length
    except PermissionError:
        raise
    except Exception:  # the header is parsed as a Python literal, which fails in many ways
        raise FileError(path, "this is no NumPy array of plain numbers, or it is cut short") from None
    shaped = stored.ndim == 2 or (stored.ndim == 3 and stored.shape[2] in (2, 3))
    if stored.dtype.kind not in "fiu" or not shaped or not stored.size:
        found = f"{stored.dtype.name} of shape {stored.shape}"
        raise FileError(path, f"expected real numbers of shape (frames, points, 2 or 3), but found {found}")
    check_size(path, len(stored), stored[0].size // (stored.shape[2] if stored.ndim == 3 else 3))
    with np.errstate(invalid="ignore"):  # a gap may be any kind of NaN
        values = np.array(stored, float) + 0
    positions = values if values.ndim == 3 else _as_points(path, values, dims)
    positions[np.isnan(positions).any(axis=-1)] = np.nan
    return _capture(path, positions)


def _first_row(text: Text) -> tuple[int, str]:
    """The line and the delimiter of the first row of numbers. Commas come late: they may be decimal."""
    opening = list(islice(text.lines(), TITLE_LINES))
    for index, (number, line) in enumerate(opening):
        for delimiter in "\t;|, ":
            cells = split(text, number, line, delimiter)
            if sum(map(is_number, cells)) > 1 and all(
                is_number(c) or c.strip().lower() in GAPS for c in cells
            ):
                # Rows above that are half numbers are no title, but frames with a fault to be named.
                for above, title in reversed(opening[:index]):
                    others = split(text, above, title, delimiter)
                    if len(others) != len(cells) or 2 * sum(map(is_number, others)) < len(cells):
                        break
                    number = above
                return number, delimiter
    example = "a header such as time,head_x,head_y,head_z"
    raise text.error(
        f"found neither {example} nor a row of numbers, but {quoted(opening[0][1])}", opening[0][0]
    )


def _is_clock(column: Array) -> bool:
    """Whether it rises in even steps, give or take their rounding."""
    steps = np.diff(column)
    if len(steps) < 2 or not (steps.min() > 0 and column[0] >= 0):
        return False
    return bool(np.abs(column - np.linspace(column[0], column[-1], len(column))).max() < 0.15 * steps.mean())


def _data3d(text: Text, values: Array, lines: list[int]) -> Capture:
    """A column for each point, and three rows for each frame."""
    if len(values) % 3:
        raise text.error("data3d has three rows a frame, but the last frame is cut short", lines[-1])
    positions = values.reshape(-1, 3, values.shape[1]).transpose(0, 2, 1)
    names = toolbox_columns()
    points = names if len(names) == values.shape[1] else distinct([""] * values.shape[1])
    check_whole(text, positions, points, lines[::3])
    return Capture(points, positions, unit_is_sure=False, up_is_sure=False)


def _as_points(path: Path, values: Array, dims: str) -> Array:
    """(frames, points, dims). Where both 2 and 3 divide the columns, the limbs must tell which is meant."""
    width = values.shape[1]
    tried = (2, 3) if dims == "auto" else (int(dims),)
    readings = [values.reshape(len(values), -1, count) for count in tried if width % count == 0]
    if not readings:
        raise FileError(
            path, f"{width} columns do not make points of {' or '.join(map(str, tried))} coordinates"
        )
    if len(readings) == 1:
        return readings[0]
    slack = [_slack(reading) for reading in readings]
    if not CLEARLY * min(slack) < max(slack) or np.isnan(slack).any():
        choices = f"{width // 2} points in 2D or {width // 3} in 3D"
        raise FileError(path, f"the {width} columns may be {choices}; add a header, or give --dims")
    return readings[np.argmin(slack)]


def _slack(positions: Array) -> float:
    """How much a point's steadiest distance to another varies: next to nothing, if limbs join them."""
    sample = positions[:: len(positions) // 50 + 1, :60]
    with np.errstate(all="ignore"):
        spans = distances(sample)
        seen = np.isfinite(spans).sum(axis=0)
        mean = np.nansum(spans, axis=0) / seen
        variation = np.sqrt(np.nansum((spans - mean) ** 2, axis=0) / (seen - 1))
    np.fill_diagonal(variation, np.nan)
    return float(np.mean(np.fmin.reduce(variation, axis=1)))


def _capture(path: Path, positions: Array, time: Array | None = None, lines: Sequence[int] = ()) -> Capture:
    count = positions.shape[1]
    check_size(path, len(positions), count)
    points = (path.stem,) if count == 1 else distinct([""] * count)
    return Capture(points, positions, time=time, lines=lines, unit_is_sure=False, up_is_sure=False)
