"""DeepLabCut's CSV files: rows for scorer, perhaps individuals, body parts and coordinates."""

import re
from dataclasses import replace

from model.motion.formats.capture import Capture
from model.motion.formats.cells import rows
from model.motion.formats.columns import joined_header
from model.motion.formats.header import Table
from model.motion.formats.table import read_table
from model.motion.formats.text import Text
from model.settings.source import ClipSettings

SIGNATURE = re.compile(r'\W*coords"?\s*(?P<delimiter>[,;\t|])', re.IGNORECASE)
LEAST_LIKELIHOOD = 0.6  # DeepLabCut's own pcutoff


def read_deeplabcut(text: Text, delimiter: str, settings: ClipSettings) -> Capture | None:
    """None if no row above names the body parts."""
    table = rows(text, delimiter)
    above: list[list[str]] = []
    for row in table:
        if row[1][0].strip().lower() == "coords":
            break
        above.append(row[1])
    else:
        return None
    if not above:
        return None
    line, axes = row
    names = above[-1]
    for owners in above:
        if owners[0].strip().lower() == "individuals":
            names = [f"{who}:{part}" for who, part in zip(owners, names, strict=False)]
    header = [name or "other" for name in joined_header(names, ["frame", *axes[1:]])]
    capture = read_table(text, Table(line, header, table), settings, LEAST_LIKELIHOOD)
    is_image = capture.positions.shape[2] == 2
    return replace(capture, up="-y" if is_image else None)
