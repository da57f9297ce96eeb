"""The tasks: what each asks, what it varies, and how it shows a true answer."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

from model.errors import GestaltError

Changes = dict[str, Any]  # of the stimulus settings

PROFILE = 20.0  # degrees by which a walker in profile may be turned
FRONTAL = (15.0, 45.0)  # and one who comes or goes
NO_WALKER = {"exchange_paths": True, "phase_scramble": 1.0}  # as many dots as a walker, and as dense
LIGHT_MASK = 10  # dots, where a task varies something else


@dataclass(frozen=True)
class Question:
    text: str
    answers: tuple[str, str]  # the first counts as the signal in d′
    keys: tuple[str, str]  # of a person


@dataclass(frozen=True)
class Scale:
    """Of a task's levels."""

    name: str
    unit: str
    levels: tuple[float, ...]  # from the easiest to the hardest
    limits: tuple[float, float]
    log_offset: float | None = None  # a curve is fitted over log(level + offset), or else over the level
    whole: bool = False  # whether it counts things

    @property
    def label(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @property
    def rising(self) -> bool:
        """Whether a higher level is easier."""
        return self.levels[0] > self.levels[-1]


@dataclass(frozen=True)
class Task:
    name: str
    title: str
    about: str  # what a person is told
    question: Question
    scale: Scale
    show: Callable[[float, str, Random], Changes]  # from the level and the true answer
    exposure: float = 0.8  # s, as in Cutting, Moore and Morrison 1988; 0 where the level is the exposure


PRESENCE = Question("Was there a walker?", ("present", "absent"), ("Y", "N"))
FACING = Question("Which way did the walker face?", ("left", "right"), ("Left", "Right"))
DIRECTION = Question("Did the walker step forward or backward?", ("forward", "backward"), ("F", "B"))
DEPTH = Question("Did the walker face toward you or away?", ("toward", "away"), ("Down", "Up"))

MASK = Scale("Mask dots", "", (0, 10, 25, 50, 100), (0, 200), log_offset=10, whole=True)
EXPOSURE = Scale("Exposure", "s", (1.6, 0.8, 0.4, 0.2, 0.1), (0.01, 10), log_offset=0)
ROLL = Scale("Rotation in the picture", "°", (0, 30, 60, 90, 180), (0, 180))
PERSPECTIVE = Scale("Perspective", "°", (60, 40, 20, 10, 0), (0, 60))
LIMB_DOTS = Scale("Dots on the limbs", "", (16, 8, 4, 2, 1), (1, 32), log_offset=0, whole=True)


def _in_profile(random: Random, facing: str = "") -> Changes:
    side = {"left": -90, "right": 90}.get(facing) or random.choice((-90, 90))
    return {"rotation_y": side + random.uniform(-PROFILE, PROFILE)}


def _detection(level: float, truth: str, random: Random) -> Changes:
    return _in_profile(random) | {"distractors": int(level)} | (NO_WALKER if truth == "absent" else {})


def _inversion(level: float, truth: str, random: Random) -> Changes:
    return _detection(LIGHT_MASK, truth, random) | {"roll": random.choice((-level, level))}


def _duration(level: float, truth: str, random: Random) -> Changes:
    return _detection(LIGHT_MASK, truth, random)


def _facing(level: float, truth: str, random: Random) -> Changes:
    return _in_profile(random, truth) | {"distractors": int(level)}


def _direction(level: float, truth: str, random: Random) -> Changes:
    return _in_profile(random) | {"play": truth}


def _depth(level: float, truth: str, random: Random) -> Changes:
    azimuth = random.uniform(*FRONTAL)
    azimuth = azimuth if truth == "toward" else 180 - azimuth
    return {"rotation_y": random.choice((-azimuth, azimuth)), "perspective_angle": level}


def _limb_dots(level: float, truth: str, random: Random) -> Changes:
    return _in_profile(random, truth) | {"limb_dots": int(level)}


_HIDDEN = "Half of the trials show a walker from the side, anywhere among other dots. "
TASKS = {
    task.name: task
    for task in (
        Task(
            "detection",
            "Find the walker in a mask",
            _HIDDEN + "There may be none of those, or many.",
            PRESENCE,
            MASK,
            _detection,
        ),
        Task(
            "inversion",
            "Find a walker who is turned over",
            _HIDDEN + "The walker may be tilted, or upside down.",
            PRESENCE,
            ROLL,
            _inversion,
            exposure=1.0,
        ),
        Task(
            "duration",
            "Find the walker at a glance",
            _HIDDEN + "Some trials are very short.",
            PRESENCE,
            EXPOSURE,
            _duration,
            exposure=0,
        ),
        Task(
            "facing",
            "Left or right, in a mask",
            "A walker is seen from the side, on the spot, anywhere among other dots.",
            FACING,
            MASK,
            _facing,
        ),
        Task(
            "direction",
            "Forward or backward",
            "A walker steps on the spot. Half of the films run backward, and some are very short.",
            DIRECTION,
            EXPOSURE,
            _direction,
            exposure=0,
        ),
        Task(
            "depth",
            "Toward or away",
            "A walker comes toward you or goes away, on the spot. Only the perspective, if any, tells which.",
            DEPTH,
            PERSPECTIVE,
            _depth,
        ),
        Task(
            "limb-dots",
            "Left or right, from dots that jump",
            "A walker is seen from the side, by a few dots that keep jumping along the limbs.",
            FACING,
            LIMB_DOTS,
            _limb_dots,
        ),
    )
}


def task_named(name: str) -> Task:
    if name not in TASKS:
        raise GestaltError(f"no task is called {name}; there are {', '.join(TASKS)}")
    return TASKS[name]
