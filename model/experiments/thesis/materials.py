"""The thesis's own points and trials (Fig. 4.1, Table 4.1).

Where the reruns depart from the thesis, beyond our default settings:

- The body's heading is removed as well as its translation, by the named hips, averaged over a second.
- The points are the bone ends of the laboratory's later code, not the standard joints.
- The training walk is the two strides that its code loops, frames 101 to 360 of 35_07, not 1030 frames.
- The VAEs of raw values (25 hidden, 10 latent units) and of section 4.6 (20 and 30) have 64 and 25.
- Raw values have far smaller gradients, so their rates are 0.3 (binding), 0.001 and 2.5 (perspective).
- The jumping jacks are subject 13's, not trial 23_15.
- The static distractors' places and the views of Figs. 4.8, 4.9 and 4.15 are ours, as our copy lacks them.
"""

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
