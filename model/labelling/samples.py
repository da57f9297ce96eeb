"""Some frames of a capture, on which every name of every dot is scored.

A name is the index of one of the model's markers, and none is -1.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import coo_array, csr_array

from model.arrays import Array
from model.geometry import distances
from model.labelling.marker_set import MarkerSet
from model.labelling.signs import BEST_SIGN
from model.labelling.trajectories import Trajectories

SAMPLE_SECONDS = 0.1
CHUNK = 8  # frames at a time, which stay in the cache


@dataclass(frozen=True)
class Scores:
    """Of each name, while the other tracks keep theirs."""

    tracks: Array  # (tracks, markers) the mean over a track's frames
    favourite: Array  # (frames, dots) the best name by that frame alone
    lead: Array  # (frames, dots) over the second best


@dataclass(frozen=True)
class Samples:
    tracks: Trajectories
    frames: Array
    track: Array  # (frames, dots) -1 for no dot, as the last always is
    positions: Array  # (frames, dots, 3) at the model's size

    @classmethod
    def of(cls, tracks: Trajectories, scale: float) -> Self:
        frames = tracks.frames_every(SAMPLE_SECONDS)
        width = tracks.dots[frames].max() + 1
        track = np.full((len(frames), width), -1)
        positions = np.full((len(frames), width, 3), np.nan, np.float32)
        for row, frame in enumerate(frames):
            visible, places = tracks.at(frame)
            track[row, : len(visible)] = visible
            positions[row, : len(visible)] = scale * (places - places[:1])  # near 0, for single precision
        return cls(tracks, frames, track, positions)

    @cached_property
    def together(self) -> tuple[Array, Array]:
        """The first and the second track of every ordered pair that is seen in one frame."""
        rows, dots = np.nonzero(self.track >= 0)
        seen = csr_array((np.ones(len(rows)), (rows, self.track[rows, dots])))
        first, second = (seen.T @ seen).nonzero()
        return first[first != second], second[first != second]

    def only(self, rows: Array) -> Self:
        return replace(self, frames=self.frames[rows], track=self.track[rows], positions=self.positions[rows])

    def holders(self, names: Array, markers: int) -> Array:
        """(frames, markers) the dot that has each name, or -1."""
        holders = np.full((len(self.frames), markers + 1), -1)
        np.put_along_axis(holders, np.append(names, -1)[self.track], np.arange(self.track.shape[1]), axis=1)
        return holders[:, :-1]

    def postures(self, names: Array, markers: int) -> Array:
        """(frames, markers, 3)"""
        return np.take_along_axis(self.positions, self.holders(names, markers)[..., None], axis=1)

    def scores(self, markers: MarkerSet, names: Array, bar: float = 0) -> Scores:
        """Less `bar` times the score of a perfect span, and twice that for a sign, which a ghost gets too."""
        bars = (bar * markers.weight * np.log(markers.height)).astype(np.float32)[:, None, None, None]
        worth = markers.worth.sum(axis=1)
        evening = worth.mean() / worth  # or a dot between two names would go to the one with more partners
        holders = self.holders(names, len(markers))
        totals = np.zeros((len(self.tracks) + 1, len(markers)))
        favourite, lead = np.zeros(self.track.shape, int), np.zeros(self.track.shape)
        by_pair = _sums(markers.pairs, len(markers))
        by_sign = [(signs, _sums(signs.groups, len(markers))) for signs in markers.signs]
        all_postures = self.postures(names, len(markers))
        for start in range(0, len(self.frames), CHUNK):
            rows = slice(start, start + CHUNK)
            dots, postures = self.positions[rows], all_postures[rows]
            spans = _spans(markers, postures, dots, holders[rows])
            scores = by_pair @ _flat(markers.span_scores(spans) - bars)
            for signs, sums in by_sign:
                scores += sums @ _flat(signs.scores(signs.trials(postures, dots)) - 2 * bar * BEST_SIGN)
            scores = evening * scores.T.reshape(*dots.shape[:2], -1)  # (frames, dots, markers)
            np.add.at(totals, self.track[rows], scores)
            options = np.concatenate([np.zeros_like(scores[..., :1]), scores], axis=-1)  # none comes first
            second, best = np.moveaxis(np.sort(options)[..., -2:], -1, 0)
            favourite[rows], lead[rows] = options.argmax(axis=-1) - 1, best - second
        counts = np.bincount(self.track[self.track >= 0], minlength=len(self.tracks))
        return Scores(totals[:-1] / np.maximum(counts, 1)[:, None], favourite, lead)


def _spans(markers: MarkerSet, postures: Array, dots: Array, holders: Array) -> Array:
    """(pairs, 2, frames, dots) with each dot at each end of each pair."""
    partners = markers.pairs[:, ::-1]
    spans = np.log1p(distances(postures, dots)).swapaxes(0, 1)[partners]
    # The partner itself can take the name only in exchange for its own, which leaves their span as it is.
    held = markers.spans(postures)[:, None, :, None]
    np.put_along_axis(spans, holders.T[partners][..., None], held, axis=-1)
    return spans


def _sums(groups: Array, markers: int) -> csr_array:
    """(markers, groups · members) adds up the scores of each marker."""
    entries = groups.ravel(), np.arange(groups.size)
    return coo_array((np.ones(groups.size, np.float32), entries), shape=(markers, groups.size)).tocsr()


def _flat(scores: Array) -> Array:
    """(groups · members, frames · dots), with 0 where a marker is missing."""
    groups, members, frames, dots = scores.shape
    return np.where(np.isnan(scores), 0, scores).reshape(groups * members, frames * dots)
