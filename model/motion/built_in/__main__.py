"""Rebuilds assets/motions/ from the training walkers, which are found in GESTALT_DATA or downloaded."""

import sys
from pathlib import Path

from model.assets import ASSETS
from model.errors import GestaltError
from model.motion.built_in.figure import average_figure, write_amc, write_asf
from model.motion.built_in.gait import average_gait
from model.motion.built_in.jack import jumping_jack
from model.motion.formats.amc import read_channels
from model.motion.formats.asf import read_asf
from model.motion.formats.skeleton_files import find_skeleton
from model.motion.formats.text import Text
from model.motion.recordings import Recordings, entries


def rebuild(recordings: Recordings, folder: Path) -> None:
    walks = []
    for entry in entries():
        if (entry.split, entry.action) == ("train", "walk"):
            amc = recordings.path(entry.trial)
            skeleton = read_asf(asf := find_skeleton(amc))
            walks.append((skeleton.links, read_channels(Text(amc), skeleton, asf.name).values))
    figure = average_figure([links for links, _ in walks])
    write_asf(folder / "figure.asf", figure)
    write_amc(folder / "walk.amc", figure, average_gait(walks, figure), "The mean gait of seven CMU subjects")
    write_amc(folder / "jumping_jack.amc", figure, jumping_jack(figure), "A jumping jack, from a formula")


if __name__ == "__main__":
    try:
        rebuild(Recordings(), ASSETS / "motions")
    except GestaltError as error:
        sys.exit(str(error))
