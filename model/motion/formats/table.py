"""The points table: columns such as time, head_x, head_y and head_z. Exporters' tables are read as one.

It may have up to 100 title lines, which can state the unit or the rate. Rotations, velocities and other
columns are passed over. A leap in a `frame` column is a leap in time.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from model.motion.axes import UP_AXES, as_recorded, unit_name
from model.motion.formats import spelling
from model.motion.formats.capture import LEAST_CONFIDENCE, Capture, marker_names
from model.motion.formats.cells import Cells, check_whole, is_gap, is_number, read_cells
from model.motion.formats.clocks import find_clocks
from model.motion.formats.columns import PointColumns, find_points, is_identity, is_trial
from model.motion.formats.frame_rows import rows_as_frames
from model.motion.formats.header import Table
from model.motion.formats.long_table import gathered
from model.motion.formats.text import Text, quoted
from model.motion.limits import check_size
from model.motion.motion import Motion
from model.motion.questions import Question
from model.output import unescape, write_csv
from model.settings.source import ClipSettings

DIGITS = 6  # after the point: a hundredth of a micrometre, or a micrometre if the numbers are metres
MOST_CANDIDATES = 4  # columns of unknown meaning that are tried as the name of a row's point
FEW_ROWS = 10  # of which the last may be the sum of the others by chance
FACTS = {"unit": "unit", "units": "unit", "up": "up", "handedness": "handedness"}  # columns of one value
_WHOLE = re.compile(r"\s*\d+([.,]0+)?\s*")


def read_table(
    text: Text, table: Table, settings: ClipSettings, least_confidence: float = LEAST_CONFIDENCE
) -> Capture:
    points, axes = _points(text, table)
    if not (first := next(table.rows, None)):
        raise text.error("there are no frames")
    width = max(column for column, cell in enumerate(table.header) if cell.strip()) + 1
    example = first[1] + [""] * width
    coordinates = [point.axes[axis] for point in points for axis in axes]
    rated = {k: point.confidence for k, point in enumerate(points) if point.confidence is not None}
    rated = {
        k: column for k, column in rated.items() if is_number(example[column]) or is_gap(example[column])
    }
    taken = {*coordinates, *rated.values()}
    others = {column: table.header[column].strip() for column in range(width) if column not in taken}
    clocks = find_clocks(text, others, (first[0], example), needed=not settings.rate)
    facts = {column: fact for column, name in others.items() if (fact := _fact(name))}
    unknown = {column: name for column, name in others.items() if column not in (*clocks.columns, *facts)}
    identities = _identities(unknown, example, len(points))
    candidates = _candidates(unknown, example, identities)

    numeric = [*coordinates, *rated.values(), *clocks.numeric]
    worded = [*clocks.worded, *facts, *identities, *candidates]
    fewest = 0 if table.ragged else width
    cells = read_cells(text, chain([first], table.rows), width, numeric, worded, fewest=fewest)
    _check_last_row(text, cells, bool(clocks.numeric))
    names = tuple(point.name for point in points)
    positions = cells.numbers[:, : len(coordinates)].reshape(-1, len(points), len(axes))
    check_whole(text, positions, [name or "the point" for name in names], cells.lines)
    for point, column in rated.items():
        positions[cells.column(column) < (settings.least_confidence or least_confidence), point] = np.nan

    capture = clocks.timed(text, cells, Capture(names, positions, lines=cells.lines))
    named = {others[column]: cells.words[column] for column in identities}
    capture = gathered(text, capture, named, [cells.words[column] for column in candidates])
    if capture.positions.shape[1] == 1 and not clocks.columns:
        capture = _without_clock(text, capture, settings)
    names = tuple(name or text.path.stem for name in capture.points)
    stated = _values(text, cells, facts)
    if table.is_plain and len(capture.positions) == len(positions):
        # The numbers stay as written, unless a column `up` shows that they are in a laboratory's axes.
        capture = replace(capture, points=names, by_the_body=stated.get("up") in UP_AXES)
    else:
        capture = replace(capture, points=marker_names(names))
    unit = _unit(text, table, points) or stated.get("unit", "")
    if settings.unit == "auto" and not (spelling.length_cm(unit) or spelling.is_arbitrary(unit)):
        raise Question(
            text.path, f"its unit {quoted(unit)} is no known length", "give --unit", {"unit": "cm"}
        )
    return _with_facts(text, table, capture, spelling.length_cm(unit), stated)


def write_table(path: Path | str, motion: Motion, *, recorded: bool = False) -> None:
    """In cm with y up, or else as `recorded`, with last columns that say how if that is another way."""
    header = ["time", *(f"{point}_{axis}" for point in motion.points for axis in "xyz"[: motion.dims])]
    positions = as_recorded(motion) if recorded else motion.positions
    timed = zip(motion.time.round(9), positions, strict=True)
    frames = (np.append(time, frame.round(DIGITS)) for time, frame in timed)
    if not recorded or (motion.unit_cm, motion.up, motion.left_handed) == (1, "y", False):
        write_csv(path, header, frames)
        return
    facts = {"unit": unit_name(motion.unit_cm), "up": motion.up}
    if motion.left_handed:
        facts["handedness"] = "left"
    write_csv(path, [*header, *facts], ([*frame.tolist(), *facts.values()] for frame in frames))


def _points(text: Text, table: Table) -> tuple[list[PointColumns], str]:
    """The points, and the axes that each of them has."""
    if not (points := find_points(table.header)):
        raise text.error("the header names no position with an x and a y", table.line)
    check_size(text.path, 1, len(points), table.line)
    axes = "xyz" if any("z" in point.axes for point in points) else "xy"
    for point in points:
        if point.repeated:
            raise text.error(f"two columns are named {quoted(point.repeated)}", table.line)
        if lacking := [axis for axis in axes if axis not in point.axes]:
            raise text.error(f"{quoted(point.name)} has no {lacking[0]} column", table.line)
    return points, axes


def _check_last_row(text: Text, cells: Cells, is_numbered: bool) -> None:
    """A footer or a spreadsheet's totals would pass for a frame, where a column of words comes first."""
    frames, last = cells.numbers[:-1], cells.numbers[-1]
    is_total = (
        len(frames) > FEW_ROWS and np.isclose(np.nansum(frames, axis=0) / (last + 1e-12), 1).mean() > 0.5
    )
    if is_total or (is_numbered and len(frames) and np.isnan(last).all()):
        raise text.error("the last row is no frame, but a total or a note; remove it", cells.lines[-1])


