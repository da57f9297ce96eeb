"""Binds single frames, to learn the body's size, and to vote on each track's name."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np

from model.arrays import Array
from model.geometry import distances
from model.labelling.binding import ABSENCE, Binder
from model.labelling.marker_set import MarkerSet
from model.labelling.trajectories import Trajectories
from model.progress import Progress

WIDTH = 120  # of the beam
AROUND_SECONDS = 0.25  # before and after a frame, to see which pairs are rigid
PROBES = 3  # frames on which each root and size is tried
SIZES = (0.8, 1.25)  # times the first guess
OWN_LAXITY = 0.2  # for the training person,
OWN_FIT = 0.75  # who fits that well with it
NEIGHBOUR = 8  # whose distance gives the first guess at the size


@dataclass(frozen=True)
class Glance:
    frame: int
    tracks: Array  # (dots,) those visible
    names: Array  # (dots,) -1 for none
    posture: Array  # (markers, 3) at the model's size
    score: float
    fit: float  # the score, as a share of a perfect one, times the share of the possible names that are given


@dataclass(frozen=True, eq=False)
class Viewer:
    tracks: Trajectories
    binder: Binder
    scale: float  # from the capture to the model

    def glance(self, frame: int) -> Glance:
        visible, positions = self.tracks.at(frame)
        reach = round(AROUND_SECONDS * self.tracks.motion.rate)
        others = np.clip([frame - reach, frame + reach], 0, len(self.tracks.motion) - 1)
        around = np.stack([positions, *(self.tracks.places(visible, other) for other in others)])
        around = self.scale * (around - positions[:1])  # near 0, for single precision
        bindings = self.binder.bind(around[:1], around)
        best = (bindings.scores - ABSENCE * (bindings.dots < 0).sum(axis=1)).argmax()
        dots = bindings.dots[best]
        names = np.full(len(visible) + 1, -1)
        names[dots] = np.arange(len(dots))
        posture = np.vstack([around[0], np.full(3, np.nan)])[dots]
        score = float(bindings.scores[best])
        cover = (dots >= 0).sum() / min(len(dots), len(visible))
        fit = cover * score / self.binder.markers.perfect(dots >= 0)
        return Glance(frame, visible, names[:-1], posture, score, fit)

    def expecting(self, markers: MarkerSet) -> Self:
        return replace(self, binder=replace(self.binder, markers=markers))

    def resized(self, glances: Iterable[Glance]) -> Self:
        """By the better half of those."""
        ranked = sorted(glances, key=lambda glance: -glance.score)
        postures = np.array([glance.posture for glance in ranked[: (len(ranked) + 1) // 2]])
        return replace(self, scale=self.scale / self.binder.markers.size_of(postures))


def best_viewer(tracks: Trajectories, markers: MarkerSet, progress: Progress) -> Viewer:
    """Tries roots, then sizes, on a few of the fuller frames, and whether this is the training person."""
    frames = spread_frames(tracks, PROBES)

    @cache
    def glances(viewer: Viewer) -> list[Glance]:
        return [viewer.glance(frame) for frame in frames]

    def best(done: float, viewers: Iterable[Viewer]) -> Viewer:
        progress(done, "Looking for the body")
        return max(viewers, key=lambda viewer: sum(glance.score for glance in glances(viewer)))

    guess = _rough_scale(tracks, markers, frames)
    anyone = markers.placed(1)
    viewer = best(0, [Viewer(tracks, Binder(anyone, root, WIDTH), guess) for root in markers.roots])
    viewer = best(0.5, [viewer, *(replace(viewer, scale=guess * size) for size in SIZES)])
    viewer = viewer.resized(glances(viewer))
    own = viewer.expecting(markers.placed(OWN_LAXITY))
    return own if np.median([glance.fit for glance in glances(own)]) > OWN_FIT else viewer


def spread_frames(tracks: Trajectories, count: int) -> list[int]:
    """The frame with the most dots in each of so many stretches; of equals, the nearest to the middle."""
    dots = tracks.dots
    stretches = np.array_split(tracks.full_frames, min(count, len(tracks.full_frames)))
    return [int(each[(dots[each] - abs(each - each.mean()) / len(dots)).argmax()]) for each in stretches]


def _rough_scale(tracks: Trajectories, markers: MarkerSet, frames: list[int]) -> float:
    """From how closely the dots lie, since a table may be in any unit and a person of any size."""
    spans = np.full((len(markers), len(markers)), np.inf)
    spans[*markers.pairs.T] = spans[*markers.pairs.T[::-1]] = markers.mean
    lengths = [np.sort(distances(tracks.at(frame)[1])) for frame in frames]
    rank = min(NEIGHBOUR, len(markers) - 1, *(len(each) - 1 for each in lengths))
    if rank < 1:
        return 1.0
    expected = np.expm1(np.median(np.sort(spans)[:, rank - 1]))
    found = np.median(np.concatenate([each[:, rank] for each in lengths]))
    return float(expected / found) if found else 1.0
