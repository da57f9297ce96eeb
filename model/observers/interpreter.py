"""What a bound, upright body is doing, and what the model expects of it. Every observer ends here."""

from typing import NamedTuple, Protocol

import numpy as np
from torch import Tensor

from model.arrays import Array
from model.clock import Clock
from model.gestalt.behaviour.loops import Imagination, Recognition
from model.gestalt.behaviour.network import TICK, prediction_error
from model.gestalt.codes import Activity, Gestalt, tensor
from model.gestalt.model import GestaltModel
from model.observers.interface import Reading
from model.settings.behaviour import BehaviourSettings


class Answer(Protocol):
    """The VAEs' input and output. All lead with trials."""

    @property
    def gestalt(self) -> Activity: ...
    @property
    def latent(self) -> Activity: ...
    @property
    def expected(self) -> Activity: ...


class Codes(NamedTuple):
    gestalt: Activity
    latent: Activity
    expected: Activity


class Loops(NamedTuple):
    recognition: Recognition
    imagination: Imagination


class TickMeans:
    """Averages frames of any rate over the behaviour module's ticks. Each trial has its own clock."""

    def __init__(self, trials: int) -> None:
        self._clocks = [Clock(TICK) for _ in range(trials)]
        self._seconds = np.zeros(trials)
        self._total: Array = np.zeros((trials, 1, 1), np.float32)

    def restart(self, trials: Array) -> None:
        self._seconds[trials] = self._total[trials] = 0
        for trial in np.flatnonzero(trials):
            self._clocks[trial] = Clock(TICK)

    def add(self, values: Array, seconds: Array) -> tuple[Array, Array, Array]:
        """Takes (trials, points, columns). Returns the trials whose tick ends, their means, and the spans."""
        self._total = self._total + values * seconds[:, None, None].astype(np.float32)
        self._seconds += seconds
        ticks = [
            list(clock.through(each)) for clock, each in zip(self._clocks, seconds.tolist(), strict=True)
        ]
        due = np.flatnonzero(list(map(len, ticks)))
        spans = self._seconds[due]
        means = self._total[due] / spans[:, None, None]
        self._seconds[due] = self._total[due] = 0
        return due, means, spans


