"""The TSV files of Qualisys Track Manager: lines of KEY and value, perhaps a header, then the frames."""

import re
from dataclasses import replace
from itertools import chain

from model.motion.formats.capture import Capture, distinct
from model.motion.formats.cells import Row, is_gap, is_number, rows
from model.motion.formats.header import Table
from model.motion.formats.table import read_table
from model.motion.formats.text import Text, quoted
from model.settings.source import ClipSettings

SIGNATURE = re.compile(r'\W*no_of_frames"?(?P<delimiter>[,;\t|]| (?! *[,;\t|]))', re.IGNORECASE)


def read_qualisys(text: Text, delimiter: str, settings: ClipSettings) -> Capture:
    table = rows(text, delimiter)
    facts: dict[str, Row] = {}
    for line, cells in table:
        if facts and (is_number(cells[0]) or is_gap(cells[0]) or _is_header(cells)):
            break
        facts[cells[0].strip().upper()] = line, [cell.strip() for cell in cells[1:] if cell.strip()]
    else:
        raise text.error("there are no frames")
    kind = "".join(facts.get("DATA_INCLUDED", (0, ["3D"]))[1][:1])
    if not kind.upper().startswith("3D"):
        raise text.error(f"it holds {quoted(kind)} data; export the 3D data from QTM")

    if _is_header(cells):
        found = Table(line, cells, table)
    else:
        names = facts.get("MARKER_NAMES", (0, []))[1]
        found = Table(line, _header(text, names, (line, cells)), chain([(line, cells)], table))
    capture = read_table(text, found, settings)
    rate_line, rate = facts.get("FREQUENCY", (0, []))
    stated = rate and is_number(rate[0])  # it is EXT under an external trigger
    capture = replace(
        capture,
        rate=text.rate(rate[0], "FREQUENCY", rate_line) if stated else None,
        time_unit=1.0,
        unit_cm=0.1,
    )
    return capture.of_a_laboratory("z")


def _is_header(cells: list[str]) -> bool:
    first = cells[0].strip().lower()
    return first in ("frame", "time") or first.endswith(" x")


def _header(text: Text, names: list[str], first: Row) -> list[str]:
    """Frame and time are optional, and so is each marker's type after its coordinates."""
    line, cells = first
    width = max(column for column, cell in enumerate(cells) if cell.strip()) + 1
    typed = not all(is_number(cell) or is_gap(cell) for cell in cells)
    parts = ("x", "y", "z", "kind")[: 3 + typed]
    columns = [f"{name}_{part}" for name in distinct(names) for part in parts]
    leading = width % len(parts)  # the last markers' cells may be empty
    if not names or leading not in (0, 2) or not width <= leading + len(columns) <= len(cells):
        cause = f"its {width} columns do not fit its {len(names)} marker names; export with column headers"
        raise text.error(cause, line)
    return ["frame", "time"][:leading] + columns
