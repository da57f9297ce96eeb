"""From a raw capture to named markers: find the tracks, let the observer vote, and settle the names."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from model.arrays import Array
from model.errors import GestaltError
from model.geometry import distances
from model.gestalt.body.density import BodyModel
from model.gestalt.model import GestaltModel
from model.labelling.naming import Naming, name_tracks
from model.labelling.spans import Overlaps, Spans
from model.labelling.trajectories import Trajectories, follow_markers
from model.labelling.votes import vote
from model.motion.limits import MAX_DOTS
from model.motion.motion import Motion
from model.progress import Progress, part, silent

OTHER_PLACEMENT_CM = 2.0  # beyond this laxity, the user is told to check the names


@dataclass(frozen=True)
class Preview:
    """One frame as the observer sees it, before the names are settled."""

    frame: int
    positions: Array  # (points, 3) those visible, in cm with y up
    names: tuple[str, ...]  # empty for a point without one
    bones: tuple[tuple[str, str], ...]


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


def label(
    motion: Motion,
    model: GestaltModel,
    progress: Progress = silent,
    preview: Callable[[Preview], None] | None = None,
) -> Labelling:
    """Uses the whole recording, and none of its names."""
    body = _checked_body(motion, model)
    bones = model.bones or tuple((model.points[a], model.points[b]) for b, a in zip(*body.links, strict=True))
    in_cm = replace(motion, positions=motion.positions * _rough_scale(motion, body))
    tracks = follow_markers(in_cm, part(progress, 0, 0.15))

    def glance(frame: int, assignment: Array) -> None:
        if preview:
            named = dict(zip(assignment.tolist(), model.points, strict=True))
            positions = replace(tracks, motion=motion).at(frame)[1]
            preview(
                Preview(int(frame), positions, tuple(named.get(k, "") for k in range(len(positions))), bones)
            )

    votes, scale = vote(tracks, body, part(progress, 0.15, 0.9), glance)
    naming = name_tracks(tracks, Overlaps.of(tracks, scale), Spans.of(body), votes, part(progress, 0.9, 1))
    if not naming.is_body:
        cause = "the points do not form the body that the model learned"
        raise GestaltError(f"{motion.name}: {cause}; train one on a labelled trial with this marker set")

    unnamed = np.flatnonzero(~naming.sure)
    unnamed = unnamed[tracks.start[unnamed].argsort(kind="stable")]
    lanes = tracks.lanes(unnamed)
    columns = naming.names.copy()
    columns[unnamed] = len(model.points) + lanes
    points = (*model.points, *(f"*{lane + 1}" for lane in np.unique(lanes)))
    positions = np.full((len(motion), len(points), 3), np.nan)
    frame, column = np.nonzero(tracks.owner >= 0)
    positions[frame, columns[tracks.owner[frame, column]]] = motion.positions[frame, column]
    whole = replace(motion, points=points, positions=positions, bones=bones, joints={})
    doubts = [_doubt(tracks, naming, track, model.points) for track in unnamed.tolist()]
    return Labelling(whole.select(model.points), whole, doubts, _summary(tracks, naming, len(model.points)))


def _checked_body(motion: Motion, model: GestaltModel) -> BodyModel:
    if model.body is None:
        raise GestaltError(
            "This model cannot label markers; train one on 3D points, for the search observer."
        )
    if motion.dims != 3:
        raise GestaltError(f"{motion.name}: labelling needs 3D points, and these are 2D")
    if motion.visible.sum(axis=1).max() > MAX_DOTS:
        raise GestaltError(f"{motion.name}: over the limit of {MAX_DOTS} points visible at once")
    return model.body


def _rough_scale(motion: Motion, body: BodyModel) -> float:
    """The power of ten that makes centimetres, since a table may be in any unit without saying so."""
    fullest = motion.positions[motion.visible.sum(axis=1).argmax()]
    lengths = distances(fullest[np.isfinite(fullest[:, 0])])
    if not lengths.any():
        return 1.0
    return 10.0 ** round(np.log10(np.exp(np.median(body.pair_mean)) / np.median(lengths[lengths > 0])))


def _doubt(tracks: Trajectories, naming: Naming, track: int, markers: tuple[str, ...]) -> Doubt:
    name, rival, start = naming.names[track], naming.rival[track], int(tracks.start[track])
    reason = "fits no free marker"
    if name >= 0:
        reason = f"may be {markers[name]} or {markers[rival] if rival >= 0 else 'a ghost'}"
    point = tracks.motion.points[(tracks.owner[start] == track).argmax()]
    return Doubt(point, start, int(tracks.stop[track]), reason)


def _summary(tracks: Trajectories, naming: Naming, markers: int) -> str:
    share, found = tracks.samples[naming.sure].sum() / tracks.samples.sum(), set(naming.names[naming.sure])
    summary = f"Found {len(found)} of {markers} markers, and named {share:.1%} of the samples."
    summary += f" Stretches left unnamed: {(~naming.sure).sum()}."
    if naming.laxity > OTHER_PLACEMENT_CM:
        summary += (
            f" The markers sit about {naming.laxity:.0f} cm otherwise than in training: check the names."
        )
    return summary
