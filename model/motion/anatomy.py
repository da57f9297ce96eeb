"""Checks what the names of joints claim against the skeleton's hierarchy and the body's shape."""

from itertools import pairwise

import numpy as np

from model.arrays import Array
from model.motion.joints import JOINTS, SIDES
from model.motion.motion import Motion

ARMS = [tuple(f"{side}_{joint}" for joint in ("shoulder", "elbow", "wrist")) for side in SIDES]
LEGS = [tuple(f"{side}_{joint}" for joint in ("hip", "knee", "ankle")) for side in SIDES]
HANGING = 0.7  # the cosine of 45°
FRAMES = 200  # spread over the motion
UNEVEN = 3.0  # times one segment of a limb is the other, at most; in CMU's arms it is up to 2.3
# How far the ends of a segment are apart, as a share of the way along its bones:
STRAIGHT = 0.98  # enough to believe their names
DEAD_STRAIGHT = 0.999  # enough to take a bone between them for no joint
BENT = 0.1  # the mean sine of a knee's angle, from which on its direction is clear


def by_hierarchy(motion: Motion, named: dict[str, str]) -> dict[str, str]:
    """The named joints, corrected and completed from the bones: a limb is the two segments above its end."""
    if not motion.bones:
        return named
    tree = _Tree(motion)
    joints = dict(named)
    for limb in ARMS + LEGS:
        if limb[-1] not in joints or tree.are_segments([joints.get(joint, "") for joint in limb]):
            continue
        above = tree.joints_above(joints[limb[-1]])[:2]
        if len(above) < 2:
            return {}
        joints[limb[1]], joints[limb[0]] = above
    for joint, (left, right) in (("chest", ARMS), ("pelvis", LEGS)):
        if joint not in joints and (fork := tree.fork(joints.get(left[0], ""), joints.get(right[0], ""))):
            joints[joint] = fork
    return {joint: joints[joint] for joint in JOINTS if joint in joints}


def has_human_limbs(motion: Motion) -> bool:
    """Whether the two segments of each limb that is seen are of similar length."""
    for limb in ARMS + LEGS:
        segments = np.linalg.norm(np.diff(_sample(motion, limb), axis=1), axis=-1)  # (frames, 2)
        if len(segments):
            upper, lower = np.percentile(segments, 90, axis=0)  # a flat view shortens them at times
            if not (upper < UNEVEN * lower and lower < UNEVEN * upper):
                return False
    return True


def is_mirror_image(motion: Motion) -> bool:
    """Whether both knees bend backward, if left is where the names say. No turn does that to a body."""
    if motion.dims < 3 or not has_human_limbs(motion):
        return False
    for leg in LEGS:
        left, right, hip, knee, ankle = _sample(motion, ("left_hip", "right_hip", *leg)).swapaxes(0, 1)
        hinge = np.cross(_direction(knee - hip), _direction(ankle - knee))  # toward the left, in a real leg
        bends = (hinge * _direction(left - right)).sum(axis=-1)
        if not len(bends) or bends.mean() > -max(BENT, np.linalg.norm(hinge, axis=-1).mean() / 2):
            return False
    return True


def is_image_down(motion: Motion) -> bool:
    """Whether they are a pose estimator's keypoints, known by their nose, that hang from their feet."""
    if "nose" not in map(str.lower, motion.points):
        return False
    head, *ankles = _sample(motion, ("head", "left_ankle", "right_ankle")).swapaxes(0, 1)
    upright = _direction(head - np.mean(ankles, axis=0))[:, 1]
    return len(upright) > 0 and bool(np.median(upright) < -HANGING)


def _sample(motion: Motion, names: tuple[str, ...]) -> Array:
    """(frames, names, dims) some of the frames that show them all."""
    columns = [motion.column(name) for name in names]
    frames = motion.positions[:: len(motion) // FRAMES + 1, columns]
    return frames[np.isfinite(frames).all(axis=(1, 2)) & (min(columns) >= 0)]


def _direction(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


class _Tree:
    def __init__(self, motion: Motion) -> None:
        self.motion = motion
        self.parents = {child: parent for parent, child in motion.bones}

    def ancestors(self, point: str) -> list[str]:
        """From its parent to the root."""
        line = []
        while point in self.parents:
            point = self.parents[point]
            line.append(point)
        return line

    def fork(self, one: str, other: str) -> str:
        """The nearest ancestor of both, or nothing."""
        shared = set(self.ancestors(other))
        return next((point for point in self.ancestors(one) if point in shared), "")

    def are_segments(self, points: list[str]) -> bool:
        return all(self._straightness(upper, lower) > STRAIGHT for upper, lower in pairwise(points))

    def joints_above(self, point: str) -> list[str]:
        """The ancestors at which the line bends. Twist bones lie along a segment, and are passed over."""
        line = self.ancestors(point)
        joints = []
        for ancestor, next_up in pairwise([*line, ""]):
            if self._straightness(next_up, point) < DEAD_STRAIGHT:
                joints.append(ancestor)
                point = ancestor
        return joints

    def _straightness(self, upper: str, lower: str) -> float:
        """1 if the bones from one down to the other stay in a line; 0 if one is not above the other."""
        line = [lower, *self.ancestors(lower)]
        if upper not in line[1:]:
            return 0
        places = _sample(self.motion, tuple(line[: line.index(upper) + 1]))
        along = np.linalg.norm(np.diff(places, axis=1), axis=-1).sum(axis=1)
        apart = np.linalg.norm(places[:, -1] - places[:, 0], axis=-1)
        return float(np.min((apart + 1e-12) / (along + 1e-12), initial=1))
