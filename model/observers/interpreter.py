"""What a bound, upright body is doing, and what the model expects of it. Both observers end here."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from model.arrays import Array
from model.gestalt.behaviour.loops import Imagination, Recognition
from model.gestalt.behaviour.network import TICK, prediction_error, whole
from model.gestalt.codes import Gestalt, tensor
from model.gestalt.model import GestaltModel
from model.observers.interface import Reading
from model.settings.behaviour import BehaviourSettings


class Ticker:
    """Averages frames of any rate into the behaviour module's ticks. Each trial has its own clock."""

    def __init__(self, trials: int) -> None:
        self._clock, self._seconds = np.zeros(trials), np.zeros(trials)
        self._total: Array = np.zeros((trials, 1, 1), np.float32)

    def restart(self, trials: Array) -> None:
        self._clock[trials] = self._seconds[trials] = self._total[trials] = 0

    def add(self, values: Array, seconds: Array) -> Array:
        """Takes (trials, points, columns), and returns the trials whose tick ends nearest to now."""
        self._total = self._total + values * seconds[:, None, None].astype(np.float32)
        self._seconds += seconds
        self._clock += seconds
        return np.flatnonzero(self._clock + seconds / 2 >= TICK)

    def take(self, due: Array) -> tuple[Array, Array]:
        """Those trials' means, and the seconds that they span."""
        seconds, overrun = self._seconds[due], self._clock[due] - TICK
        mean = self._total[due] / seconds[:, None, None]
        self.restart(due)
        self._clock[due] = np.minimum(overrun, TICK / 2)
        return mean, seconds


class Loops(NamedTuple):
    recognition: Recognition
    imagination: Imagination


