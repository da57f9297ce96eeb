"""What the user gets: the named markers, the stretches that stay unnamed, and a summary."""

from dataclasses import dataclass, replace

import numpy as np

from model.arrays import Array
from model.labelling.marker_set import MarkerSet
from model.labelling.verdict import Verdict
from model.motion.motion import Motion

LOOSE_FIT = 0.45  # below which the user is told to check the names


@dataclass(frozen=True)
class Doubt:
    """A stretch that is left unnamed."""

    point: str  # the input's name for it, where it begins
    start: int  # frames from 0
    stop: int  # the frame after the last
    reason: str

    def __str__(self) -> str:
        return f"{self.point}, frames {self.start} to {self.stop - 1}: {self.reason}"


@dataclass(frozen=True)
class Labelling:
    motion: Motion  # the model's markers, at the input's own positions
    with_unnamed: Motion  # the same, and then the doubts as *1, *2 and so on
    doubts: list[Doubt]
    summary: str


def labelling_of(verdict: Verdict, markers: MarkerSet) -> Labelling:
    tracks, motion = verdict.tracks, verdict.tracks.motion
    unnamed = np.flatnonzero(~verdict.sure)
    unnamed = unnamed[tracks.start[unnamed].argsort(kind="stable")]
    lanes = tracks.lanes(unnamed)
    columns = verdict.names.copy()
    columns[unnamed] = len(markers) + lanes
    points = (*markers.points, *(f"*{lane + 1}" for lane in np.unique(lanes)))
    positions = np.full((len(motion), len(points), 3), np.nan)
    frame, column = np.nonzero(tracks.owner >= 0)
    positions[frame, columns[tracks.owner[frame, column]]] = motion.positions[frame, column]
    whole = replace(motion, points=points, positions=positions, bones=markers.bones, joints={})
    doubts = _doubts(verdict, unnamed, markers.points)
    return Labelling(whole.select(markers.points), whole, doubts, _summary(verdict, len(doubts)))


def _doubts(verdict: Verdict, unnamed: Array, markers: tuple[str, ...]) -> list[Doubt]:
    """A point that flickers is listed once, as long as the reason stays and it has no name in between."""
    tracks = verdict.tracks
    has_name = np.append(verdict.sure, False)[tracks.owner]  # (frames, columns)
    doubts: list[Doubt] = []
    latest: dict[tuple[int, str], int] = {}  # column and reason -> the place in the list
    for track in unnamed.tolist():
        start, stop = int(tracks.start[track]), int(tracks.stop[track])
        column = int((tracks.owner[start] == track).argmax())
        reason = _reason(verdict.names[track], verdict.rival[track], markers)
        place = latest.get((column, reason))
        if place is not None and not has_name[doubts[place].stop : start, column].any():
            doubts[place] = replace(doubts[place], stop=max(stop, doubts[place].stop))
        else:
            latest[column, reason] = len(doubts)
            doubts.append(Doubt(tracks.motion.points[column], start, stop, reason))
    return doubts


def _reason(name: int, rival: int, markers: tuple[str, ...]) -> str:
    if name < 0:
        return "fits no free marker"
    return f"may be {markers[name]} or {markers[rival] if rival >= 0 else 'a ghost'}"


def _summary(verdict: Verdict, doubts: int) -> str:
    samples = verdict.tracks.samples
    share = samples[verdict.sure].sum() / samples.sum()
    found = set(verdict.names[verdict.sure])
    summary = f"Found {len(found)} of {verdict.markers} markers, and named {share:.1%} of the samples."
    summary += f" Stretches left unnamed: {doubts}."
    if verdict.fit < LOOSE_FIT:
        summary += " The markers sit much otherwise than in training: check the names."
    if copies := verdict.tracks.motion.visible.sum() - samples.sum():
        summary += f" Samples left out as exact copies of others: {copies:,}."
    return summary
