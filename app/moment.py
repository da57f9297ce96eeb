"""What the worker hands to the views."""

from dataclasses import dataclass
from itertools import product
from typing import Any, Self

import numpy as np

from app.history import History
from model.gestalt.model import GestaltModel
from model.motion.joints import sides
from model.motion.worlds import pendulum
from model.run import Run, Snapshot
from model.settings.run import RunSettings


@dataclass(frozen=True)
class Cast:
    """What a view must know of a run besides its snapshots. It changes rarely."""

    points: tuple[str, ...]  # the model's joints
    sides: tuple[str, ...]  # for each: left, right or empty
    bones: tuple[tuple[int, int], ...]  # indices into points
    actions: tuple[str, ...]
    dims: int
    labels: tuple[str, ...]  # what Truth.source counts: the joints, then every other dot
    clips: tuple[str, ...]  # their names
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
            points,
            tuple(sides(points)),
            tuple((points.index(first), points.index(second)) for first, second in model.bones),
            tuple(model.actions),
            model.dims,
            stimulus.labels,
            tuple(clip.name for clip in stimulus.clips),
            tuple(stimulus.reel.starts.tolist()),
            _cell_places(model) if model.settings.codes.pooled else (),
            stimulus.settings.travel,
            points == pendulum.POINTS,
            tuple(map(tuple, stimulus.reel.box.tolist())),
        )


def _cell_places(model: GestaltModel) -> tuple[tuple[float, ...], ...]:
    axes = map(np.linspace, model.codes.low.tolist(), model.codes.high.tolist(), model.codes.sides)
    return tuple(product(*(axis.tolist() for axis in axes)))


@dataclass(frozen=True)
class Moment:
    snapshot: Snapshot  # without the axis of trials
    state: Any  # of the shown page's follower; None if it has none
    cast: Cast
    settings: RunSettings  # under which this step was taken
    history: History  # a new object after each reset; it goes on growing
    follower_of: Any = None  # the factory whose follower gave `state`
