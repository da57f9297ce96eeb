"""The thesis's own points and trials (Fig. 4.1, Table 4.1)."""

from itertools import pairwise

from model.motion.motion import Motion
from model.motion.recordings import Recordings

# The ends of these CMU bones, as in the laboratory's later code.
LIMBS = ("hipjoint", "femur", "foot", "clavicle", "radius", "hand")
POINTS = ("thorax", "lowerneck", "head", *(side + limb for side in "lr" for limb in LIMBS))
BONES = (
    ("thorax", "lowerneck"),
    ("lowerneck", "head"),
    *(
        ("thorax" if parent == "thorax" else side + parent, side + child)
        for side in "lr"
        for chain in (("thorax", *LIMBS[:3]), ("thorax", *LIMBS[3:]))
        for parent, child in pairwise(chain)
    ),
)
TEST_WALKS = ("05_01", "12_01")


def training_walk(recordings: Recordings) -> Motion:
    """Two strides, which the thesis loops."""
    return recordings.trial("35_07").cut(100, 360)
