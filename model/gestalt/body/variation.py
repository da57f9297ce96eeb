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
SWAPPED = {"shoulder": 0.25, "hip": 0.1}  # the share of limbs that are taken from another posture
SWING_DEGREES = {"shoulder": 14, "hip": 8}
BEND_DEGREES = 5
LENGTH_SPREAD = 0.06
OTHER_RIGS = 0.25  # the share of bodies whose trunk is built otherwise than in Vicon's skeleton


def varied(postures: Array, rng: np.random.Generator, swapped: Mapping[str, float] = SWAPPED) -> Array:
    """Equal seeds vary equally many postures alike, so that a movement can be varied frame by frame."""
    flipped = rng.random((len(postures), 1, 1)) < 0.5
    postures = np.where(flipped, mirrored(postures, JOINTS), postures).astype(float)
    postures = _reposed(postures, rng, swapped)
    postures = _reproportioned(postures, rng)
    return _rerigged(postures, rng)


def _reposed(postures: Array, rng: np.random.Generator, swapped: Mapping[str, float]) -> Array:
    """Swings and bends each limb, the head and the trunk a little."""
    count = len(postures)
    result = postures.copy()
    for root, limb in LIMBS.items():
        for side in SIDES:
            base = postures[:, [AT[f"{side}_{root}"]]]  # (n, 1, 3)
            ends = [AT[f"{side}_{joint}"] for joint in limb]
            reach = postures[:, ends] - base  # (n, 2, 3)
            reach = _swapped(reach, postures[:, GIRDLES[root]], swapped[root], rng)
            reach = reach @ _small_turns(SWING_DEGREES[root], count, rng)
            lower_bone = np.diff(reach, axis=1) @ _small_turns(BEND_DEGREES, count, rng)  # (n, 1, 3)
            reach[:, 1:] = reach[:, :1] + lower_bone
            result[:, ends] = base + reach
    for joint, part in (("chest", [AT["head"]]), ("pelvis", UPPER_BODY)):
        base = result[:, [AT[joint]]]
        result[:, part] = base + (result[:, part] - base) @ _small_turns(BEND_DEGREES, count, rng)
    return result


def _swapped(reach: Array, girdle: Array, share: float, rng: np.random.Generator) -> Array:
    """That share of the (n, 2, 3) limbs point as another posture's do, and keep their own lengths."""
    takers = np.flatnonzero(rng.random(len(reach)) < share)
    givers = rng.integers(len(reach), size=len(takers))
    turn, _, _ = fit_similarity(girdle[givers], girdle[takers], np.ones(girdle.shape[1]))  # (takers, 3, 3)
    bones = np.diff(reach, axis=1, prepend=0)  # (n, 2, 3)
    theirs = bones[givers] @ turn.mT
    result = reach.copy()
    result[takers] = np.cumsum(theirs * _length(bones[takers]) / _length(theirs), axis=1)
    return result


def _small_turns(degrees: float, count: int, rng: np.random.Generator) -> Array:
    """Mostly much smaller than that, and now and then larger."""
    vectors = rng.normal(0, degrees, (count, 3)) * rng.exponential(0.7, (count, 1))
    return Rotation.from_rotvec(vectors, degrees=True).as_matrix()


def _reproportioned(postures: Array, rng: np.random.Generator) -> Array:
    """Both sides of a body change alike, but for a little."""
    shape = postures.shape[:2]
    first_twin = np.minimum(TWINS, np.arange(len(JOINTS)))
    alike = rng.normal(0, LENGTH_SPREAD, shape)[:, first_twin]  # (n, joints)
    unlike = rng.normal(0, LENGTH_SPREAD / 4, shape)
    factor = np.exp(alike + unlike)[..., None]  # of the bone that ends at each joint
    result = postures.copy()
    for parent, child in BONES:
        bone = postures[:, AT[child]] - postures[:, AT[parent]]  # (n, 3)
        result[:, AT[child]] = result[:, AT[parent]] + factor[:, AT[child]] * bone
    return result


def _rerigged(postures: Array, rng: np.random.Generator) -> Array:
    """Rigs agree on the limbs, but not on the trunk's length and breadth, nor on where its points sit."""
    count = len(postures)
    result = postures.copy()
    other = rng.random((count, 1)) < OTHER_RIGS

    def middle(joint: str) -> Array:
        return (result[:, AT[f"left_{joint}"]] + result[:, AT[f"right_{joint}"]]) / 2

    def amount(least: float, most: float) -> Array:
        return other * rng.uniform(least, most, (count, 1))

    trunk = middle("shoulder") - middle("hip")  # (n, 3)
    result[:, UPPER_BODY] += (amount(-0.25, 0.15) * trunk)[:, None]
    for root, widening in (("shoulder", amount(-0.35, 0.15)), ("hip", amount(-0.3, 0.5))):
        outward = widening * (result[:, AT[f"left_{root}"]] - middle(root))
        for side, sign in zip(SIDES, (1, -1), strict=True):
            limb = [AT[f"{side}_{joint}"] for joint in (root, *LIMBS[root])]
            result[:, limb] += sign * outward[:, None]
    for joint, goal, share in (
        ("pelvis", middle("hip"), amount(0.0, 1.0)),
        ("chest", middle("shoulder"), amount(-1.0, 1.6)),
        ("head", middle("shoulder"), amount(-0.2, 0.55)),
    ):
        noise = other * rng.normal(0, 1.5, (count, 3))
        result[:, AT[joint]] += share * (goal - result[:, AT[joint]]) + noise
    return result


def _length(vectors: Array) -> Array:
    return np.linalg.norm(vectors, axis=-1, keepdims=True)
