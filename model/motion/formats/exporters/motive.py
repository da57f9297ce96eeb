"""The CSV files of OptiTrack Motive: a line of facts, then rows for type, name, ID, quantity and axis."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from model.motion.formats.capture import Capture
from model.motion.formats.cells import Row, rows
from model.motion.formats.columns import joined_header
from model.motion.formats.header import Table
from model.motion.formats.spelling import length_cm
from model.motion.formats.table import read_table
from model.motion.formats.text import OPENING_LINES, Text
from model.settings.source import ClipSettings

# The line of facts; or that of the types, since people delete the first.
SIGNATURE = re.compile(
    r'\W*(format version|type(?=\W+(rigid body|bone|marker)\W.*\2))"?\s*(?P<delimiter>[,;\t|])', re.IGNORECASE
)
# The same marker may be there as measured, and again where the fitted body expects it.
KINDS = (("marker",), ("bone marker", "rigid body marker"), ("bone", "rigid body"))


def read_motive(text: Text, delimiter: str, settings: ClipSettings) -> Capture:
    table = rows(text, delimiter)
    head = _head(text, table)
    facts_line, pairs = head.get("format version", (0, []))
    facts = dict(zip(map(str.lower, pairs[::2]), pairs[1::2], strict=False))
    line, axes = head["frame"]
    kinds, names, quantities = ([*head[row][1], *[""] * len(axes)] for row in ("type", "name", "quantity"))

    positions = [column for column in range(2, len(axes)) if quantities[column].lower() == "position"]
    unlabelled = {column for column in positions if names[column].lower().startswith("unlabeled")}
    labelled = [column for column in positions if column not in unlabelled]
    by_kind = ({column for column in labelled if kinds[column].lower() in wanted} for wanted in KINDS)
    chosen = next(filter(None, by_kind), set())
    if facts.get("coordinate space", "").lower() == "local" and any(
        kinds[k].lower() == "bone" for k in chosen
    ):
        raise text.error("each bone's position is relative to its parent; export with global coordinates")
    shown = {0, 1} | chosen | unlabelled
    axes = [axis if column in shown else "" for column, axis in enumerate(axes)]
    header = joined_header(names, axes)
    header = [name if column in shown else "other" for column, name in enumerate(header)]

    capture = read_table(text, Table(line, header, table), settings)
    rate = facts.get("export frame rate")
    return replace(
        capture,
        rate=text.rate(rate, "Export Frame Rate", facts_line) if rate else None,
        time_unit=1.0,
        unit_cm=length_cm(facts.get("length units", "")),
        usual_unit_cm=100.0,
    )


def _head(text: Text, table: Iterator[Row]) -> dict[str, Row]:
    """The rows above the frames, by what they hold. Older versions do not label those of type and name."""
    head: dict[str, Row] = {}
    unlabelled = []
    for line, row in islice(table, OPENING_LINES):
        cells = [cell.strip() for cell in row]
        if label := next(filter(None, cells[:2]), "").lower():
            head[label] = line, cells
        else:
            unlabelled.append((line, cells))
        if label == "frame":
            break
    lacking = [label for label in ("type", "name") if label not in head]
    head |= zip(lacking, unlabelled[:-1], strict=False)
    if not unlabelled or not {"type", "name", "frame"} <= head.keys():
        raise text.error("Motive's header lacks its rows for type, name and frame; the file may be cut short")
    return head | {"quantity": unlabelled[-1]}
