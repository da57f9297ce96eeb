"""DeepLabCut's CSV files: rows for scorer, perhaps individuals, body parts and coordinates."""

import re
from dataclasses import replace
from itertools import dropwhile

from model.motion.formats.capture import Capture
from model.motion.formats.cells import rows
from model.motion.formats.columns import joined_header
from model.motion.formats.header import Table
from model.motion.formats.spelling import is_frame_number
from model.motion.formats.table import read_table
from model.motion.formats.text import Text
from model.settings.source import ClipSettings

# The row of the coordinates, whose label goes when people delete the column of frame numbers.
SIGNATURE = re.compile(
    r'\W*(coords|(x\W+y\W+likelihood\W+)*x(?=\W+y\W+likelihood\W*$))"?\s*(?P<delimiter>[,;\t|])',
    re.IGNORECASE,
)
LEAST_LIKELIHOOD = 0.6  # DeepLabCut's own pcutoff


def read_deeplabcut(text: Text, delimiter: str, settings: ClipSettings) -> Capture | None:
    """None if no row above names the body parts."""
    table = rows(text, delimiter)
    above: list[list[str]] = []
    for row in table:
        if SIGNATURE.match(delimiter.join(row[1])):
            break
        above.append(row[1])
    else:
        return None
    if not above:
        return None
    line, axes = row
    if axes[0].strip().lower() != "x":
        axes[0] = "frame"
    header = [name or "other" for name in joined_header(_names(above, axes), axes)]
    # pandas writes the name of the frames' column in a row of its own.
    frames = dropwhile(lambda row: is_frame_number("".join(row[1])), table)
    capture = read_table(text, Table(line, header, frames), settings, LEAST_LIKELIHOOD)
    is_image = capture.positions.shape[2] == 2
    return replace(capture, up="-y" if is_image else None)


def _names(above: list[list[str]], axes: list[str]) -> list[str]:
    """The body parts. With several individuals, each has its owner in front."""
    *others, parts = above
    points = [part for part, axis in zip(parts, axes, strict=False) if axis.strip().lower() == "x"]
    if others and (others[-1][0].strip().lower() == "individuals" or len(set(points)) < len(points)):
        return [f"{who}:{part}" for who, part in zip(others[-1], parts, strict=False)]
    return parts
