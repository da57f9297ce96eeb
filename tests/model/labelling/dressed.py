"""The built-in figure, wearing CMU's markers about where they belong."""

import numpy as np

from model.assets import ASSETS
from model.labelling import cmu
from model.labelling.carrying import Bones, Placement
from model.motion.motion import Motion

# Along the bone, and from there in cm: to the left, up and forward, with the arms held out to the sides.
PLACES = {
    "C7": (1, 0, 12, -6), "T10": (1, 0, 2, -11), "CLAV": (1, 0, 8, 7), "STRN": (1, 0, 4, 12),
    "RBAC": (1, -8, 4, -11), "FHD": (0, 7, 14, 9), "BHD": (0, 6, 9, -5), "SHO": (1, 17, 12, -2),
    "UPA": (0.6, 0, 4, -3), "ELB": (1, 0, 4, -4), "FRM": (0, -6, 4, -4), "WRA": (1, 0, 4, 7),
    "WRB": (1, 0, 4, -8), "FIN": (1, 2, 6, -1), "FWT": (0, 13, 2, 10), "BWT": (0, 5, 2, -10),
    "THI": (0.5, 9, 3, -1), "KNE": (1, 7, 2, -1), "SHN": (0.5, 7, 3, -1), "ANK": (1, 4, 2, 0),
    "HEE": (0, 1, -3, -6), "TOE": (1, 0, 0, 7), "MT5": (1, 6, 0, 1),
}  # fmt: skip


def dressed(name="walk", stop=120):
    folder = ASSETS / "motions"
    bones = Bones.read(folder / "figure.asf", folder / f"{name}.amc", list(cmu.CARRIERS.values()))[:stop]
    places = np.array([PLACES.get(point) or PLACES[point[1:]] for point in cmu.POINTS])
    places[[point not in PLACES and point[0] == "R" for point in cmu.POINTS], 1] *= -1
    positions = Placement(places[:, 0], places[:, 1:]).carried(bones)
    return Motion(name, cmu.POINTS, positions, np.arange(len(positions)) / 120)
