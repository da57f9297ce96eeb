"""What the worker hands to the views."""

from dataclasses import dataclass
from typing import Any, Self

from app.history import History
from model.motion.joints import sides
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
            tuple(map(tuple, stimulus.reel.box.tolist())),
        )


@dataclass(frozen=True)
class Moment:
    snapshot: Snapshot  # without the axis of trials
    state: Any  # of the shown page's follower; None if it has none
    cast: Cast
    settings: RunSettings  # under which this step was taken
    history: History  # a new object after each reset; it goes on growing
    follower_of: Any = None  # the factory whose follower gave `state`
