"""A task's trials: balanced, seeded, and the same for whoever answers them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np
from scipy.spatial.transform import Rotation

from model.arrays import Array
from model.errors import GestaltError
from model.motion.cycle import cycle_of
from model.motion.files import load_clip
from model.motion.joints import JOINTS
from model.motion.motion import Motion
from model.motion.resampling import resampled
from model.run import Trial
from model.settings.stimulus import StimulusSettings
from model.settings.task import MOST_LEVELS, MOST_TRIALS, TaskSettings
from model.stimulus.stimulus import Stimulus
from model.tasks.catalogue import Changes, Task, task_named

DISPLAY = {"flat": True, "dots": 13}
BODY_CM = 160.0  # from the lowest dot to the highest, to which every walker is scaled
VARIATION = 0.1  # of a walker's size and pace
ROAM_CM = 40.0  # by which its place varies where no mask sees to that


@dataclass(frozen=True)
class TaskTrial:
    level: float
    seed: int
    truth: str
    display: Trial
    frames: int

    @property
    def rate(self) -> float:
        return self.display.clips[0].rate

    def dots(self) -> Array:
        """(frames, dots, 2) that an observer gets, in cm from the middle of the screen."""
        stimulus = Stimulus(self.display.clips, JOINTS, 3, self.display.stimulus, self.display.seed)
        return np.array([stimulus.step().points for _ in range(self.frames)]) - stimulus.middle[:2]


class Design:
    """Trial k of a level is the same however many there are, so a person's few are among a model's many."""

    def __init__(
        self, settings: TaskSettings, walkers: Sequence[Motion] = (), task: Task | None = None
    ) -> None:
        """Walkers and a task that are given take the place of those which the settings name."""
        self.settings = settings
        self.task = task or task_named(settings.task)
        self.levels = _levels(self.task, settings)
        self._cycles = [_cycle(walker) for walker in walkers or map(load_clip, settings.clips)]

    def trials(self, count: int) -> list[TaskTrial]:
        """That many of each level."""
        if not 1 <= count <= MOST_TRIALS:
            raise GestaltError(f"trials: a level has 1 to {MOST_TRIALS:,}, not {count:,}")
        return [self.trial(place, number) for number in range(count) for place in range(len(self.levels))]

    def practice(self, count: int) -> list[TaskTrial]:
        """Of the easiest level, and none that counts."""
        return [self.trial(0, MOST_TRIALS + number) for number in range(count)]

    def trial_of(self, seed: int) -> TaskTrial:
        number, place = divmod(seed, 100)
        return self.trial(place, number % (2 * MOST_TRIALS))

    def trial(self, place: int, number: int) -> TaskTrial:
        """The answers take turns, and each walker gives both before the next has its turn."""
        task, settings, level = self.task, self.settings, self.levels[place]
        seed = (settings.seed * 2 * MOST_TRIALS + number) * 100 + place
        random = Random(seed)
        truth = task.question.answers[(number + place) % 2]
        seconds = (settings.exposure or task.exposure) if task.exposure else level
        frames = max(1, round(seconds * settings.fps))
        walker = _walker(self._cycles[number // 2 % len(self._cycles)], frames, settings.fps, random)
        varied: Changes = {"size": 1 + random.uniform(-VARIATION, VARIATION)}
        shown = task.show(level, truth, random)
        if not shown.get("distractors"):
            varied |= {f"translation_{axis}": random.uniform(-ROAM_CM, ROAM_CM) for axis in "xyz"}
        stimulus = _stimulus(DISPLAY | varied | shown)
        return TaskTrial(level, seed, truth, Trial([walker], stimulus, seed), frames)


def _levels(task: Task, settings: TaskSettings) -> tuple[float, ...]:
    """From the easiest."""
    scale = task.scale
    levels = sorted(set(map(float, settings.levels or scale.levels)), reverse=scale.rising)
    if len(levels) > MOST_LEVELS:
        raise GestaltError(f"levels: a task has up to {MOST_LEVELS}, not {len(levels)}")
    low, high = scale.limits
    for level in levels:
        if not low <= level <= high or (scale.whole and level % 1):
            kind = "whole numbers" if scale.whole else "numbers"
            raise GestaltError(
                f"levels: those of {task.name} are {kind} from {low:g} to {high:g}, not {level:g}"
            )
    if settings.exposure and not task.exposure:
        raise GestaltError(f"exposure: that is what {task.name} varies; give its levels instead")
    if not task.exposure:  # as they are really shown, in whole frames
        levels = [round(max(1, round(level * settings.fps)) / settings.fps, 4) for level in levels]
    return tuple(dict.fromkeys(levels))


def _cycle(walker: Motion) -> Motion:
    cycle = cycle_of(walker)
    if cycle.dims < 3 or cycle.points != JOINTS:
        raise GestaltError(f"{walker.name}: a task needs a 3D recording that names all 15 joints")
    height = np.ptp(cycle.positions[..., 1])
    return replace(cycle, positions=cycle.positions * BODY_CM / height)


def _walker(cycle: Motion, frames: int, fps: float, random: Random) -> Motion:
    """Whole cycles from a random phase, so that the mask's copies of them loop without a jump."""
    pace = 1 + random.uniform(-VARIATION, VARIATION)
    period = max(2, round(len(cycle) / cycle.rate * fps / pace))  # in frames
    steps = np.arange(period * -(-frames // period))
    phase = (random.random() + steps / period) % 1
    closed = np.concatenate([cycle.positions, cycle.positions[:1]])
    positions = resampled(closed, np.linspace(0, 1, len(closed)), phase)
    return Motion(cycle.name, JOINTS, positions, steps / fps, action=cycle.action)


def _stimulus(changes: Changes) -> StimulusSettings:
    """`roll` turns the finished picture, whereas rotation_z would come before the turn about y."""
    if roll := changes.pop("roll", 0):
        turn = Rotation.from_euler("ZY", [roll, changes["rotation_y"]], degrees=True)
        angles = turn.as_euler("XYZ", degrees=True, suppress_warnings=True)
        changes |= {f"rotation_{axis}": float(angle) for axis, angle in zip("xyz", angles, strict=True)}
    return StimulusSettings().changed(changes)
