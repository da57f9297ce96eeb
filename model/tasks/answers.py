"""An observer's answer, read from its own percept. It gets the dots and the question, and nothing else."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from model.errors import GestaltError
from model.gestalt.files import load_model
from model.gestalt.model import GestaltModel
from model.motion.joints import JOINTS
from model.observers.catalogue import OBSERVERS
from model.observers.interface import Body
from model.run import Run
from model.settings.observer import ObserverSettings
from model.settings.task import TaskSettings
from model.snapshot import Snapshot
from model.tasks.catalogue import DEPTH, DIRECTION, FACING, PRESENCE, Question
from model.tasks.trials import TaskTrial

EARLY = 1 / 3  # the share of the frames seen so far that no longer count


def _presence(bodies: Sequence[Body]) -> float:
    """A chance likeness to a body does not last, so this is judged over time."""
    recent = bodies[int(EARLY * len(bodies)) :]
    chances = [body.confidence if body.presence is None else body.presence for body in recent]
    return float(np.mean(chances)) - 0.5


def _moving(bodies: Sequence[Body]) -> float:
    direction = bodies[-1].direction
    return float(direction.moving) if direction else 0


# From the percepts so far: above 0 for the first answer, and below for the second.
# An observer that is unsure of the body still has a view of it.
READINGS: dict[Question, Callable[[Sequence[Body]], float]] = {
    PRESENCE: _presence,
    DIRECTION: _moving,
    FACING: lambda bodies: -bodies[-1].perspective.rotation[2, 0],
    DEPTH: lambda bodies: bodies[-1].perspective.rotation[2, 2],
}


class Response(NamedTuple):
    answer: str
    seconds: float  # from the first frame


def task_model(settings: TaskSettings) -> GestaltModel:
    model = load_model(settings.model)
    if model.points != JOINTS or model.dims != 3:
        raise GestaltError(f"{settings.model}: a task needs a model of the 15 joints in 3D")
    for kind in settings.observer.kinds:
        if not OBSERVERS[kind].suits(model):
            raise GestaltError(f"{settings.model}: the {kind} observer cannot work with this model")
    return model


def untold_run(model: GestaltModel, observer: ObserverSettings, trial: TaskTrial) -> Run:
    """With a fresh observer, who is told nothing whatever its settings say."""
    untold = observer.model_copy(update={"binding": "inferred", "perspective": "inferred"})
    return Run(model, [trial.display], untold)


def respond(
    model: GestaltModel, observer: ObserverSettings, question: Question, trial: TaskTrial
) -> Response:
    """The first observer's."""
    return respond_together(model, observer, question, trial)[observer.kinds[0]]


def respond_together(
    model: GestaltModel, observer: ObserverSettings, question: Question, trial: TaskTrial
) -> dict[str, Response]:
    """By observer. Each answers as it would alone, but the dots are made and tracked only once."""
    snapshots = list(untold_run(model, observer, trial).steps(trial.frames))
    return {kind: response_of(snapshots, question, trial, kind) for kind in observer.kinds}


def response_of(snapshots: Iterable[Snapshot], question: Question, trial: TaskTrial, kind: str) -> Response:
    """The reading at the last frame decides, or else a coin. The time is that since which it has held."""
    bodies = [snapshot.percepts[kind].bodies[0][0] for snapshot in snapshots]
    readings = [READINGS[question](bodies[: frame + 1]) for frame in range(len(bodies))]
    leaning = np.sign(np.nan_to_num(readings))
    if not leaning[-1]:
        return Response(Random(f"coin {trial.seed}").choice(question.answers), len(leaning) / trial.rate)
    wavered = np.flatnonzero(leaning != leaning[-1])
    settled = wavered[-1] + 1 if len(wavered) else 0
    return Response(question.answers[int(leaning[-1] < 0)], float(settled + 1) / trial.rate)