class Interpreter:
    """Serves one observer, through either `read_codes` or `read_body`, once a frame."""

    def __init__(self, model: GestaltModel, trials: int) -> None:
        self.model, self._ticker = model, Ticker(trials)
        behaviour = model.behaviour
        self._loops = (
            Loops(Recognition(behaviour, trials), Imagination(behaviour, trials)) if behaviour else None
        )
        self._present, self._forgotten = np.zeros(trials, bool), np.zeros(trials, bool)
        self._position = np.full((trials, len(model.points), model.dims), np.nan)  # the last tick's mean
        self._velocity = np.zeros_like(self._position)
        self._span = np.zeros(trials)  # the last tick's seconds; 0 before the first
        self._reading: Reading | None = None

    def forget(self, trial: int) -> None:
        """The trial's next body does not continue its last."""
        self._forgotten[trial] = True
        if self._loops:
            self._loops.recognition.forget(trial)

    @torch.no_grad()
    def read_codes(
        self, seen: Gestalt, present: Array, seconds: Array, settings: BehaviourSettings
    ) -> tuple[Reading, Gestalt, Array]:
        """From the bound codes: the reading, the top-down target, and the expected or imagined body."""
        seen = {name: code.detach() for name, code in seen.items()}
        behaviour = self.model.behaviour
        self._arrive(present)
        if behaviour:
            due = self._ticker.add(whole(seen).numpy(), seconds * present)
            code = behaviour.vae.encode(tensor(self._ticker.take(due)[0]))[0] if len(due) else None
            self._recognise(due, code, seconds, settings)
        latent, reconstruction = self._reconstruct(seen)
        body = self.model.codes.position(reconstruction["posture"]).numpy()
        body[~present] = np.nan
        body, _ = self._imagine(body, seconds, settings)
        reading, expected = self._read(seen, latent, reconstruction)
        return reading, expected if settings.closed_loop else reconstruction, body

    def read_body(self, body: Array, seconds: Array, settings: BehaviourSettings) -> tuple[Reading, Array]:
        """From a canonical body, NaN where none is seen: the reading, which is renewed at each tick, and
        the body to draw."""
        present = np.isfinite(body[:, 0, 0])
        changed = self._arrive(present)
        self._position[changed], self._velocity[changed], self._span[changed] = body[changed], 0, 0
        due = self._ticker.add(body, seconds * present)
        stale = bool(len(due) or changed.any())
        moving = self._differentiate(due) if len(due) else due
        seen = self._encode() if stale else None
        code = None
        if self.model.behaviour and seen and len(moving):
            code = self.model.behaviour.encode(seen)[moving]
        self._recognise(moving, code, seconds, settings)
        body, advanced = self._imagine(body, seconds, settings)
        if stale or advanced or self._reading is None:
            with torch.no_grad():
                seen = seen or self._encode()
                self._reading, _ = self._read(seen, *self._reconstruct(seen))
        return self._reading, body

    def _arrive(self, present: Array) -> Array:
        """Notes who is seen, and returns the trials whose body comes, goes or jumps."""
        changed, self._present = (present != self._present) | self._forgotten, present.copy()
        if changed.any():
            self._ticker.restart(changed)
            self._forgotten[:] = False
        return changed

    def _differentiate(self, due: Array) -> Array:
        """Ends those trials' ticks, and returns the ones that now have a velocity."""
        position, span = self._ticker.take(due)
        known = self._span[due] > 0
        apart = (span + self._span[due]) / 2
        self._velocity[due] = np.nan_to_num(position - self._position[due]) * (known / apart)[:, None, None]
        self._position[due], self._span[due] = position, span
        return due[known]

    def _encode(self) -> Gestalt:
        return self.model.codes(tensor(self._position), tensor(self._velocity))

    def _recognise(
        self, due: Array, code: Tensor | None, seconds: Array, settings: BehaviourSettings
    ) -> None:
        if self._loops:
            recognition = self._loops.recognition
            recognition.attend(self._present & (not settings.closed_loop), seconds)
            if code is not None:
                recognition.tick(due, code)

    def _imagine(self, body: Array, seconds: Array, settings: BehaviourSettings) -> tuple[Array, bool]:
        """The body with imagined ones in their places, and whether the imagination has moved on a tick."""
        if not self._loops:
            return body, False
        recognition, imagination = self._loops
        if settings.imagine in self.model.actions:
            action = np.full(len(body), self.model.actions.index(settings.imagine))
        elif settings.closed_loop:
            action = recognition.best
        else:
            action = np.where(self._present, -1, recognition.action)
        return imagination.step(action, recognition, body, seconds)

    def _reconstruct(self, seen: Gestalt) -> tuple[Gestalt, Gestalt]:
        vaes = self.model.vaes
        latent = {name: vaes[name].encode(code)[0] for name, code in seen.items()}
        return latent, {name: vaes[name].decode(code) for name, code in latent.items()}

    def _read(self, seen: Gestalt, latent: Gestalt, expected: Gestalt) -> tuple[Reading, Gestalt]:
        """The reading, and the expectation in it: the reconstruction, or else what is imagined."""
        trials, errors = len(self._present), {}
        belief, action = np.zeros((trials, len(self.model.actions))), np.full(trials, -1)
        imagining = np.zeros(trials, bool)
        if self._loops:
            recognition, imagination = self._loops
            belief, action, imagining = recognition.belief, recognition.action, imagination.action >= 0
            code, error = recognition.code, recognition.error
            if imagining.any():
                behaviour, closed = imagination.behaviour, torch.from_numpy(imagining)
                code = torch.where(closed[:, None], tensor(imagination.code()), code)
                imagined = behaviour.decode(code, self.model.codes.cells)
                expected = {n: torch.where(closed[:, None, None], imagined[n], expected[n]) for n in expected}
                error = torch.where(closed, prediction_error(code, behaviour.encode(seen)), error)
                action = np.where(imagining, imagination.action, action)
            latent, errors = {**latent, "whole": code}, {"whole": error}
        errors = {name: (seen[name] - expected[name]).square().sum((1, 2)) for name in seen} | errors
        judged = {name: np.where(self._present, error.numpy(), np.nan) for name, error in errors.items()}
        arrays = (_arrays(seen), _arrays(expected), _arrays(latent))
        return Reading(*arrays, judged, belief, action, imagining), expected


def _arrays(tensors: Gestalt) -> dict[str, Array]:
    return {name: value.numpy() for name, value in tensors.items()}
