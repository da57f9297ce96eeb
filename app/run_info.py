"""What a view must know of a run besides its snapshots. It changes rarely."""

from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np

from model.gestalt.model import GestaltModel
from model.motion.joints import sides
from model.motion.motion import Video
from model.motion.worlds import pendulum
from model.run import Run


@dataclass(frozen=True)
class RunInfo:
    points: tuple[str, ...]  # the model's joints
    sides: tuple[str, ...]  # for each: left, right or empty
    bones: tuple[tuple[int, int], ...]  # indices into points
    actions: tuple[str, ...]
    dims: int
    labels: tuple[str, ...]  # what Truth.source counts: the joints, then every other dot
    shown: tuple[int, ...]  # the labels that these clips and settings have
    people: int  # whose joints come first among the labels
    clips: tuple[str, ...]  # their names
    videos: tuple[Video | None, ...]  # in which their dots were found
    starts: tuple[int, ...]  # each clip's first frame, then the length of all
    pooled_cells: tuple[tuple[float, ...], ...]  # where points have no identity: each posture cell's place
    travels: bool  # through the room
    hangs: bool  # by its first point, from a pivot at the origin that is no dot
    box: tuple[tuple[float, ...], ...]  # the low and the high corner of the motion on the spot

    @classmethod
    def of(cls, run: Run) -> Self:
        model, stimulus = run.model, run.stimuli[0]
        points = tuple(model.points)
        return cls(
            points=points,
            sides=tuple(sides(points)),
            bones=tuple((points.index(first), points.index(second)) for first, second in model.bones),
            actions=tuple(model.actions),
            dims=model.dims,
            labels=stimulus.labels,
            shown=stimulus.shown_labels,
            people=len(stimulus.playlist.people),
            clips=tuple(clip.name for clip in stimulus.clips),
            videos=tuple(clip.video for clip in stimulus.clips),
            starts=tuple(stimulus.playlist.starts.tolist()),
            pooled_cells=_cell_places(model) if model.settings.codes.pooled else (),
            travels=stimulus.settings.travel,
            hangs=points == pendulum.POINTS,
            box=tuple(map(tuple, stimulus.playlist.box.tolist())),
        )


def _cell_places(model: GestaltModel) -> tuple[tuple[float, ...], ...]:
    axes = map(np.linspace, model.codes.low.tolist(), model.codes.high.tolist(), model.codes.sides)
    return tuple(product(*(axis.tolist() for axis in axes)))
