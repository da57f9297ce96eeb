"""From a raw capture to named markers: find the tracks, glance at some frames, and settle the names.

Constants were chosen on the training people, each left out in turn, on markers carried along skeletons, and
on the two halved trials of the benchmark. Clouthier et al.'s raw capture is no held-out test: the orders and
the mirrored postures were added for it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from model.arrays import Array
from model.errors import GestaltError
from model.gestalt.files import load_model
from model.labelling import cmu
from model.labelling.glances import Glance, Viewer, best_viewer, spread_frames
from model.labelling.learning import marker_set_of
from model.labelling.marker_set import MarkerSet
from model.labelling.mirror import looks_mirrored, reviews_mirrored
from model.labelling.naming import by_votes, settle
from model.labelling.repairs import follow_review, look_again, part_trades
from model.labelling.result import Labelling, labelling_of
from model.labelling.samples import Samples
from model.labelling.trajectories import follow_markers
from model.labelling.verdict import judge
from model.motion.limits import MAX_DOTS
from model.motion.motion import Motion
from model.motion.questions import Question
from model.progress import Progress, part, silent
from model.settings.source import ClipSettings

GLANCES_A_SECOND = 2
FEWEST_GLANCES = 16


@dataclass(frozen=True)
class Preview:
    """One frame at first sight, before the names are settled."""

    frame: int
    positions: Array  # (points, 3) those visible, in cm with y up
    names: tuple[str, ...]  # empty for a point without one
    bones: tuple[tuple[str, str], ...]


def load_markers(model: Path | str | None = None) -> MarkerSet:
    """Those of a trained model, or else the built-in ones."""
    return cmu.built_in() if model is None else marker_set_of(load_model(model))


def label(
    motion: Motion,
    markers: MarkerSet,
    progress: Progress = silent,
    preview: Callable[[Preview], None] | None = None,
    source: ClipSettings | None = None,
) -> Labelling:
    """Uses the whole recording, and none of its names. A `source` that states its handedness is believed."""
    _check(motion)
    tracks = follow_markers(motion, part(progress, 0, 0.3))
    viewer = best_viewer(tracks, markers, part(progress, 0.3, 0.45))
    glances = _watch(viewer, part(progress, 0.45, 0.6), preview)
    viewer = viewer.resized(glances)

    progress(0.6, "Measuring the person")
    first_names = by_votes(tracks, glances, len(markers))
    naming = settle(Samples.of(tracks, viewer.scale), viewer.binder.markers, first_names)
    # A long trade spoils the person's measurements, and a slight one shows in nothing else.
    naming, long_trades = part_trades(naming, viewer, viewer.binder.markers)
    naming = look_again(naming, viewer, part(progress, 0.7, 0.8))
    naming, slight_trades = part_trades(naming, viewer, naming.person)
    naming, whole = follow_review(naming, viewer, part(progress, 0.85, 1))
    verdict = judge(naming, whole, np.vstack([long_trades, slight_trades]))

    source = source or ClipSettings(file=motion.name)
    if source.handedness == "auto" and (
        looks_mirrored(viewer, glances)
        or (verdict.is_body and reviews_mirrored(markers, viewer, whole.chains))
    ):
        raise _mirror_question(source, motion)
    if not verdict.is_body:
        cause = "the points do not form the body that the model learned"
        raise GestaltError(f"{motion.name}: {cause}; train one on a labelled trial with this marker set")
    return labelling_of(verdict, markers)


def _check(motion: Motion) -> None:
    if motion.dims != 3:
        raise GestaltError(f"{motion.name}: labelling needs 3D points, and these are 2D")
    if not motion.visible.any():
        raise GestaltError(f"{motion.name}: no point is visible in these frames")
    if motion.visible.sum(axis=1).max() > MAX_DOTS:
        raise GestaltError(f"{motion.name}: over the limit of {MAX_DOTS} points visible at once")


def _watch(viewer: Viewer, progress: Progress, preview: Callable[[Preview], None] | None) -> list[Glance]:
    markers, tracks = viewer.binder.markers, viewer.tracks
    frames = spread_frames(tracks, max(FEWEST_GLANCES, round(GLANCES_A_SECOND * tracks.motion.time[-1])))
    glances = []
    for done, frame in enumerate(frames):
        progress(done / len(frames), "Watching the markers")
        glances.append(viewer.glance(frame))
        if preview:
            _, positions = tracks.at(frame)
            names = tuple(markers.points[name] if name >= 0 else "" for name in glances[-1].names)
            preview(Preview(frame, viewer.scale * positions, names, markers.bones))
    return glances


def _mirror_question(source: ClipSettings, motion: Motion) -> Question:
    own, other = ("left", "right") if motion.left_handed else ("right", "left")
    doubt = "the markers are a mirror image of the model's, as a reversed axis makes them"
    advice = f"give --handedness {other} to put that right, or --handedness {own} to label them as they are"
    return Question(Path(source.file), doubt, advice, {"handedness": other})
