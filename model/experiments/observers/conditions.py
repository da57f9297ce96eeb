"""One observer's answers under the conditions of people's studies. Trial k is the same in all of them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from model.arrays import Array
from model.experiments.context import Arrays, Context
from model.experiments.observers.trials import new_people
from model.gestalt.files import load_model
from model.motion.canonical import canonical
from model.motion.joints import JOINTS
from model.motion.motion import Motion
from model.motion.resampling import at_rate
from model.run import Run, Trial
from model.settings.observer import ObserverSettings
from model.settings.stimulus import StimulusSettings
from model.settings.task import OBSERVERS, TaskSettings
from model.tasks.answers import respond
from model.tasks.catalogue import TASKS, Question
from model.tasks.trials import Design, TaskTrial

MODEL = "actions"
BATCH = 6  # trials in a job
RATE, FRAMES = 30, 45  # of a trial in which an action is named
SIX = ("head", "pelvis", "left_wrist", "right_wrist", "left_ankle", "right_ankle")


class Conditions:
    """Each method gives (trials,) of 0 and 1."""

    def __init__(self, context: Context, kind: str) -> None:
        self.context, self.observer = context, OBSERVERS.changed({"kind": kind})
        self.count = context.size(32, 2)
        clips = [clip for clip in new_people(context.recordings) if clip.action not in ("", "other")]
        clips.sort(key=lambda clip: clip.action)
        self._by_action = [list(own) for _, own in groupby(clips, lambda clip: clip.action)]
        self._walks = [clip for clip in clips if clip.action == "walk"]

    def right(self, task: str, level: float, seconds: float = 0, **changes: Any) -> Array:
        return self._answers(task, level, seconds, changes)["right"]

    def said_first(self, task: str, level: float) -> Array:
        return self._answers(task, level, 0, {})["first"]

    def named(self, six: bool = False, postures: int = FRAMES, **changes: Any) -> Array:
        """Whether the action is named rightly. The actions take turns."""
        stimulus = StimulusSettings(flat=True, rotation_y=45).changed(changes)
        trials = []
        for seed in range(self.count):
            turn, action = divmod(seed, len(self._by_action))
            own = self._by_action[action]
            clip = at_rate(own[turn % len(own)].select(JOINTS), RATE)
            start = int(np.random.default_rng(seed).integers(max(1, len(clip) - FRAMES)))
            trials.append(Trial([_reduced(clip.cut(start, start + FRAMES), six, postures)], stimulus, seed))
        return self._gathered(_name_actions, trials)["right"]

    def _answers(self, name: str, level: float, seconds: float, changes: dict[str, Any]) -> Arrays:
        usual = TASKS[name]
        task = replace(usual, show=lambda *trial: usual.show(*trial) | changes)
        design = Design(TaskSettings(task=name, levels=(level,), exposure=seconds), self._walks, task)
        return self._gathered(_answer, design.trials(self.count), task.question)

    def _gathered(self, job: Any, trials: Sequence[Any], *arguments: Any) -> Arrays:
        calls = [(self.observer, trials[k : k + BATCH], *arguments) for k in range(0, len(trials), BATCH)]
        parts = self.context.each(job, calls)
        return {name: np.concatenate([part[name] for part in parts]).astype(float) for name in parts[0]}


def _reduced(clip: Motion, six: bool, postures: int) -> Motion:
    """Put on the spot first, since six dots no longer say where the body faces."""
    positions = canonical(clip).positions
    hold = -(-len(clip) // postures)
    positions = positions[np.arange(len(clip)) // hold * hold]
    if six:
        positions = np.where(np.isin(JOINTS, SIX)[:, None], positions, np.nan)
    return replace(clip, positions=positions)


def _answer(observer: ObserverSettings, trials: Sequence[TaskTrial], question: Question) -> Arrays:
    model = load_model(MODEL)
    answers = np.array([respond(model, observer, question, trial).answer for trial in trials])
    return {"right": answers == [trial.truth for trial in trials], "first": answers == question.answers[0]}


def _name_actions(observer: ObserverSettings, trials: Sequence[Trial]) -> Arrays:
    model, right = load_model(MODEL), []
    for trial in trials:
        *_, last = Run(model, [trial], observer).steps()
        belief = last.percept.reading.belief[0]
        guess = np.random.default_rng([trial.seed, 1]).random(len(belief))  # decides where it has no belief
        right.append(model.actions[int((belief + 1e-9 * guess).argmax())] == trial.clips[0].action)
    return {"right": np.array(right)}
