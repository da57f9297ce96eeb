"""Which way a body faces and moves, read from any observer's percept.

Forward and backward come from the gait: the foot that bears the body stands still, so the pelvis passes over
it. That holds on a treadmill and under a moving camera too, and for both mirror images of flat dots.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from model.arrays import Array
from model.observers.interface import BODY_SEEN, Body, Direction, Percept

ANKLES = ("left_ankle", "right_ankle")
MEMORY_SECONDS = 0.5  # about a step
FASTEST_FOOT = 1000.0  # cm/s; a faster one has been bound anew
# Chosen so that the speed is nearest to that of the training people's recorded pelvis:
HEEL = 0.1  # cm that a bearing ankle rises for each cm that it trails
LIFT_CM = 1.0  # by which one ankle must be higher, for the other to bear most of the weight
STRIDE_CM = 10.0  # ankles that are nearer move as one, as in a hop, and do not show where the ground is
STARTS = 40.0  # cm/s from which a body is said to move; the pelvis is slower in a squat or a throw
STOPS = 25.0  # cm/s below which it no longer is


class Gait:
    """The speed of a canonical body over the ground, along the way that it faces."""

    def __init__(self, points: Sequence[str]) -> None:
        self._columns = [points.index(ankle) for ankle in ANKLES if ankle in points]
        self._ankles: Array | None = None  # (trials, ankles, y and z) in the frame before
        self._speed: Array = np.zeros(1)  # (trials,) in cm/s
        self._moving: Array = np.zeros(1, int)

    def step(self, posture: Array, seconds: Array) -> Array:
        """Takes (trials, joints, 3), NaN for no body. Returns 1 for forward, -1 for backward, or else 0."""
        if len(self._columns) < len(ANKLES):
            return np.zeros(len(posture), int)
        ankles = posture[:, self._columns, 1:]
        before = ankles if self._ankles is None else self._ankles
        self._ankles = ankles
        latest = _advance(before, ankles, seconds) / np.maximum(seconds, 1e-9)
        share = 1 - np.exp(-seconds / MEMORY_SECONDS)
        self._speed = self._speed + share * (latest - self._speed)
        starts = np.abs(self._speed) > STARTS
        goes_on = self._moving * self._speed > STOPS
        self._moving = np.sign(self._speed).astype(int) * (starts | goes_on)
        return self._moving


class Directions:
    """Follows the bodies of one observer."""

    def __init__(self, points: Sequence[str]) -> None:
        self._points = points
        self._gaits: dict[int, Gait] = {}  # by the body's place in the percept

    def step(self, percept: Percept, seconds: Array) -> Percept:
        """The same percept, with each body's direction."""
        bodies = (self._directed(place, body, seconds) for place, body in enumerate(percept.bodies))
        return replace(percept, bodies=tuple(bodies))

    def _directed(self, place: int, body: Body, seconds: Array) -> Body:
        if body.posture.shape[-1] < 3:
            return body
        gait = self._gaits.setdefault(place, Gait(self._points))
        seen = body.confidence >= BODY_SEEN  # (trials,)
        facing = np.where(seen[:, None], body.perspective.rotation[:, 2], np.nan)
        moving = gait.step(body.posture, seconds) * seen
        return replace(body, direction=Direction(facing, moving))


def _advance(before: Array, after: Array, seconds: Array) -> Array:
    """(trials,) the cm by which the pelvis has passed over the bearing ankle; 0 where that is unknown."""
    pairings = np.array([before, before[:, ::-1]])  # an observer may exchange left and right at any time
    leaps = np.abs(after - pairings).max(axis=(2, 3))  # (pairings, trials)
    before = np.where((leaps[1] < leaps[0])[:, None, None], pairings[1], before)
    middle = (before + after) / 2
    apart = middle[:, ::-1] - middle  # (trials, ankles, y and z) from each ankle to the other
    load = expit(apart @ [1, HEEL] / LIFT_CM)
    striding = np.minimum(np.linalg.norm(apart[:, 0], axis=1) / STRIDE_CM, 1)
    advance = striding * (load * (before - after)[..., 1]).sum(axis=1)
    return np.where(leaps.min(axis=0) < FASTEST_FOOT * seconds, advance, 0)
