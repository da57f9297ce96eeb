"""Gives dots their identity and their velocity, from this frame and earlier ones alone.

The order of a frame's points plays no part, so every order gives the same dots in the same slots.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from model.arrays import Array, padded
from model.geometry import distances, in_dims
from model.motion.motion import DEFAULT_RATE
from model.tracking.dots import Dots, Frame, Spacing
from model.tracking.kalman import ACCELERATION, Kalman
from model.tracking.matching import JOLT, MARGIN, Prediction, costs, match
from model.tracking.spacing import SpacingMeter, reach

LOST_SECONDS = 1.0  # after which a dark dot is forgotten
LARGEST = 1e15  # coordinate, so that squares stay within single precision
# In cloud sizes, about 60 cm for a body:
FINEST = 0.002  # no place is predicted more exactly
FARTHEST = 0.8  # from where it was heading, a dark dot may return
MERGING = 0.08  # a point this near to a dark dot may be both
LEAP = 0.05  # a dot that lands farther from its path than this, and than any limb could, has leapt
HARDEST = 6.0  # the acceleration of such a limb, in usual ones


class Tracker:
    """Follows several trials side by side. Arrays lead with (trials, slots)."""

    def __init__(self, trials: int = 1, dims: int = 3) -> None:
        self.trials, self.dims = trials, dims
        self._kalman = Kalman(trials)
        self._meter = SpacingMeter(trials)
        self._dark = np.zeros((trials, 0))  # seconds since each dot was seen; inf for a free slot
        self._time: Array | None = None
        self._flat = np.zeros(trials, bool)
        self._grow(1)

    def forget(self) -> None:
        """Every dot of the next frame is a new one."""
        self._dark[:] = np.inf

    def step(self, frames: Sequence[Frame]) -> tuple[Dots, Array]:
        """The dots, and the slot that each point has got: (trials, points), with -1 for no point."""
        most = max(1, *(len(frame.points) for frame in frames))
        points = np.array([padded(in_dims(frame.points, 3), (most, 3), np.nan) for frame in frames])
        points = points.clip(-LARGEST, LARGEST)
        flat = np.array([frame.points.shape[-1] < self.dims for frame in frames])
        seconds = self._advance(np.array([frame.time for frame in frames]))
        shown = np.isfinite(points[..., 0]).any(axis=1)
        elapsed = seconds * shown  # while there is nothing to see, the dots wait

        spacing = self._meter.spacing
        self._kalman.predict(elapsed, spacing.size)
        if (flat != self._flat).any():
            self._change_depth(flat, points)
        slots, new, sure, cut = self._identify(points, elapsed)

        position = np.full(self._kalman.position.shape, np.nan)
        trial, point = np.nonzero(slots >= 0)
        position[trial, slots[trial, point]] = points[trial, point]
        seen = np.isfinite(position[..., 0])
        spacing = self._meter.update(position, new, seconds)
        leapt = self._leapt(position, elapsed, spacing)
        self._dark = np.where(seen, 0, self._dark + np.maximum(elapsed, 1e-9 * shown)[:, None])
        self._dark[self._dark > LOST_SECONDS] = np.inf
        self._follow(position, seen & (new | leapt | cut[:, None]), elapsed, spacing)

        velocity = self._kalman.velocity * seen[..., None]
        sure = sure & seen & ~leapt
        dims = self.dims
        return Dots(position[..., :dims], velocity[..., :dims], new, sure, seconds, flat, spacing), slots

    def _advance(self, time: Array) -> Array:
        """The seconds since the last frame."""
        before, self._time = self._time, time
        return np.full(self.trials, 1 / DEFAULT_RATE) if before is None else np.maximum(time - before, 0)

    def _change_depth(self, flat: Array, points: Array) -> None:
        """As depth goes or comes, each dot takes that of the point that lies on it in the picture."""
        for trial in np.flatnonzero(flat != self._flat):
            position = self._kalman.position[trial]
            gaps = np.nan_to_num(distances(position[:, :2], points[trial, :, :2]), nan=np.inf)
            position[:, 2] = np.nan_to_num(points[trial, gaps.argmin(axis=1), 2])
            self._kalman.velocity[trial, :, 2] = 0
        self._flat = flat

    def _identify(self, points: Array, seconds: Array) -> tuple[Array, Array, Array, Array]:
        """Each point's slot; which slots are new, and which are sure; and which trials have had a cut."""
        spacing, remembered = self._meter.spacing, np.isfinite(self._dark)
        size = spacing.size[:, None]
        dark = np.where(remembered, self._dark, 0)
        drift = ACCELERATION / 2 * np.minimum(dark, 0.15) ** 2  # a limb soon turns back
        variance = self._kalman.variance + spacing.noise[:, None] ** 2 + size**2 * (FINEST**2 + drift**2)
        limit = reach(spacing, (seconds[:, None] + dark).T).T + 3 * spacing.noise[:, None]
        limit = np.where(dark > 0, np.minimum(limit, FARTHEST * size), limit)

        slots, plain = self._nearest(points, variance, limit)
        found = {}
        for trial in np.flatnonzero(~plain).tolist():
            known = np.flatnonzero(remembered[trial])
            dots = Prediction(
                self._kalman.position[trial, known],
                variance[trial, known],
                limit[trial, known],
                dark[trial, known] == 0,
                _among(spacing[trial], known),
            )
            found[trial] = self._match(trial, known, dots, points[trial])

        new = np.zeros(self._dark.shape, bool)
        sure = np.repeat(plain[:, None], new.shape[1], axis=1)
        cut = np.zeros(self.trials, bool)
        for trial, (slots[trial], new_slots, sure_slots, cut[trial]) in found.items():
            new[trial, new_slots] = True
            sure[trial, sure_slots] = True
        return slots, new, sure, cut

    def _nearest(self, points: Array, variance: Array, limit: Array) -> tuple[Array, Array]:
        """Each point's likeliest slot, and the trials in which that is plainly right, as it mostly is."""
        visible = np.isfinite(points[..., 0])  # (trials, points)
        gaps = distances(self._kalman.position, points)  # (trials, slots, points)
        possible = (gaps < limit[..., None]) & np.isfinite(self._dark)[..., None]
        cost = np.where(possible, costs(gaps, variance, self._meter.spacing.size[:, None, None]), np.inf)
        close = cost < cost.min(axis=1, keepdims=True) + MARGIN
        on_time = close & (gaps**2 < JOLT**2 * variance[..., None])

        each_has_one = (close.sum(axis=1) == visible).all(axis=1)
        none_shares = (close.sum(axis=2) <= 1).all(axis=1)
        no_jolt = 2 * on_time.sum(axis=(1, 2)) > visible.sum(axis=1)
        plain = (each_has_one & none_shares & no_jolt) | ~visible.any(axis=1)
        return np.where(visible, cost.argmin(axis=1), -1), plain

    def _match(
        self, trial: int, known: Array, dots: Prediction, points: Array
    ) -> tuple[Array, Array, Array, bool]:
        """As `_identify`, for one trial, with the slots as indices. `known` are those of the `dots`."""
        visible = np.flatnonzero(np.isfinite(points[:, 0]))
        distinct, copy_of = _distinct(points[visible])
        found = match(dots, distinct)
        if found.jump:
            self._kalman.move(trial, found.jump.scale * found.jump.rotation, found.jump.shift)

        matched = found.point >= 0
        slot_of = np.full(len(distinct), -1)
        slot_of[found.point[matched]] = known[matched]
        new = self._free_slots(trial, known[matched], len(distinct))
        slot_of[slot_of < 0] = new
        slots = np.full(len(points), -1)
        slots[visible] = slot_of[copy_of]
        return slots, new, known[matched & found.sure], found.cut

    def _free_slots(self, trial: int, taken: Array, points: int) -> Array:
        """For the points that have none. With too many dark dots, the longest lost make room."""
        dark = self._dark[trial].copy()
        dark[taken] = -1
        wanted = points - len(taken)
        surplus = max(0, int(np.isfinite(dark).sum()) + wanted - 3 * points)
        usable = int(np.isinf(dark).sum()) + surplus
        added = np.arange(len(dark), len(dark) + wanted - usable)
        self._grow(len(dark) + len(added))
        return np.append(np.argsort(-dark, kind="stable")[: min(wanted, usable)], added)

    def _grow(self, slots: int) -> None:
        if slots > self._dark.shape[1]:
            self._dark = padded(self._dark, (self.trials, slots), np.inf)
            self._kalman.grow(slots)

    def _leapt(self, position: Array, seconds: Array, spacing: Spacing) -> Array:
        miss = np.linalg.norm(position - self._kalman.position, axis=-1)
        swerve = spacing.size * (LEAP + HARDEST * ACCELERATION / 2 * seconds**2) + 5 * spacing.noise
        doubt = JOLT * np.sqrt(np.maximum(self._kalman.variance, 0)) * (self._dark == 0)
        return miss > swerve[:, None] + doubt

    def _follow(self, position: Array, restarted: Array, seconds: Array, spacing: Spacing) -> None:
        """Corrects the predictions by what is seen."""
        blur = np.broadcast_to(spacing.noise[:, None] ** 2, self._dark.shape)
        coasting = np.isfinite(self._dark) & (self._dark > 0)
        if coasting.any():
            radius = MERGING * spacing.size[:, None]
            near = distances(position, self._kalman.position) < radius[..., None]  # (trials, slots, slots)
            blur = blur + radius**2 * (near & coasting[:, None]).any(axis=2)
            self._kalman.coast(self._dark == 0, seconds)
        self._kalman.correct(position, blur)
        if restarted.any():
            self._kalman.restart(restarted, position, spacing)


def _distinct(points: Array) -> tuple[Array, Array]:
    """The points in an order of their own, and each one's index among those.

    Rigs stack joints in one place, and those are one dot. Only in a flat picture can two overlap.
    """
    order = np.lexsort(points.T)
    ranked = points[order]
    first = np.ones(len(points), bool)
    if points[:, 2].any():
        first[1:] = (ranked[1:] != ranked[:-1]).any(axis=1)
    copy_of = np.empty(len(points), int)
    copy_of[order] = first.cumsum() - 1
    return ranked[first], copy_of


def _among(spacing: Spacing, slots: Array) -> Spacing:
    pairs = np.ix_(slots, slots)
    return replace(
        spacing,
        distance=spacing.distance[pairs],
        wobble=spacing.wobble[pairs],
        watched=spacing.watched[pairs],
    )
