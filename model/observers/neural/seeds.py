"""Where new copies of the network start: from other views, or from second thoughts on the leader."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from model.arrays import Array
from model.geometry import fit_similarity, turn_matrix
from model.observers.interface import Perspective
from model.observers.neural.spotlight import dense_groups
from model.observers.rule.state import State
from model.settings.neural import NeuralSettings

CUBE = Rotation.create_group("O").as_matrix()  # no rotation is more than 63° from one of these 24
HINT = 0.3  # the share of the leader's biases with which a refitted copy starts
JITTER = 0.12  # rad, by which later rounds vary them
LENGTHWISE = 0.75  # the share of those that stand along the cloud's longest axis, as most bodies do
SIZE_JITTER = 0.12
CLUTTER_WIDENING = (0.2, 0.9)  # of the log size, in a cloud that is nearly all clutter
CLUTTER_SHIFT_CM = 20.0  # by which the body may then lie off the cloud's middle
OVERVIEW = 4  # one in so many rounds looks at the whole cloud, whatever groups stand out in it
DENSEST = 0.4  # the chance that a later round takes the densest group, and else the next, and so on
RELUCTANCE = 4.0  # the log odds against trying a view upside down, at the strongest expectation
INHIBITION = 30.0  # the bias against a dot that a doubted limb has held, which takes most of a round to fade
BOTH_SIDES = 0.5  # the chance that a limb is doubted together with its twin
LONGEST_LIMB = 0.25  # as a share of the joints


def tilt(rotation: Array) -> Array:
    """From 0 for a body that stands upright as seen, to 1 for one on its head."""
    return (1 - rotation[..., 1, 1]) / 2


class Seeds:
    def __init__(self, typical: Array, limbs: Array, twins: Sequence[int]) -> None:
        """`typical` is a canonical posture, (joints, 3). `limbs` has a row of joints for each joint."""
        self.joints = len(typical)
        self.limbs = limbs[limbs.sum(axis=1) <= max(1, LONGEST_LIMB * self.joints)]
        self.twins = np.array(twins)
        self.typical = typical
        self.middle = typical.mean(axis=0)
        self.radius = 1.05 * _radius(typical)  # a typical posture is an average, and so a little small
        self.rng = np.random.default_rng(0)
        self.rounds = 0

    def around(self, dots: Array, count: int, settings: NeuralSettings) -> Perspective:
        """Views from all sides that lay a body over the (dots, 3), or over a dense group of them."""
        later = self.rounds > 0
        self.rounds += 1
        groups = dense_groups(dots, self.joints, self.rng) if self.rounds % OVERVIEW else []
        if not groups:
            return self._over(dots, count, later, settings)
        ranks = self.rng.geometric(DENSEST, 2) - 1 if later else (0, 1)
        first, second = (groups[min(rank, len(groups) - 1)] for rank in ranks)
        views = [
            self._over(first, count - count // 2, True, settings),
            self._over(second, count // 2, True, settings),
        ]
        return Perspective.join(views)

    def _over(self, dots: Array, count: int, later: bool, settings: NeuralSettings) -> Perspective:
        """`later` views vary more."""
        axes = _axes(dots)
        rotation = CUBE[np.resize(self.rng.permutation(len(CUBE)), count)] @ axes
        rotation[len(CUBE) :] = self._lengthwise(len(rotation[len(CUBE) :])) @ axes
        if later:
            lengthwise = self.rng.random(count) < LENGTHWISE
            rotation[lengthwise] = self._lengthwise(int(lengthwise.sum())) @ axes
            rotation = rotation @ turn_matrix(self.rng.normal(0, JITTER, (count, 3)))
        if settings.upright:
            tried = (1 - settings.upright) * np.exp(-RELUCTANCE * settings.upright * tilt(rotation))
            shunned = self.rng.random(count) > tried
            rotation[shunned] = self._facing_all_ways(int(shunned.sum()))

        clutter = max(0, 1 - self.joints / len(dots))
        scale = np.ones(count)
        if settings.size:
            widening = clutter * self.rng.uniform(*CLUTTER_WIDENING, count)
            scale = (
                self.radius
                / _radius(dots)
                * np.exp(widening + later * self.rng.normal(0, SIZE_JITTER, count))
            )
        shift = np.zeros((count, 3))
        if settings.follow:
            shift = self.middle - scale[:, None] * (rotation @ dots.mean(axis=0))
            shift += later * clutter * self.rng.normal(0, CLUTTER_SHIFT_CM, (count, 3))
        return Perspective(rotation, scale, shift)

    def beside(self, view: Perspective, count: int) -> Perspective:
        """The same body in the same place, facing other ways."""
        yaw = self.rng.permutation(count) * 2 * np.pi / count
        turn = turn_matrix(yaw[:, None] * [0, 1, 0] + self.rng.normal(0, JITTER, (count, 3)))
        return Perspective(turn @ view.rotation, np.full(count, view.scale), turn @ view.translation)

    def refitted(self, leader: State, binding: Array, dots: Array, settings: NeuralSettings) -> State:
        """The leader's binding and its mirror image, each from the view that lays it on a typical body."""
        both = np.array([binding, binding[self.twins]])  # (2, joints, slots)
        strength = both.sum(axis=2) + 1e-6
        joints = both @ np.nan_to_num(dots) / strength[..., None]
        view = Perspective(*fit_similarity(joints, self.typical, strength))
        if not (settings.size and settings.follow):  # then only the rotation may be set at once
            view = Perspective(view.rotation, leader.scale.repeat(2), np.zeros((2, 3)))
        fresh = State.blank(view, self.joints, len(dots), 0)
        return replace(fresh, bias=HINT * np.array([leader.bias[0], leader.bias[0, self.twins]]))

    def _lengthwise(self, count: int) -> Array:
        """Rotations about y, evenly spread, and every other one upside down."""
        roll = np.pi * (np.arange(count) % 2)
        return self._facing_all_ways(count) @ turn_matrix(roll[:, None] * [0, 0, 1])

    def _facing_all_ways(self, count: int) -> Array:
        yaw = self.rng.uniform(0, 2 * np.pi) + 2 * np.pi * np.arange(count) / max(count, 1)
        return turn_matrix(yaw[:, None] * [0, 1, 0])

    def doubting(self, leader: State, binding: Array, strain: Array, count: int) -> State:
        """Copies in which a limb lets go of its dots and shuns them for a while. Strained ones go first."""
        odds = self.limbs @ strain / self.limbs.sum(axis=1) + 1e-3
        freed = self.rng.choice(self.limbs, count, p=odds / odds.sum())  # (count, joints)
        freed |= freed[:, self.twins] & (self.rng.random((count, 1)) < BOTH_SIDES)
        copies = leader[[0] * count]
        return replace(copies, bias=np.where(freed[..., None], -INHIBITION * binding, copies.bias))


def _radius(points: Array) -> float:
    return float(np.sqrt(points.var(axis=0).sum())) or 1.0


def _axes(dots: Array) -> Array:
    """The rotation that sets the cloud's longest axis upright, and its next longest from left to right."""
    offsets = dots - dots.mean(axis=0)
    axes = np.linalg.eigh(offsets.T @ offsets).eigenvectors.T[[1, 2, 0]]
    axes[0] *= np.linalg.det(axes)
    return axes
