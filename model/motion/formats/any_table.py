"""Tells by its first lines which program wrote a table."""

from model.motion.formats import trc
from model.motion.formats.bare import read_bare
from model.motion.formats.capture import Capture
from model.motion.formats.exporters import deeplabcut, motive, nexus, qualisys
from model.motion.formats.header import find_table
from model.motion.formats.table import read_table
from model.motion.formats.text import Text
from model.settings.source import ClipSettings

EXPORTERS = (
    (nexus.SIGNATURE, nexus.read_nexus),
    (motive.SIGNATURE, motive.read_motive),
    (qualisys.SIGNATURE, qualisys.read_qualisys),
    (deeplabcut.SIGNATURE, deeplabcut.read_deeplabcut),
)


def read_any_table(text: Text, settings: ClipSettings) -> Capture:
    for _, line in text.opening:
        if trc.SIGNATURE.match(line):
            return trc.read_trc(text)
        for signature, read in EXPORTERS:
            if (match := signature.match(line)) and (capture := read(text, match["delimiter"], settings)):
                return capture
    table = find_table(text)
    return read_table(text, table, settings) if table else read_bare(text, settings)
