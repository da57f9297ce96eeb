"""The dots that stand for a body: which joints have one, how they are scrambled, and dots on the limbs."""

import numpy as np

from model.arrays import Array
from model.motion.joints import LIMB_BONES
from model.settings.stimulus import StimulusSettings
from model.stimulus.playlist import Playlist

TRUNK = ("chest", "pelvis")
ONE_SIDE = (*TRUNK, "left_shoulder", "left_hip")  # as in Cutting's walker, which is seen in profile
LEFT_OUT = {15: (), 14: ("chest",), 13: TRUNK, 12: (*TRUNK, "head"), 11: ONE_SIDE, 10: (*ONE_SIDE, "head")}
# Exchanged paths move round the body's dots, by height, by such a share of them. At these the crowded
# middle gets paths as still as its own, so that the densest spot is as dense as a walker's.
EXCHANGE = (0.68, 0.84)


class BodyDots:
    """Draws all that is random but lasts, so that moving a slider and back restores the display."""

    def __init__(self, playlist: Playlist, joints: tuple[str, ...], rng: np.random.Generator) -> None:
        self.playlist, self.joints = playlist, joints
        self._hiding_order = rng.permutation(playlist.present)
        low, high = playlist.box
        self._random_offset = rng.uniform(low, high, playlist.centres.shape) - playlist.centres
        self._random_delay = rng.random(len(playlist.labels))
        self._exchange_share = rng.uniform(*EXCHANGE)
        self._limb_seed = int(rng.integers(2**31))
        bones = [[joints.index(end) for end in bone] for bone in LIMB_BONES if set(bone) <= set(joints)]
        named = all(playlist.known)
        self._bones = playlist.people[:, np.array(bones * named, int).reshape(-1, 2)]  # (people, bones, 2)

    @property
    def has_limbs(self) -> bool:
        return self._bones.size > 0

    def tune(self, settings: StimulusSettings) -> None:
        self._settings = settings
        playlist = self.playlist
        left_out = playlist.people[:, np.isin(self.joints, LEFT_OUT[settings.dots])]
        self.limb_dots = settings.limb_dots * len(playlist.people) * self.has_limbs
        if self.limb_dots:
            left_out = playlist.people
        self.labels = np.setdiff1d(playlist.present, left_out)  # that have a dot, hidden or not
        self.hidden = self._hiding_order[np.isin(self._hiding_order, self.labels)][: settings.hidden]
        self._path_of = np.arange(len(playlist.labels))
        if settings.exchange_paths:
            ranked = self.labels[np.argsort(playlist.centres[self.labels, 1])]
            self._path_of[ranked] = np.roll(ranked, round(self._exchange_share * len(ranked)))

    def at(self, frame: int, time: float) -> Array:
        """(labels + limb dots, dims) before the perturbation."""
        points = self._scrambled(frame)
        return np.concatenate([points, self._on_limbs(points, time)]) if self.limb_dots else points

    def _scrambled(self, frame: int) -> Array:
        settings, playlist, poses = self._settings, self.playlist, self.playlist.poses
        body = (poses.recorded if settings.travel else poses.on_spot)[frame]
        if not (settings.spatial_scramble or settings.phase_scramble or settings.exchange_paths):
            return body
        clip = playlist.clip_at(frame)
        start, stop = playlist.starts[clip : clip + 2]
        longest = settings.phase_scramble * playlist.clips[clip].rate  # in frames
        delay = np.rint(longest * self._random_delay).astype(int)
        delayed = start + (frame - start - delay) % (stop - start)
        scrambled = poses.on_spot[delayed, self._path_of]
        scrambled += playlist.centres - playlist.centres[self._path_of]
        scrambled += settings.spatial_scramble * self._random_offset
        change = scrambled - poses.on_spot[frame]
        return body + (change @ poses.heading[frame].T if settings.travel else change)

    def _on_limbs(self, points: Array, time: float) -> Array:
        """Every bone has a dot before any has two. All jump together (Beintema and Lappe 2002)."""
        count, stay = self._settings.limb_dots, self._settings.limb_seconds
        jumps = int(time / stay + 1e-6) if stay else round(time * 1e6)
        rng = np.random.default_rng([self._limb_seed, jumps])
        chosen = np.resize(rng.permutation(self._bones.shape[1]), count)
        upper, lower = points[self._bones[:, chosen].reshape(-1, 2).T]  # (limb dots, dims) each
        return upper + rng.random((len(upper), 1)) * (lower - upper)
