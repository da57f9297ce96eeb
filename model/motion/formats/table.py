"""The points table: a row a frame, with the columns time, <name>_x, <name>_y and, in 3D, <name>_z."""

import re
from itertools import islice
from pathlib import Path

import numpy as np

from model.motion.axes import UNITS_CM
from model.motion.formats.capture import Capture
from model.motion.formats.cells import TITLE_LINES, check_whole, read_numbers, rows, split
from model.motion.formats.text import Text, quoted
from model.motion.limits import check_size
from model.motion.motion import Motion
from model.output import unescape, write_csv

DIGITS = 6  # after the point: a hundredth of a micrometre, or a micrometre if the numbers are metres

_UNIT = r"(?:\s*[(\[](?P<unit>\w+)[)\]])?"
_COORDINATES = [
    re.compile(rf"(?P<name>.+)[_.: ](?P<axis>[xyzXYZ]){_UNIT}"),  # head_x
    re.compile(rf"(?P<axis>[xyzXYZ])_?(?P<name>\d*){_UNIT}"),  # x1, or just x
    re.compile(rf"(?P<name>.*[a-z\d])(?P<axis>[XYZ]){_UNIT}"),  # HeadX
]
_TIME = re.compile(
    r"(?:time|t|seconds|timestamp)(?:[\s_(\[]+(?P<unit>s|secs?|seconds|ms)[)\]]?)?", re.IGNORECASE
)


def find_header(text: Text) -> tuple[int, str] | None:
    """The header's line and the delimiter: whichever name the most points with an x and a y."""
    header, most = None, 0
    for number, line in islice(text.lines(), TITLE_LINES):
        check_size(text.path, 1, max(map(line.count, ",;\t ")) // 20, number)
        if "x" not in line.lower():
            continue
        for delimiter in [*sorted(filter(line.count, ",;\t|"), key=line.count, reverse=True), " "]:
            cells = split(text, number, line, delimiter)
            named = {(m["name"].lower(), m["axis"].lower()) for m in map(_coordinate, cells) if m}
            count = sum((name, "y") in named for name, axis in named if axis == "x")
            count += count and any(_TIME.fullmatch(cell.strip()) for cell in cells)
            if count > most:
                header, most = (number, delimiter), count
            if count:
                break
    return header


def read_table(text: Text, line: int, delimiter: str) -> Capture:
    table = rows(text, delimiter, line - 1)
    _, header = next(table)
    header[0] = header[0].removeprefix("# ")  # as numpy.savetxt writes it
    if delimiter == " " and header[0] == "#":
        del header[0]
    points, columns, unit_cm = _layout(text, header, line)
    clock = next((match for cell in header if (match := _TIME.fullmatch(cell.strip()))), None)
    if clock:
        columns.append([cell.strip() for cell in header].index(clock.string))
    width = max(index for index, cell in enumerate(header) if cell.strip()) + 1
    values, lines = read_numbers(text, table, width, columns, ragged=delimiter != " ")
    time = None
    if clock:
        values, time = values[:, :-1], values[:, -1] / (1000 if (clock["unit"] or "").lower() == "ms" else 1)
    positions = values.reshape(len(values), len(points), -1)
    check_whole(text, positions, points, lines)
    return Capture(points, positions, time=time, lines=lines, unit_cm=unit_cm)


def write_table(path: Path | str, motion: Motion) -> None:
    header = ["time", *(f"{point}_{axis}" for point in motion.points for axis in "xyz"[: motion.dims])]

    timed = zip(motion.time.round(9), motion.positions, strict=True)
    write_csv(path, header, (np.append(time, positions.round(DIGITS)) for time, positions in timed))


def _coordinate(cell: str) -> re.Match[str] | None:
    cell = unescape(cell.strip())
    return next((match for pattern in _COORDINATES if (match := pattern.fullmatch(cell))), None)


def _layout(text: Text, header: list[str], line: int) -> tuple[tuple[str, ...], list[int], float]:
    """The points, their columns in the order x, y, z, and the unit. Other columns are passed over."""
    matches = [(column, match) for column, cell in enumerate(header) if (match := _coordinate(cell))]
    plain = [(column, match) for column, match in matches if match.re is _COORDINATES[0]]
    found: dict[str, dict[str, int]] = {}
    for column, match in plain or matches:
        name = match["name"] or text.path.stem
        if found.setdefault(name, {}).setdefault(match["axis"].lower(), column) != column:
            raise text.error(f"two columns are named {quoted(match.string)}", line)
    check_size(text.path, 1, len(found), line)
    axes = "xyz" if any("z" in columns for columns in found.values()) else "xy"
    for name, columns in found.items():
        if lacking := [axis for axis in axes if axis not in columns]:
            raise text.error(f"{quoted(name)} has no {lacking[0]} column", line)
    units = {(match["unit"] or "cm").lower() for _, match in plain or matches}
    if len(units) > 1:
        raise text.error(f"the columns have different units: {', '.join(sorted(units))}", line)
    order = [columns[axis] for columns in found.values() for axis in axes]
    return tuple(found), order, UNITS_CM.get(units.pop(), 1.0)
