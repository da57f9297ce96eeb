"""The behaviour module at work: open loop it infers the action, closed loop it imagines one (thesis 3.5)."""

import numpy as np
import torch
from torch import Tensor

from model.arrays import Array
from model.gestalt.behaviour import LEAK, TICK, Behaviour, prediction_error, support
from model.gestalt.codes import tensor

LONGEST_GAP = 0.5  # seconds without input that the evidence outlasts
MORPH_SECONDS = 0.25  # in which the body last drawn turns into the imagined one
CATMULL_ROM = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2


class Recognition:
    """Predicts under every action at once, and believes the one whose recent errors are the smallest.

    What it shows is replaced, never changed in place, since readings keep it.
    """

    def __init__(self, behaviour: Behaviour, trials: int) -> None:
        self.behaviour, hypotheses = behaviour, behaviour.hypotheses
        self.code = torch.zeros(trials, behaviour.output.out_features)  # the last one seen
        self.error = torch.zeros(trials)  # of the best prediction of it
        self.age = np.zeros(trials)  # seconds since the middle of its tick
        self._state = behaviour.rest(trials, hypotheses)
        self._predicted = self.code[:, None].repeat(1, hypotheses, 1)
        self._primed = np.zeros(trials, bool)  # whether there is a prediction
        self._evidence = np.zeros((trials, hypotheses))
        self._gap = np.zeros(trials)  # seconds without input
        self._decide()

    def forget(self, trial: int) -> None:
        """Takes effect with the next input; until then the old belief may still be imagined."""
        self._gap[trial] = np.inf

    def attend(self, open_loop: Array, seconds: Array) -> None:
        """Once a frame, with the trials that have input."""
        self.age += seconds
        resumed = open_loop & (self._gap > 0)
        if resumed.any():
            self._primed[resumed] = False
            self._evidence[resumed & (self._gap > LONGEST_GAP)] = 0
            self._decide()
        self._gap = np.where(open_loop, 0, self._gap + seconds)

    def tick(self, due: Array, code: Tensor) -> None:
        """Takes the codes of the trials whose tick has ended."""
        heard = self._gap[due] == 0
        if not heard.any():
            return
        due, code = due[heard], code[torch.from_numpy(heard)]
        rows, primed = torch.from_numpy(due), tensor(self._primed[due])[:, None]
        errors = prediction_error(self._predicted[rows], code[:, None]) * primed
        self._evidence[due] = LEAK * self._evidence[due] + support(errors).numpy()
        last, cells = (part[rows] * primed[..., None] for part in self._state)
        predicted, (self._state[0][rows], self._state[1][rows]) = self.behaviour.predict(
            code[None], (last, cells)
        )
        self._predicted[rows] = predicted[0]
        self.code, self.error = (
            self.code.index_copy(0, rows, code),
            self.error.index_copy(0, rows, errors.amin(1)),
        )
        self._primed[due], self.age[due] = True, TICK / 2
        self._decide()

    def _decide(self) -> None:
        odds = np.exp(self._evidence - self._evidence.max(axis=1, keepdims=True))
        named, other = odds[:, :-1], odds[:, -1]
        self.belief = named / odds.sum(axis=1, keepdims=True)
        self.best = named.argmax(axis=1)  # the thesis's forced choice
        self.action = np.where(named.max(axis=1) > other, self.best, -1)


class Imagination:
    """Feeds the LSTM its own predictions. It runs two ticks ahead, so that a spline can join them."""

    def __init__(self, behaviour: Behaviour, trials: int) -> None:
        self.behaviour = behaviour
        self.action = np.full(trials, -1)  # -1 where nothing is imagined
        self._state = behaviour.rest(trials)
        self._path = np.zeros((trials, 4, behaviour.output.out_features), np.float32)
        self._phase = np.zeros(trials)  # ticks since the path's second code
        self._drawn = np.full((trials, *behaviour.body_mean.shape), np.nan)
        self._offset = np.zeros_like(self._drawn)

    def step(
        self, action: Array, recognition: Recognition, body: Array, seconds: Array
    ) -> tuple[Array, bool]:
        """One frame. Returns the body with the imagined ones in their places, and whether a tick began."""
        changed, active = action != self.action, action >= 0
        if not active.any():
            self.action, self._drawn = action, body.copy()
            return body, bool(changed.any())
        self._phase += active * np.minimum(seconds, 1) / TICK
        begun = changed & active
        self._begin(np.flatnonzero(begun), action, recognition)
        ticked = bool(changed.any())
        while len(due := np.flatnonzero(active & (self._phase >= 1))):
            self._advance(due)
            ticked = True
        imagined = self.behaviour.body(tensor(self.code())).numpy()
        if begun.any():
            self._offset[begun] = np.nan_to_num(self._drawn - imagined)[begun]
        self._drawn = np.where(active[:, None, None], imagined + self._offset, body)
        self._offset *= np.exp(-seconds / MORPH_SECONDS)[:, None, None]
        return self._drawn, ticked

    def code(self) -> Array:
        """(trials, latent) at this moment."""
        return np.vecmat(self._phase[:, None] ** np.arange(4) @ CATMULL_ROM, self._path)

    def _begin(self, rows: Array, action: Array, recognition: Recognition) -> None:
        """Starts from the last code seen, or from the one imagined under another action."""
        before, self.action = self.action[rows] >= 0, action
        if len(rows):
            start = np.where(before[:, None], self.code()[rows], recognition.code.numpy()[rows])
            self._path[rows] = start[:, None]
            self._phase[rows] = 2 + np.where(before, 0, np.minimum(recognition.age[rows] / TICK, 2))
            for part in self._state:
                part[rows] = 0

    def _advance(self, due: Array) -> None:
        rows, (last, cells) = torch.from_numpy(due), self._state
        code, (last[rows], cells[rows]) = self.behaviour.imagine(
            tensor(self._path[due, -1]), torch.from_numpy(self.action[due]), (last[rows], cells[rows])
        )
        self._path[due] = np.concatenate([self._path[due, 1:], code.numpy()[:, None]], axis=1)
        self._phase[due] -= 1
