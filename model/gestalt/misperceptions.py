"""What the deep posture VAE learns from: bodies among clutter, as an observer half-way there binds them.

Each sample has a level from 0, nearly settled, to 1, just begun. All amounts are ours, and lengths are cm.
"""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from model.arrays import Array
from model.errors import GestaltError
from model.geometry import unit
from model.gestalt.body.variation import varied
from model.gestalt.codes import Codes
from model.gestalt.competition import compete
from model.gestalt.points import limbs
from model.motion.joints import JOINTS, mirror_order
from model.motion.motion import Motion

MOST_POSTURES = 300_000
NAMED_ACTION = 2.0  # how much more a clip counts if it shows a named action
NEIGHBOURS = 3  # dots on the body that are no joint, such as a toe
NEIGHBOUR_CM = (6, 24)
CROWDS = (0, 4, 15, 20)  # the most distractors in a batch
MARGIN_CM = 25  # by which they surround the body
MOST_HIDDEN = 0.35
CROSSED = 0.1  # the share of samples with a pair of limbs bound crosswise
TURNED_ROUND = 0.08  # seen from behind, and bound as if from the front
TRUNKLESS = 0.2  # without the points at which limbs branch off, as the usual 13 dots are
FLAT = 0.25  # with a depth that is only guessed
HALF_TURN = np.array([-1, 1, -1], np.float32)


