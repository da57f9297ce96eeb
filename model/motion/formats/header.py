"""Finds the header of a points table, which may lie under a title and span several rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from model.motion.formats.cells import DELIMITERS, Row, is_gap, is_number, rows, split
from model.motion.formats.columns import (
    are_bare_axes,
    find_points,
    is_plainly_named,
    joined_header,
    with_units,
)
from model.motion.formats.spelling import is_time, length_cm
from model.motion.formats.text import Text
from model.motion.limits import check_size

HEADER_ROWS = 4  # above that of the axes, as Visual3D has


@dataclass(frozen=True)
class Table:
    line: int  # of the header
    header: list[str]
    rows: Iterator[Row]  # those below it
    ragged: bool = True  # whether rows may leave off empty cells at their end, as some spreadsheets do
    is_plain: bool = False  # whether it is headed as a points table is, and not in another program's way


def find_table(text: Text) -> Table | None:
    if not (found := _find_header(text)):
        return None
    line, delimiter = found
    table = rows(text, delimiter, line - 1)
    _, header = next(table)
    header[0] = header[0].removeprefix("# ")  # as numpy.savetxt writes it
    if delimiter == " " and header[0] == "#":
        del header[0]
    below = list(islice(table, 3))
    if delimiter == " " and below and len(below[0][1]) == len(header) + 1 and below[0][1][0] == "1":
        header.insert(0, "")  # R numbers its rows, and gives that column no name
    above = [split(text, *title, delimiter) for title in text.opening if title[0] < line][-HEADER_ROWS:]

    is_plain = not are_bare_axes(header) and is_plainly_named(header)
    if are_bare_axes(header):
        if _is_sorted_by_axis(header) and below and not is_number(below[0][1][0]):
            header = joined_header(below.pop(0)[1], header)  # as pandas writes a pivoted table
        else:
            header = joined_header(_names_above(above, header), header)
            header = with_units(header, next((row for row in above if _are_units(row)), []))
        if below and _is_wording(cells := below[0][1]) and not "".join(cells[1:]).strip():
            header[0] = below.pop(0)[1][0]  # the name of pandas's index
    elif names := _names_above(above, header):
        header = _named_from_above(names, header)
    if below and _are_units(below[0][1]):
        header = with_units(header, below.pop(0)[1])
    return Table(line, header, chain(below, table), ragged=delimiter != " ", is_plain=is_plain)


def _find_header(text: Text) -> tuple[int, str] | None:
    """The line and the delimiter that name the most points."""
    header, most = None, 0
    for number, line in text.opening:
        check_size(text.path, 1, max(map(line.count, ",;\t ")) // 20, number)
        if "x" not in line.lower() or "y" not in line.lower():
            continue
        for delimiter in [*sorted(filter(line.count, DELIMITERS), key=line.count, reverse=True), " "]:
            cells = split(text, number, line, delimiter)
            count = sum(point.is_whole for point in find_points(cells))
            count += count and are_bare_axes(cells) + any(map(is_time, cells))
            if count and count >= most and not any(map(is_number, cells)):
                header, most = (number, delimiter), count
            if count:
                break
    return header


def _names_above(above: list[list[str]], header: list[str]) -> list[str]:
    """The row with the most different names over the x columns. A row with few is a title."""
    starts = [column for column, cell in enumerate(header) if cell.strip()[:1] in ("x", "X")]
    best, most = [], 0
    for names in above:
        named = [name for column in starts if column < len(names) and (name := names[column].strip())]
        if (
            len(named) > 1
            and 2 * len(named) >= len(starts)
            and len(set(named)) >= most
            and not _are_units(names)
        ):
            best, most = names, len(set(named))
    return best


def _named_from_above(names: list[str], header: list[str]) -> list[str]:
    """Names over X1, Y1, Z1, X2 and so on."""
    points = find_points(header)
    if not all(point.name.isdecimal() for point in points):
        return header
    axes = {column: axis for point in points for axis, column in point.axes.items()}
    return joined_header(names, [axes.get(column, cell) for column, cell in enumerate(header)])


def _is_sorted_by_axis(header: list[str]) -> bool:
    axes = "".join(cell.strip().lower() for cell in header if cell.strip().lower() in ("x", "y", "z"))
    return "xx" in axes


def _are_units(cells: list[str]) -> bool:
    """Whether most are. A marker may be called M, too."""
    units = [bool(length_cm(cell)) or cell.strip("()[] ") in ("px", "-") for cell in cells if cell.strip()]
    return _is_wording(cells) and 3 * sum(units) > len(units)


def _is_wording(cells: list[str]) -> bool:
    return not any(map(is_number, cells)) and not all(map(is_gap, cells))
