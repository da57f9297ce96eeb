"""Other people, other rigs and other postures, made up from the few that were recorded.

Postures are (n, joints, 3) in the order of the standard joints. All amounts here are ours.
"""

from collections.abc import Mapping

import numpy as np
from scipy.spatial.transform import Rotation

from model.arrays import Array
from model.geometry import fit_similarity
from model.motion.canonical import mirrored
from model.motion.joints import BONES, JOINTS, SIDES, mirror_order

AT = {joint: index for index, joint in enumerate(JOINTS)}
TWINS = np.array(mirror_order(JOINTS))
GIRDLES = {
    "shoulder": [AT[joint] for joint in ("pelvis", "chest", "left_shoulder", "right_shoulder")],
    "hip": [AT[joint] for joint in ("pelvis", "chest", "left_hip", "right_hip")],
}
LIMBS = {"shoulder": ("elbow", "wrist"), "hip": ("knee", "ankle")}
UPPER_BODY = [AT[joint] for joint in JOINTS if not joint.endswith(("pelvis", "hip", "knee", "ankle"))]
BORROWED = {"shoulder": 0.25, "hip": 0.1}  # the share of limbs that are taken from another posture
SWING_DEGREES = {"shoulder": 14, "hip": 8}
BEND_DEGREES = 5
LENGTH_SPREAD = 0.06
OTHER_RIGS = 0.25  # the share of bodies whose trunk is built otherwise than in Vicon's skeleton


def varied(postures: Array, rng: np.random.Generator, borrowed: Mapping[str, float] = BORROWED) -> Array:
    """Equal seeds vary equally many postures alike, so that a movement can be varied frame by frame."""
    flipped = rng.random((len(postures), 1, 1)) < 0.5
    postures = np.where(flipped, mirrored(postures, JOINTS), postures).astype(float)
    return _rerigged(_reproportioned(_reposed(postures, rng, borrowed), rng), rng)


def _reposed(postures: Array, rng: np.random.Generator, borrowed: Mapping[str, float]) -> Array:
    count, result = len(postures), postures.copy()
    for root, limb in LIMBS.items():
        for side in SIDES:
            base, ends = [AT[f"{side}_{root}"]], [AT[f"{side}_{joint}"] for joint in limb]
            reach = postures[:, ends] - postures[:, base]
            takers = np.flatnonzero(rng.random(count) < borrowed[root])
            givers, girdle = rng.integers(count, size=len(takers)), postures[:, GIRDLES[root]]
            turn, _, _ = fit_similarity(girdle[givers], girdle[takers], np.ones(girdle.shape[1]))
            theirs = np.diff(reach[givers], axis=1, prepend=0) @ turn.mT
            own = np.diff(reach[takers], axis=1, prepend=0)
            reach[takers] = np.cumsum(theirs * _length(own) / _length(theirs), axis=1)
            reach = reach @ _small_turns(SWING_DEGREES[root], count, rng)
            reach[:, 1:] = reach[:, :1] + np.diff(reach, axis=1) @ _small_turns(BEND_DEGREES, count, rng)
            result[:, ends] = postures[:, base] + reach
    for base, part in (([AT["chest"]], [AT["head"]]), ([AT["pelvis"]], UPPER_BODY)):
        turn = _small_turns(BEND_DEGREES, count, rng)
        result[:, part] = result[:, base] + (result[:, part] - result[:, base]) @ turn
    return result


def _small_turns(degrees: float, count: int, rng: np.random.Generator) -> Array:
    """Mostly much smaller than that, and now and then larger."""
    vectors = rng.normal(0, degrees, (count, 3)) * rng.exponential(0.7, (count, 1))
    return Rotation.from_rotvec(vectors, degrees=True).as_matrix()


def _reproportioned(postures: Array, rng: np.random.Generator) -> Array:
    """Both sides of a body change alike, but for a little."""
    shape = postures.shape[:2]
    alike = rng.normal(0, LENGTH_SPREAD, shape)[:, np.minimum(TWINS, np.arange(len(JOINTS)))]
    stretch = np.exp(alike + rng.normal(0, LENGTH_SPREAD / 4, shape))[..., None]
    result = postures.copy()
    for parent, child in ((AT[a], AT[b]) for a, b in BONES):
        result[:, child] = result[:, parent] + stretch[:, child] * (postures[:, child] - postures[:, parent])
    return result


def _rerigged(postures: Array, rng: np.random.Generator) -> Array:
    """Rigs agree on the limbs, but not on the trunk's length and breadth, nor on where its points sit."""
    result, count = postures.copy(), len(postures)
    other = rng.random((count, 1)) < OTHER_RIGS

    def middle(joint: str) -> Array:
        return (result[:, AT[f"left_{joint}"]] + result[:, AT[f"right_{joint}"]]) / 2

    def amount(least: float, most: float) -> Array:
        return other * rng.uniform(least, most, (count, 1))

    result[:, UPPER_BODY] += (amount(-0.25, 0.15) * (middle("shoulder") - middle("hip")))[:, None]
    for root, widening in (("shoulder", amount(-0.35, 0.15)), ("hip", amount(-0.3, 0.5))):
        outward = widening * (result[:, AT[f"left_{root}"]] - middle(root))
        for side, sign in zip(SIDES, (1, -1), strict=True):
            result[:, [AT[f"{side}_{joint}"] for joint in (root, *LIMBS[root])]] += sign * outward[:, None]
    for joint, goal, share in (
        ("pelvis", middle("hip"), amount(0.0, 1.0)),
        ("chest", middle("shoulder"), amount(-1.0, 1.6)),
        ("head", middle("shoulder"), amount(-0.2, 0.55)),
    ):
        result[:, AT[joint]] += share * (goal - result[:, AT[joint]]) + other * rng.normal(0, 1.5, (count, 3))
    return result


def _length(vectors: Array) -> Array:
    return np.linalg.norm(vectors, axis=-1, keepdims=True)