class Misperceptions:
    def __init__(
        self, clips: Sequence[Motion], bones: Sequence[tuple[str, str]], codes: Codes, seed: int
    ) -> None:
        """Takes canonical 3D clips that hold just the model's points."""
        points = clips[0].points
        self.codes, self.rng = codes, np.random.default_rng(seed)
        self.twins = np.array(mirror_order(points))
        self.parents = np.arange(len(points))
        for parent, child in bones:
            self.parents[points.index(child)] = points.index(parent)
        below = limbs(points, bones)
        self.limbs = below | below[self.twins]
        self.tips = np.flatnonzero(below.sum(axis=1) == 1)
        self.forks = np.bincount(self.parents, minlength=len(points)) > 2
        self.postures = self._postures(clips)
        self.mean = self.postures.mean(axis=0)

    def draw(self, count: int) -> tuple[Array, Array]:
        """The bound codes (count, points, cells), and the true postures (count, points, 3)."""
        body = self.rng.choice(self.postures, count)
        other = self.mean + self._uniform(count, 1, 1) * (self.rng.choice(self.postures, count) - self.mean)
        level = self._uniform(count, 1, 1) ** 2
        shown = self._without_depth(body, other, level)
        dots, visible = self._display(shown)
        guess = self._crossed(shown)

        behind = self._chance(TURNED_ROUND, count, 1, 1)
        dots = np.where(behind, dots * HALF_TURN, dots)
        guess = np.where(behind, guess[:, self.twins] * HALF_TURN, guess)
        linear, shift = self._wrong_view(level)
        dots = dots @ linear + shift
        guess = guess @ linear + shift

        ignorance = np.minimum(2 * level * self._uniform(count, 1, 1), 1)
        astray = self._uniform(count, len(self.twins), 1) < 0.25 * self._uniform(count, 1, 1)
        guess = guess + ignorance * (other - guess)
        guess = guess + self._normal(*guess.shape) * (2 + 25 * self._uniform(*astray.shape) * astray)
        return self._bind(guess, dots, visible, level) @ self.codes.encode("posture", dots, dots), body

    def _postures(self, clips: Sequence[Motion]) -> Array:
        """Of one size, since the observer infers that. Long clips count for more, but not in proportion."""
        whole = [clip.positions[clip.visible.all(axis=1)] for clip in clips]
        if not any(map(len, whole)):
            raise GestaltError("The deep posture VAE needs frames that show all points.")
        odds = np.concatenate(
            [
                np.full(len(frames), (NAMED_ACTION if clip.action else 1) / max(len(frames), 1) ** 0.5)
                for clip, frames in zip(clips, whole, strict=True)
            ]
        )
        postures = self.rng.choice(
            np.concatenate(whole), min(MOST_POSTURES, 20 * len(odds)), p=odds / odds.sum()
        )
        if clips[0].points == JOINTS:
            postures = varied(postures, self.rng)
            size = np.linalg.norm(postures - postures[:, self.parents], axis=-1).sum(axis=1)
            postures = postures * (size.mean() / size)[:, None, None]
        return postures.astype(np.float32)

    def _without_depth(self, body: Array, other: Array, level: Array) -> Array:
        """Along a line of sight that is about level, some bodies have a depth that is partly another's."""
        count = len(body)
        sight = self._normal(count, 1, 3) * np.array([1, 0.3, 1], np.float32)
        sight /= np.linalg.norm(sight, axis=-1, keepdims=True)
        share = self._chance(FLAT, count, 1, 1) * np.maximum(np.sqrt(level), self._uniform(count, 1, 1))
        return body + share * np.vecdot(other - body, sight)[..., None] * sight

    def _display(self, body: Array) -> tuple[Array, Array]:
        """The joints, their neighbours and the distractors (count, dots, 3), and which of them are shown."""
        count, joints, _ = body.shape
        crowd = self.rng.choice(CROWDS)
        low = body.min(axis=1, keepdims=True) - MARGIN_CM
        high = body.max(axis=1, keepdims=True) + MARGIN_CM
        dots = [
            body + self._normal(*body.shape) * self._uniform(count, 1, 1),
            self._neighbours(body),
            low + (high - low) * self._uniform(count, crowd, 3),
        ]
        hiding = self._chance(0.4, count, 1) * MOST_HIDDEN * self._uniform(count, 1)
        hidden = self._chance(hiding, count, joints) | (self._chance(TRUNKLESS, count, 1) & self.forks)
        visible = [
            ~hidden,
            self._chance(self._chance(0.4, count, 1) * 0.6, count, NEIGHBOURS),
            self._chance(self._chance(0.6, count, 1) * np.sqrt(self._uniform(count, 1)), count, crowd),
        ]
        return np.concatenate(dots, axis=1), np.concatenate(visible, axis=1)

    def _neighbours(self, body: Array) -> Array:
        """Mostly beyond the end of a limb."""
        count, joints, _ = body.shape
        shape = (count, NEIGHBOURS)
        anywhere = self.rng.integers(joints, size=shape)
        joint = np.where(self._chance(0.7, *shape), self.rng.choice(self.tips, shape), anywhere)
        each = np.arange(count)[:, None]
        outward = unit(body[each, joint] - body[each, self.parents[joint]])
        direction = unit(1.5 * outward * self._uniform(*shape, 1) + 0.7 * self._normal(*shape, 3))
        return body[each, joint] + direction * self.rng.uniform(*NEIGHBOUR_CM, (*shape, 1)).astype(np.float32)

    def _crossed(self, body: Array) -> Array:
        count, joints, _ = body.shape
        crossed = self.limbs[self.rng.integers(joints, size=count)] & self._chance(2 * CROSSED, count, 1)
        return np.where(crossed[..., None], body[:, self.twins], body)

    def _wrong_view(self, level: Array) -> tuple[Array, Array]:
        """A turn and a size (count, 3, 3), and a shift (count, 1, 3)."""
        count = len(level)
        turn = Rotation.from_rotvec(self._normal(count, 3) * (0.02 + 0.45 * level[:, 0])).as_matrix()
        size = np.exp(self._normal(count, 1, 1) * (0.02 + 0.18 * level))
        return size * turn.astype(np.float32), self._normal(count, 1, 3) * (1 + 14 * level)

    def _bind(self, guess: Array, dots: Array, visible: Array, level: Array) -> Array:
        """Each joint claims the dots near its guessed place, the more vaguely the higher the level."""
        count = len(level)
        blur = 3 + 4 * self._uniform(count, 1, 1) + 50 * level * self._uniform(count, 1, 1) ** 2
        reach = (15 + 30 * self._uniform(count, 1, 1)) ** 2 + 4 * blur**2
        gaps = np.vecdot(guess, guess)[..., None] + np.vecdot(dots, dots)[:, None] - 2 * guess @ dots.mT
        claims = np.exp(np.clip((reach - gaps) / (2 * blur**2), -30, 12)) * visible[:, None]
        return compete(claims, np.ones(visible.shape, np.float32), rounds=4)[0]

    def _uniform(self, *shape: int) -> Array:
        return self.rng.random(shape, np.float32)

    def _normal(self, *shape: int) -> Array:
        return self.rng.standard_normal(shape, np.float32)

    def _chance(self, probability: Array | float, *shape: int) -> Array:
        return self._uniform(*shape) < probability