class Interpreter:
    """Serves one observer, through either `read_codes` or `read_posture`, once a frame."""

    def __init__(self, model: GestaltModel, trials: int) -> None:
        self.model = model
        self._means = TickMeans(trials)
        self._loops = None
        if behaviour := model.behaviour:
            self._loops = Loops(Recognition(behaviour, trials), Imagination(behaviour, trials))
        self._present = np.zeros(trials, bool)
        self._forgotten = np.zeros(trials, bool)
        self._position = np.full((trials, len(model.points), model.dims), np.nan)  # the last tick's mean
        self._velocity = np.zeros_like(self._position)
        self._span = np.zeros(trials)  # the last tick's seconds; 0 before the first
        self._reading: Reading | None = None

    def forget(self, trial: int) -> None:
        """The trial's next body does not continue its last."""
        self._forgotten[trial] = True
        if self._loops:
            self._loops.recognition.forget(trial)

    def read_codes(
        self, answer: Answer, present: Array, seconds: Array, settings: BehaviourSettings
    ) -> tuple[Reading, Array]:
        """As in the thesis, from the bound codes: the reading, and the expected or imagined posture."""
        self._arrive(present)
        if behaviour := self.model.behaviour:
            whole = np.concatenate(list(answer.gestalt.values()), axis=-1)  # eq. 3.27
            due, means, _ = self._means.add(whole, seconds * present)
            code = behaviour.vae.encode(tensor(means))[0] if len(due) else None
            self._recognise(due, code, seconds, settings)
        posture = self.model.codes.position(answer.expected["posture"])
        posture[~present] = np.nan
        posture, _ = self._imagine(posture, seconds, settings)
        return self._read(answer), posture

    def read_posture(
        self, posture: Array, seconds: Array, settings: BehaviourSettings, answer: Answer | None = None
    ) -> tuple[Reading, Array]:
        """From a canonical posture, NaN where none is seen: the reading, and the seen or imagined posture.

        An observer that does not ask the VAEs itself gets their answer at each tick.
        """
        present = np.isfinite(posture[:, 0, 0])
        changed = self._arrive(present)
        self._position[changed] = posture[changed]
        self._velocity[changed] = self._span[changed] = 0
        due, means, spans = self._means.add(posture, seconds * present)
        moving = self._differentiate(due, means, spans) if len(due) else due
        code = None
        if self.model.behaviour and len(moving):
            code = self.model.behaviour.encode(self._encode())[moving]
        self._recognise(moving, code, seconds, settings)
        posture, advanced = self._imagine(posture, seconds, settings)
        if answer or len(due) or changed.any() or advanced or self._reading is None:
            self._reading = self._read(answer or self._ask())
        return self._reading, posture

    def _arrive(self, present: Array) -> Array:
        """Notes who is seen, and returns the trials whose body comes, goes or jumps."""
        changed = (present != self._present) | self._forgotten
        self._present = present.copy()
        if changed.any():
            self._means.restart(changed)
            self._forgotten[:] = False
        return changed

    def _differentiate(self, due: Array, position: Array, span: Array) -> Array:
        """Ends those trials' ticks, and returns the ones that now have a velocity."""
        known = self._span[due] > 0
        apart = (span + self._span[due]) / 2
        self._velocity[due] = np.nan_to_num(position - self._position[due]) * (known / apart)[:, None, None]
        self._position[due] = position
        self._span[due] = span
        return due[known]

    def _encode(self) -> Gestalt:
        return self.model.codes(tensor(self._position), tensor(self._velocity))

    def _ask(self) -> Codes:
        gestalt = {name: code.numpy() for name, code in self._encode().items()}
        return Codes(gestalt, *self.model.expect(gestalt))

    def _recognise(
        self, due: Array, code: Tensor | None, seconds: Array, settings: BehaviourSettings
    ) -> None:
        if self._loops:
            recognition = self._loops.recognition
            recognition.attend(self._present & (not settings.closed_loop), seconds)
            if code is not None:
                recognition.tick(due, code)

    def _imagine(self, posture: Array, seconds: Array, settings: BehaviourSettings) -> tuple[Array, bool]:
        """The postures with imagined ones in their places, and whether the imagination has ticked."""
        if not self._loops:
            return posture, False
        recognition, imagination = self._loops
        if settings.imagine in self.model.actions:
            action = np.full(len(posture), self.model.actions.index(settings.imagine))
        elif settings.closed_loop:
            action = recognition.best
        else:
            action = np.where(self._present, -1, recognition.action)
        return imagination.step(action, recognition, posture, seconds)

    def _read(self, answer: Answer) -> Reading:
        """The expectation in it is the VAEs', or else what is imagined."""
        trials, none = len(self._present), len(self.model.actions)
        seen, latent, expected = answer.gestalt, answer.latent, answer.expected
        errors = {}
        belief = np.zeros((trials, none))
        action = imagined = np.full(trials, none)
        if self._loops:
            recognition, imagination = self._loops
            belief = recognition.belief
            action = np.where(self._present & (recognition.action >= 0), recognition.action, none)
            imagined = np.where(imagination.action >= 0, imagination.action, none)
            code, errors["whole"] = recognition.code.numpy(), recognition.error.numpy()
            if (closed := imagination.action >= 0).any():
                behaviour = imagination.behaviour
                code = np.where(closed[:, None], imagination.code().astype(np.float32), code)
                dreamt = behaviour.decode(tensor(code), self.model.codes.cells)
                expected = {n: np.where(closed[:, None, None], dreamt[n].numpy(), expected[n]) for n in seen}
                miss = prediction_error(tensor(code), behaviour.encode({n: tensor(seen[n]) for n in seen}))
                errors["whole"] = np.where(closed, miss.numpy(), errors["whole"])
            latent = {**latent, "whole": code}
            errors["whole"] = np.where(self._present, errors["whole"], np.nan)
        lit = seen["posture"].any(axis=(1, 2))
        misses = {name: np.square(seen[name] - expected[name]).sum(axis=(1, 2)) for name in seen}
        errors = {name: np.where(lit, miss, np.nan) for name, miss in misses.items()} | errors
        return Reading(seen, expected, latent, errors, belief, action, imagined)
