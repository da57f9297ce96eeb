"""Plays clips under a perturbation that may change at any frame."""

from collections.abc import Sequence

import numpy as np

from model.arrays import Array
from model.geometry import euler_matrix
from model.motion.motion import Motion
from model.settings.stimulus import StimulusSettings
from model.stimulus.distractors import Distractors
from model.stimulus.dots import Dots, Truth
from model.stimulus.reel import make_reel
from model.stimulus.slots import Slots

DARK_SHARE = 1 / 3  # of its lifetime, for which a dot of limited lifetime is dark


class Stimulus:
    """seen = size · R · (body + shift). Dots are made as (2, dots, dims): positions and velocities."""

    def __init__(
        self, clips: Sequence[Motion], joints: Sequence[str], dims: int, settings: StimulusSettings, seed: int
    ) -> None:
        self.clips, self.joints, self.dims, self.seed = tuple(clips), tuple(joints), dims, seed
        self._settings = settings
        self.reset()

    def __len__(self) -> int:
        return int(self.reel.starts[-1])

    @property
    def settings(self) -> StimulusSettings:
        return self._settings

    @settings.setter
    def settings(self, settings: StimulusSettings) -> None:
        before, self._settings = self._settings, settings
        if settings.extra_points != before.extra_points:
            self._load()
        self._apply_settings()

    @property
    def slots(self) -> int:
        return len(self._slots.source)

    def slot_names(self) -> list[str]:
        """What each slot showed in the last frame, under the file's own names."""
        names = [*self.reel.names[self._clip], *self.labels[len(self.reel.labels) :], ""]
        return [names[source] for source in self._slots.source]

    def reset(self) -> None:
        self._rng = np.random.default_rng([self.seed, 0])
        self._slots = Slots(self._rng)
        self._time = 0.0
        self.show(self.clips)

    def show(self, clips: Sequence[Motion]) -> None:
        """Goes on with other clips, from their start."""
        self.clips, self.frame, self._clip = tuple(clips), 0, 0
        self._load()
        self._apply_settings()

    def seek(self, frame: int) -> None:
        self.frame = frame % len(self)

    def scramble(self) -> None:
        self._slots.shuffle()

    def step(self, slots: int = 0) -> tuple[Dots, Truth]:
        """The next frame, padded to that many slots."""
        settings, frames = self._settings, self.reel.frames
        self._clip, seconds = self.reel.clip_at(self.frame), frames.seconds[self.frame]
        dots = self._viewed(np.concatenate([self._body(), self._distractors()], axis=1), seconds)
        dots[0, self._hidden] = np.nan
        if not settings.shown:
            dots[0] = np.nan
        if settings.lifetime:
            self._limit_lifetimes(dots)
        if settings.reshuffle:
            self._slots.shuffle()
        flat = self.dims == 3 and (settings.flat or self.clips[self._clip].dims == 2)
        if flat:
            dots[..., 2] *= 0

        source = np.append(self._slots.source, np.full(max(0, slots - self.slots), -1))
        position, velocity = dots[:, source]
        visible = (source >= 0) & np.isfinite(position[:, 0])
        position[~visible], velocity[~visible] = np.nan, 0
        truth = self._truth(source, visible)
        self._time += seconds
        self.seek(self.frame + 1)
        return Dots(position, velocity, np.array(seconds), np.array(flat)), truth

    def _load(self) -> None:
        """Draws all that is random but lasts, so that moving a slider and back restores the display."""
        self.reel = make_reel(self.clips, self.joints, self.dims, self._settings.extra_points)
        rng = np.random.default_rng([self.seed, 1])
        self._hiding_order = rng.permutation(self.reel.present)
        low, high = self.reel.box
        self._random_offset = rng.uniform(low, high, self.reel.centres.shape) - self.reel.centres
        self._random_delay = rng.random(len(self.reel.labels))
        self._mask = Distractors(self.reel, rng)

    def _apply_settings(self) -> None:
        settings, dims = self._settings, self.dims
        angles = np.radians([settings.rotation_x, settings.rotation_y, settings.rotation_z])
        rotation = euler_matrix(angles * [dims == 3, dims == 3, 1])[:dims, :dims]
        self._rotation = np.diag([-1, -1, 1][:dims]) @ rotation if settings.inverted else rotation
        shift = np.array([settings.translation_x, settings.translation_y, settings.translation_z])
        self._shift = shift[:dims]
        self._hidden = self._hiding_order[: settings.hidden]
        fixed = np.reshape(settings.fixed_points, (-1, 3))[:, :dims]
        self._fixed = np.array([fixed, np.zeros_like(fixed)])
        added = [f"distractor {number + 1}" for number in range(len(fixed) + settings.distractors)]
        self.labels = (*self.reel.labels, *added)
        self._slots.fill([*self.reel.present, *range(len(self.reel.labels), len(self.labels))])
        self._birth = np.random.default_rng([self.seed, 2]).random(len(self.labels))
        self._jitter: Array | None = None

    def _body(self) -> Array:
        settings, frames = self._settings, self.reel.frames
        body = (frames.recorded if settings.travel else frames.on_spot)[self.frame]
        if not (settings.spatial_scramble or settings.phase_scramble):
            return body
        start, stop = self.reel.starts[self._clip : self._clip + 2]
        longest = settings.phase_scramble * self.clips[self._clip].rate  # in frames
        delay = np.rint(longest * self._random_delay).astype(int)
        delayed = start + (self.frame - start - delay) % (stop - start)
        scrambled = frames.on_spot[delayed, :, np.arange(len(delayed))].swapaxes(0, 1)
        scrambled[0] += settings.spatial_scramble * self._random_offset
        change = scrambled - frames.on_spot[self.frame]
        return body + (change @ frames.heading[self.frame].T if settings.travel else change)

    def _distractors(self) -> Array:
        settings, dots = self._settings, self._fixed
        if settings.distractors:
            mask = self._mask.at(settings.distractor_kind, settings.distractors, self.frame, self._time)
            dots = np.concatenate([dots, mask], axis=1)
        # They travel with the body, or it would walk out of the crowd.
        return dots + self.reel.frames.origin[self.frame][:, None] if settings.travel else dots

    def _viewed(self, dots: Array, seconds: float) -> Array:
        dots[0] += self._shift
        dots = self._settings.size * dots @ self._rotation.T
        if self._settings.noise:
            jitter = self._rng.normal(0, self._settings.noise, dots.shape[1:])
            dots[0] += jitter
            dots[1] += 0 if self._jitter is None else (jitter - self._jitter) / seconds
            self._jitter = jitter
        return dots

    def _limit_lifetimes(self, dots: Array) -> None:
        age = (self._time / (self._settings.lifetime * (1 + DARK_SHARE)) + self._birth) % 1
        dark = age * (1 + DARK_SHARE) >= 1
        dots[0, dark] = np.nan
        self._slots.shuffle(among=dark[self._slots.source])

    def _truth(self, source: Array, visible: Array) -> Truth:
        frames, clip, joints = self.reel.frames, self.clips[self._clip], len(self.joints)
        assignment = np.full(joints, -1)
        slots = np.flatnonzero(visible & (source < joints))
        assignment[source[slots]] = slots
        rotation, translation = self._rotation.T, -self._shift
        if self._settings.travel:
            unturn = frames.heading[self.frame].T
            rotation, translation = unturn @ rotation, unturn @ (translation - frames.origin[self.frame, 0])
        if clip.dims != self.dims:  # a flat recording does not say from where it was seen
            rotation = np.full_like(rotation, np.nan)
        known, scale, action = map(
            np.array, (self.reel.known[self._clip], 1 / self._settings.size, clip.action)
        )
        body = frames.on_spot[self.frame, 0, :joints]
        return Truth(known, assignment, source, rotation, scale, translation, body, action)
