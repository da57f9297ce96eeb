"""The classical way to bind dots to a body, as a baseline: iterative closest points over stored postures.

From each of 60 rotations it alternates Hungarian assignment, Kabsch alignment and the choice of the
nearest stored posture. Unlike the observers, it is told that the body has its natural size.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from model.motion.canonical import canonical, mirrored
from model.motion.joints import JOINTS

STARTS = Rotation.create_group("I").as_matrix()  # (60, 3, 3) spread evenly over all orientations
POSTURES = 1000
ROUNDS = 10  # from one start, at most
SURE_CM = 12  # of training people whose postures were not stored, 52 of 53 such fits of 15 dots were right


class Fit(NamedTuple):
    misfit: float  # root mean square, in cm
    assignment: np.ndarray  # (joints,) each one's dot

    @property
    def sure(self):
        return self.misfit < SURE_CM


class ClassicalBinder:
    def __init__(self, clips):
        rng = np.random.default_rng(0)
        bodies = [canonical(clip).select(JOINTS).positions for clip in clips]
        drawn = np.array([rng.choice(bodies[index % len(bodies)]) for index in range(POSTURES // 2)])
        postures = np.concatenate([drawn, mirrored(drawn, JOINTS)])
        self.postures = postures - postures.mean(axis=1, keepdims=True)  # (postures, joints, 3)
        self._vectors = self.postures.reshape(POSTURES, -1)
        self._squares = (self._vectors**2).sum(axis=1)
        self._typical = self._nearest(np.median(self.postures, axis=0))

    def bind(self, dots):
        """The best fit of (dots, 3). The first good one is often back to front, so all starts are tried."""
        return min((self._descend(dots, rotation) for rotation in STARTS), key=lambda fit: fit.misfit)

    def _descend(self, dots, rotation):
        posture, centre, assignment = self._typical, dots.mean(axis=0), None
        for _ in range(ROUNDS):
            before = assignment
            _, assignment = linear_sum_assignment(cdist(posture @ rotation + centre, dots, "sqeuclidean"))
            centre = dots[assignment].mean(axis=0)
            bound = dots[assignment] - centre
            rotation = _kabsch(posture, bound)
            posture = self._nearest(bound @ rotation.T)
            if np.array_equal(assignment, before):
                break
        misses = posture @ rotation - bound
        return Fit(np.sqrt((misses**2).sum(axis=1).mean()), assignment)

    def _nearest(self, body):
        return self.postures[(self._squares - 2 * self._vectors @ body.ravel()).argmin()]


def _kabsch(source, target):
    """The rotation for which source @ rotation is nearest to the target."""
    left, _, right = np.linalg.svd(source.T @ target)
    left[:, -1] *= np.linalg.det(left @ right)
    return left @ right
