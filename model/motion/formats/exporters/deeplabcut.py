"""DeepLabCut's CSV files: rows for scorer, perhaps individuals, body parts and coordinates."""

import re
from dataclasses import replace

from model.motion.formats.capture import Capture
from model.motion.formats.cells import Row, rows
from model.motion.formats.columns import joined_header
from model.motion.formats.header import Table
from model.motion.formats.table import read_table
from model.motion.formats.text import Text
from model.settings.source import ClipSettings

SIGNATURE = re.compile(r'\W*coords"?\s*(?P<delimiter>[,;\t|])', re.IGNORECASE)
LEAST_LIKELIHOOD = 0.6  # DeepLabCut's own pcutoff


def read_deeplabcut(text: Text, delimiter: str, settings: ClipSettings) -> Capture | None:
    """None if it names no body parts."""
    table = rows(text, delimiter)
    head: dict[str, Row] = {}
    for line, cells in table:
        head[cells[0].strip().lower()] = line, cells
        if "coords" in head:
            break
    if not {"bodyparts", "coords"} <= head.keys():
        return None
    line, axes = head["coords"]
    _, names = head["bodyparts"]
    if "individuals" in head:
        names = [f"{who}:{part}" for who, part in zip(head["individuals"][1], names, strict=False)]
    header = joined_header(names, ["frame", *axes[1:]])
    capture = read_table(text, Table(line, header, table), settings, LEAST_LIKELIHOOD)
    is_image = capture.positions.shape[2] == 2
    return replace(capture, up="-y" if is_image else None)
