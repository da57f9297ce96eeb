"""Stretches of the recordings, each seen at a few moments before its last."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from model.arrays import Array, Batch
from model.motion.joints import JOINTS
from model.motion.motion import Motion
from model.motion.resampling import bridged
from model.stimulus.glimpses.chance import Chance
from model.stimulus.playlist import make_playlist

RATES = (15, 24, 25, 30, 30, 60, 60, 60, 120, 120)  # frames a second
WALKS = 0.25  # the share of stretches that are walks, if any clip is; it is what displays mostly show
CHOICE = 8  # stretches that are drawn for each that is kept


@dataclass(frozen=True)
class Movements(Batch):
    bodies: Array  # (lags, joints, 3) facing +z at the last moment; NaN before the clip begins
    frames: Array  # (lags,) of the playlist
    clip: Array  # () its index
    bob: Array  # () whether the body rises and falls, rather than hanging by its pelvis
    walk: Array  # ()


class Recorded:
    def __init__(self, clips: Sequence[Motion], lags: Array) -> None:
        self.lags = lags
        clips = [clip.select(JOINTS) for clip in clips]
        whole = tuple(replace(clip, positions=bridged(clip.positions)) for clip in clips)
        self.playlist = make_playlist(whole, JOINTS, 3, ())
        self.first, self.length = self.playlist.starts[:-1], np.diff(self.playlist.starts)
        self.rate = np.array([clip.rate for clip in clips])
        self.walk = np.array([clip.action == "walk" for clip in clips])
        # Long clips count for more, and so do those of a rare action, but neither in proportion.
        alike = Counter(clip.action for clip in clips)
        odds = self.length**0.75 * np.array([alike[clip.action] for clip in clips]) ** -0.3
        if self.walk.any() and not self.walk.all():
            odds[self.walk] *= WALKS / (1 - WALKS) * odds[~self.walk].sum() / odds[self.walk].sum()
        self.odds = odds / odds.sum()
        postures = self.playlist.poses.on_spot
        self.oddness = (
            np.linalg.norm(postures - np.median(postures, axis=0), axis=2).mean(axis=1) + 1
        )  # in cm

    def draw(self, count: int, rng: np.random.Generator) -> Movements:
        """Odd postures are rare and hard, so they are favoured."""
        clip = rng.choice(len(self.odds), CHOICE * count, p=self.odds)
        frames, recorded = self._frames(clip, Chance(rng, len(clip)))
        oddness = self.oddness[frames[:, 0]]
        kept = rng.choice(len(clip), count, p=oddness / oddness.sum())
        clip, frames, recorded = clip[kept], frames[kept], recorded[kept]

        chance, poses = Chance(rng, count), self.playlist.poses
        now = frames[:, :1]
        travels = chance.happens(0.25)
        bobs = travels | chance.happens(0.7)

        origin = poses.origin[frames]  # (count, lags, 3)
        turning = (poses.recorded[frames] - origin[:, :, None]) @ poses.heading[now]
        bodies = np.where(
            (travels | chance.happens(0.6))[:, None, None, None], turning, poses.on_spot[frames]
        )
        way = (origin - origin[:, :1]) @ poses.heading[now[:, 0]]
        bodies += (way * np.stack([travels, bobs, travels], axis=1)[:, None])[:, :, None]
        bodies[~recorded] = np.nan
        return Movements(bodies, frames, clip, bobs, self.walk[clip])

    def at_other_times(self, movements: Movements, joints: Array, chance: Chance) -> Array:
        """(displays, dots, lags, 3) the paths of those (displays, dots) joints, elsewhere in the clip."""
        poses = self.playlist.poses
        first, length = self.first[movements.clip, None, None], self.length[movements.clip, None, None]
        since = (movements.frames - movements.frames.min(axis=1, keepdims=True))[:, None]
        room = length - since.max(axis=2, keepdims=True)
        frames = first + since + (chance.between(0, 0.999, joints.shape[1], 1) * room).astype(int)
        paths = poses.on_spot[frames, joints[..., None]].astype(np.float32)
        paths[..., 1] += poses.origin[frames, 1] * movements.bob[:, None, None]
        return paths

    def _frames(self, clip: Array, chance: Chance) -> tuple[Array, Array]:
        """(count, lags) the frames of the playlist, and whether they lie within the clip."""
        rate = np.array(RATES)[chance.below(len(RATES), 1)]
        odd = chance.happens(0.05, 1)  # as of a file whose rate is not known
        pace = np.where(odd, chance.log_between(0.25, 2, 1), chance.log_between(0.75, 1.3, 1))
        ago = np.rint(np.rint(self.lags * rate) / rate * pace * self.rate[clip, None]).astype(int)
        last = self.length[clip, None] - 1
        earliest = np.minimum(ago[:, -1:], 0.7 * last)
        frames = np.rint(earliest + chance.between(0, 1, 1) * (last - earliest)).astype(int) - ago
        backward = chance.happens(0.12, 1)
        within = np.where(backward, last - frames.clip(0), frames.clip(0))
        return self.first[clip, None] + within, frames >= 0