def _identities(unknown: dict[int, str], example: Sequence[str], points: int) -> list[int]:
    """The columns that may tell the rows of one frame apart: by their names, or else by holding words."""
    named = [column for column, name in unknown.items() if is_identity(name)]
    if named or points > 1:
        return named
    return [column for column in unknown if not (is_number(example[column]) or is_gap(example[column]))]


def _candidates(unknown: dict[int, str], example: Sequence[str], identities: list[int]) -> list[int]:
    """The columns of words or whole numbers that may do so under a name that is not known."""
    others = [column for column, name in unknown.items() if column not in identities and not is_trial(name)]
    labels = [k for k in others if not is_number(example[k]) or _WHOLE.fullmatch(example[k])]
    return labels[:MOST_CANDIDATES]


def _without_clock(text: Text, capture: Capture, settings: ClipSettings) -> Capture:
    """Under x, y, z alone, the rows may be one point's frames or each frame's points."""
    frames = rows_as_frames(text.path, capture.positions[:, 0], settings.frame_rows)
    return capture if frames is None else Capture(*frames)


def _unit(text: Text, table: Table, points: list[PointColumns]) -> str:
    units = {unit: spelling.length_cm(unit) for point in points for unit in point.units}
    if len(set(units.values())) > 1:
        raise text.error(f"the columns have different units: {', '.join(sorted(units))}", table.line)
    return min(units, default="")


def _fact(name: str) -> str:
    return "rate" if spelling.is_rate(name) else FACTS.get(name.lower(), "")


def _values(text: Text, cells: Cells, facts: dict[int, str]) -> dict[str, str]:
    """What columns such as unit say, where they say the same in every row that they fill."""
    stated = {}
    for column, fact in facts.items():
        values = {unescape(word).lower() for word in set(cells.words[column])} - {""}
        if fact == "unit" and len(set(map(spelling.length_cm, values))) > 1:
            raise text.error(f"the rows have different units: {', '.join(map(quoted, sorted(values)[:3]))}")
        if len(values) == 1 or (values and fact == "unit"):
            stated[fact] = min(values)
    return stated


def _with_facts(
    text: Text, table: Table, capture: Capture, unit_cm: float | None, facts: dict[str, str]
) -> Capture:
    titles = text.above(table.line)
    rate = spelling.stated_rate([f"fps {facts.get('rate')}", *titles])
    unit_cm = unit_cm or spelling.stated_length_cm(titles)
    return replace(
        capture,
        rate=rate,
        unit_cm=unit_cm,
        up=facts["up"] if facts.get("up") in UP_AXES else None,
        left_handed=True if facts.get("handedness") == "left" and "up" in facts else None,
    )
