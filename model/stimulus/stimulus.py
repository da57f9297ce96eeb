"""Plays clips under a perturbation that may change at any frame."""

from collections.abc import Sequence

import numpy as np

from model.arrays import Array
from model.geometry import euler_matrix, in_dims
from model.motion.axes import to_standard
from model.motion.motion import Motion
from model.settings.stimulus import StimulusSettings
from model.stimulus.body_dots import BodyDots
from model.stimulus.columns import Columns
from model.stimulus.distractors import Distractors
from model.stimulus.order import exposed_frames, play_order
from model.stimulus.playlist import make_playlist
from model.stimulus.source import Source, Truth, Whereabouts
from model.tracking.dots import Frame

DARK_SHARE = 1 / 3  # of its lifetime, for which a dot of limited lifetime is dark
RELOADING = ("extra_points", "derive_joints", "play")
NEAREST = 0.2  # the share of its distance from the camera to which a dot may come


class Stimulus(Source):
    """seen = size · R · (body + shift). Points are made as (labels, dims), and shuffled last."""

    def __init__(
        self, clips: Sequence[Motion], joints: Sequence[str], dims: int, settings: StimulusSettings, seed: int
    ) -> None:
        self.clips, self.joints, self.dims, self.seed = tuple(clips), tuple(joints), dims, seed
        self._settings = settings
        self.reset()

    def __len__(self) -> int:
        return int(self.playlist.starts[-1])

    @property
    def settings(self) -> StimulusSettings:
        return self._settings

    @settings.setter
    def settings(self, settings: StimulusSettings) -> None:
        before, self._settings = self._settings, settings
        if any(getattr(settings, name) != getattr(before, name) for name in RELOADING):
            self._load()
        self._apply_settings()

    @property
    def points(self) -> int:
        """In a frame, the dark ones included."""
        return len(self._columns.label)

    @property
    def middle(self) -> Array:
        """(dims,) where a body on the spot is seen before any shift, and so the middle of a mask's field."""
        return self._settings.size * self._rotation @ self.playlist.box.mean(axis=0)

    def slot_names(self) -> list[str]:
        """What each slot showed in the last frame, under the file's own names."""
        names = [*self.playlist.names[self._clip], *self.labels[len(self.playlist.labels) :], ""]
        return [names[label] for label in self._label_of_slot]

    def reset(self) -> None:
        self._rng = np.random.default_rng([self.seed, 0])
        self._columns = Columns(np.random.default_rng([self.seed, 3]))
        self._label_of_slot: Array = np.empty(0, int)
        self._time: float | None = None  # of the last frame
        self.show(self.clips)

    def show(self, clips: Sequence[Motion]) -> None:
        """Goes on with other clips, from their start."""
        self.clips = tuple(clips)
        self.frame = self._clip = 0
        self._shown = self._recorded = -1  # the last frame, and the recording's frame that it showed
        self._load()
        self._apply_settings()

    def seek(self, frame: int) -> None:
        self.frame = frame % len(self)

    def step(self) -> Frame:
        """The next frame. After a seek to the one just shown, no time has passed."""
        settings = self._settings
        repeated = self.frame == self._shown and len(self) > 1
        seconds = 0.0 if repeated else float(self._order.seconds[self.frame])
        self._time = time = 0.0 if self._time is None else self._time + seconds
        self._shown, self._clip = self.frame, self.playlist.clip_at(self.frame)
        self._recorded = recorded = int(self._order.frame[self.frame])

        fixed = self._fixed + self.playlist.poses.origin[recorded] * settings.travel
        points = self._seen(np.concatenate([self.body.at(recorded, time), fixed]))
        if settings.distractors:
            points = np.concatenate([points, settings.size * self.mask.at(recorded, time, self._shift)])
        if settings.flat and settings.perspective_angle and self.dims == 3:
            points = self._in_perspective(points)
        if settings.noise:
            points += self._rng.normal(0, settings.noise, points.shape)
        points[self.body.hidden if self._is_lit() else slice(None)] = np.nan
        if settings.lifetime:
            self._limit_lifetimes(points, time)
        if settings.reshuffle:
            self._columns.shuffle()
        flat = settings.flat or self.clips[self._clip].dims == 2
        self.seek(self.frame + 1)
        return Frame(time, points[self._columns.label, : 2 if flat else self.dims])

    def truth(self, slot_of_point: Array, slots: int) -> Truth:
        poses, clip, joints = self.playlist.poses, self.clips[self._clip], len(self.joints)
        slot_of_label = np.full(len(self.labels), -1)
        slot_of_label[self._columns.label] = slot_of_point[: self.points]
        # Where points coincide and share a slot, it is named after the first.
        shown = np.flatnonzero(slot_of_label >= 0)[::-1]
        self._label_of_slot = np.full(slots, -1)
        self._label_of_slot[slot_of_label[shown]] = shown

        origins, headings = self._placements()  # (people, dims) and (people, dims, dims)
        rotation = headings.mT @ self._rotation.T
        translation = np.vecmat(-self._shift - origins, headings)
        if clip.dims != self.dims:  # a flat recording does not say from where it was seen
            rotation = np.full_like(rotation, np.nan)
        first, *others = map(Whereabouts, slot_of_label[self.playlist.people], rotation, translation)
        body = (poses.recorded if self._settings.travel else poses.on_spot)[self._recorded, :joints]
        return Truth(
            known=np.array(self.playlist.known[self._clip]),
            assignment=first.assignment,
            source=self._label_of_slot,
            rotation=first.rotation,
            scale=np.array(1 / self._settings.size),
            translation=first.translation,
            body=(body - origins[0]) @ headings[0],
            action=np.array(clip.action),
            picture=self._picture(clip),
            others=tuple(others),
        )

    def _placements(self) -> tuple[Array, Array]:
        """Each person's origin and heading in the last frame, before the perturbation."""
        travel, poses = self._settings.travel, self.playlist.poses
        if places := self.playlist.places:
            return places.origin[self._recorded, int(travel)], places.heading[self._recorded, int(travel)]
        if travel:
            return poses.origin[self._recorded, None], poses.heading[self._recorded, None]
        return np.zeros((1, self.dims)), np.eye(self.dims)[None]

    def _seen(self, points: Array) -> Array:
        return self._settings.size * (points + self._shift) @ self._rotation.T

    def _is_lit(self) -> bool:
        return self._settings.shown and self._shown < self.exposed

    def _in_perspective(self, points: Array) -> Array:
        """The camera looks along -z, at the body's origin."""
        settings = self._settings
        height = settings.size * np.ptp(self.playlist.box, axis=0).max()
        distance = height / 2 / np.tan(np.radians(settings.perspective_angle) / 2)
        origin = self._seen(self.playlist.poses.origin[self._recorded] * settings.travel)
        offsets = points - origin
        return origin + offsets / np.maximum(1 - offsets[:, 2:] / distance, NEAREST)

    def _picture(self, clip: Motion) -> Array:
        """A video goes wherever its dots are put. It can only play forward."""
        if not (clip.video and self._is_lit() and self._settings.play == "forward"):
            return np.full((3, 2), np.nan)
        corners = np.array([[0, 0], [1, 0], [0, 1]]) * clip.video.size  # in pixels
        corners = in_dims(to_standard(corners, clip.unit_cm, clip.up, clip.left_handed), self.dims)
        if not self._settings.travel:
            poses = self.playlist.poses
            corners = (corners - poses.origin[self._shown]) @ poses.heading[self._shown]
        return self._seen(corners)[:, :2]

    def _load(self) -> None:
        extras, derive = self._settings.extra_points, self._settings.derive_joints
        self.playlist = make_playlist(self.clips, self.joints, self.dims, extras, derive)
        rng = np.random.default_rng([self.seed, 1])
        self.body = BodyDots(self.playlist, self.joints, rng)
        self.mask = Distractors(self.playlist, rng)
        self._order = play_order(self.playlist, self._settings.play, rng)

    def _apply_settings(self) -> None:
        settings, dims = self._settings, self.dims
        angles = np.radians([settings.rotation_x, settings.rotation_y, settings.rotation_z])
        rotation = euler_matrix(angles * [dims == 3, dims == 3, 1])[:dims, :dims]
        self._rotation = np.diag([-1, -1, 1][:dims]) @ rotation if settings.inverted else rotation
        shift = np.array([settings.translation_x, settings.translation_y, settings.translation_z])
        self.body.tune(settings)
        self.mask.tune(settings, self._rotation, self.body.labels)
        self._shift = shift[:dims] + self.mask.body_shift
        self.exposed = exposed_frames(self._order.seconds, settings.exposure)  # of each pass
        self._fixed = np.reshape(settings.fixed_points, (-1, 3))[:, :dims]
        added = [f"limb dot {number + 1}" for number in range(self.body.limb_dots)]
        added += [f"distractor {number + 1}" for number in range(len(self._fixed) + settings.distractors)]
        self.labels = (*self.playlist.labels, *added)
        self.shown_labels = (
            *self.body.labels.tolist(),
            *range(len(self.playlist.labels), len(self.labels)),
        )
        self._columns.fill(self.shown_labels)
        self._birth = np.random.default_rng([self.seed, 2]).random(len(self.labels))

    def _limit_lifetimes(self, points: Array, time: float) -> None:
        age = (time / (self._settings.lifetime * (1 + DARK_SHARE)) + self._birth) % 1
        dark = age * (1 + DARK_SHARE) >= 1
        points[dark] = np.nan
        self._columns.shuffle(among=dark[self._columns.label])
