"""The CSV files of Vicon Nexus and Tracker: sections, each with a title, a rate, names, axes and units."""

import re
from dataclasses import replace
from itertools import chain, islice, takewhile

from model.motion.formats.capture import Capture
from model.motion.formats.cells import Row, is_number, rows
from model.motion.formats.columns import joined_header, with_units
from model.motion.formats.header import Table
from model.motion.formats.table import read_table
from model.motion.formats.text import Text
from model.settings.source import ClipSettings

# The header of the frames, or of the events, of which hundreds may come first.
SIGNATURE = re.compile(
    r'\W*(frame|field #|subject)"?\s*(?P<delimiter>[,;\t|])\W*(sub ?frame|x\b|context)', re.IGNORECASE
)
SECTIONS = ("trajectories", "segments", "objects")  # with positions, the most wanted first
TITLES = (
    *SECTIONS,
    "devices",
    "joints",
    "model outputs",
    "events",
    "gait cycle parameters",
    "analog",
    "force plates",
)


def read_nexus(text: Text, delimiter: str, settings: ClipSettings) -> Capture | None:
    """None if it has no sections, and only names its columns as Nexus does."""
    pattern = re.compile(rf'^[ "]*({"|".join(TITLES)})[ "]*([,;|\t].*)?$', re.IGNORECASE | re.MULTILINE)
    starts = {match[1].lower(): match.start() for match in pattern.finditer(text.content)}
    if not starts:
        return None
    if not (section := next((name for name in SECTIONS if name in starts), None)):
        raise text.error(f"it has only {' and '.join(starts)}; export the Trajectories from Nexus")
    table = rows(text, delimiter, text.content.count("\n", 0, starts[section]) + 1)
    if len(head := list(islice(table, 4))) < 4:
        raise text.error(f"the {section} have no frames")
    (rate_line, rate), (_, names), (line, axes), (_, units) = head
    if section != "trajectories":
        names, axes = _translations(names, axes)
    header = joined_header(names, axes)
    if is_number(units[0]):  # Workstation, which came before Nexus, states no units
        table = chain(head[-1:], table)
    else:
        header = with_units(header, units)
    capture = read_table(text, Table(line, header, takewhile(_is_frame, table)), settings)
    return replace(capture, rate=text.rate(rate[0], "the rate", rate_line)).of_a_laboratory("z")


def _translations(names: list[str], axes: list[str]) -> tuple[list[str], list[str]]:
    """A segment's name stands over its rotation, and TX, TY and TZ follow."""
    filled = list(names) + [""] * len(axes)
    for column in range(1, len(axes)):
        filled[column] = filled[column].strip() or filled[column - 1]
    return filled, [re.sub(r"^T(?=[XYZ]$)", "", axis.strip().upper()) for axis in axes]


def _is_frame(row: Row) -> bool:
    first = row[1][0]
    return is_number(first) or first.strip().lower() not in TITLES
