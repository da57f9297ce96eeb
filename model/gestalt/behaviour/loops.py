"""The behaviour module at work: open loop it infers the action, closed loop it imagines one (thesis 3.5)."""

import numpy as np
import torch
from torch import Tensor

from model.arrays import Array
from model.gestalt.behaviour.network import LEAK, TICK, Behaviour, prediction_error, support
from model.gestalt.codes import tensor

LONGEST_GAP = 0.5  # seconds without input that the evidence outlasts
MORPH_SECONDS = 0.25  # in which the body last drawn turns into the imagined one
RECENT, FEWEST = 18, 8  # ticks, at most and at least, from which imagination takes the seen person's manner
TEMPOS, SHIFTS = np.geomspace(0.6, 1.5, 47), np.linspace(-1.5, 1.5, 13)
HABIT = 1 + 5 * np.log(TEMPOS) ** 2  # how much better an unusual tempo must fit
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
        self._recent = np.zeros((trials, RECENT, self.code.shape[1]), np.float32)
        self._heard = np.zeros(trials, int)  # ticks without a break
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
            self._heard[resumed] = 0
            self._evidence[resumed & (self._gap > LONGEST_GAP)] = 0
            self._decide()
        self._gap = np.where(open_loop, 0, self._gap + seconds)

    def tick(self, due: Array, code: Tensor) -> None:
        """Takes the codes of the trials whose tick has ended."""
        heard = self._gap[due] == 0
        if not heard.any():
            return
        due, code = due[heard], code[torch.from_numpy(heard)]
        rows, primed = torch.from_numpy(due), tensor(self._heard[due] > 0)[:, None]
        errors = prediction_error(self._predicted[rows], code[:, None]) * primed
        self._evidence[due] = LEAK * self._evidence[due] + support(errors).numpy()
        last, cells = (part[rows] * primed[..., None] for part in self._state)
        predicted, (self._state[0][rows], self._state[1][rows]) = self.behaviour.predict(
            code[None], (last, cells)
        )
        self._predicted[rows] = predicted[0]
        self.code = self.code.index_copy(0, rows, code)
        self.error = self.error.index_copy(0, rows, errors.amin(1))
        self._recent[due] = np.concatenate([self._recent[due, 1:], code.numpy()[:, None]], axis=1)
        self._heard[due] += 1
        self.age[due] = TICK / 2
        self._decide()

    def recent(self, trial: int) -> Array:
        """(ticks, latent) the last codes seen without a break."""
        return self._recent[trial, max(RECENT - self._heard[trial], 0) :]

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
        self._tempo, self._manner = np.ones(trials), np.zeros_like(self._path[:, 0])
        self._drawn = np.full((trials, *behaviour.body_mean.shape), np.nan)
        self._offset = np.zeros_like(self._drawn)

    def step(
        self, action: Array, recognition: Recognition, body: Array, seconds: Array
    ) -> tuple[Array, bool]:
        """One frame. Returns the body with the imagined ones in their places, and whether a tick began."""
        changed, active = action != self.action, action >= 0
        begun = np.flatnonzero(changed & active)
        for row in begun.tolist():
            self._begin(row, action[row], recognition, seconds[row])
        self.action = action
        if not active.any():
            self._drawn = body.copy()
            return body, bool(changed.any())
        if len(begun):
            self._catch_up()
            self._offset[begun] = np.nan_to_num(self._drawn - self._body())[begun]
        self._phase += active * self._tempo * np.minimum(seconds, 1) / TICK
        ticked = self._catch_up()
        self._offset *= np.exp(-seconds / MORPH_SECONDS)[:, None, None]
        self._drawn = np.where(active[:, None, None], self._body() + self._offset, body)
        return self._drawn, ticked or bool(changed.any())

    def code(self) -> Array:
        """(trials, latent) at this moment."""
        return np.vecmat(self._phase[:, None] ** np.arange(4) @ CATMULL_ROM, self._path) + self._manner

    def _body(self) -> Array:
        return self.behaviour.body(tensor(self.code())).numpy()

    def _begin(self, row: int, action: int, recognition: Recognition, seconds: float) -> None:
        """As of the frame before: from the last code seen, or from the one imagined under another action."""
        if self.action[row] >= 0:
            start, late, seen = self.code()[row], 0, self._path[row, :0]
        else:
            start, seen = recognition.code[row].numpy(), recognition.recent(row)
            late = recognition.age[row] - seconds
        self._tempo[row], self._manner[row] = self._imitate(seen, action)
        self._path[row] = start - self._manner[row]
        self._phase[row] = 2 + np.clip(late / TICK, 0, 2) * self._tempo[row]
        for part in self._state:
            part[row] = 0

    def _imitate(self, seen: Array, action: int) -> tuple[float, Array | float]:
        """The tempo and the constant shift of the code with which the action best replays what was seen."""
        if len(seen) < FEWEST:
            return 1, 0
        path, state = [tensor(seen[:1])], self.behaviour.rest(1)
        for _ in range(2 * len(seen)):
            code, state = self.behaviour.imagine(path[-1], torch.tensor([action]), state)
            path.append(code)
        codes, ticks = torch.cat(path).numpy(), np.arange(2, len(seen))  # it takes a tick to fall in
        time = (TEMPOS[:, None, None] * ticks + SHIFTS[:, None]).clip(1)[..., None]
        before = codes[time[..., 0].astype(int)]
        miss = seen[ticks] - before - time % 1 * (codes[time[..., 0].astype(int) + 1] - before)
        unexplained = miss.var(axis=-2).sum(axis=-1)  # (tempos, shifts)
        best = np.unravel_index((unexplained * HABIT[:, None]).argmin(), unexplained.shape)
        if unexplained[best] > 0.6 * seen[ticks].var(axis=0).sum():  # something else was seen
            return 1, 0
        return float(TEMPOS[best[0]]), miss[best].mean(axis=0)

    def _catch_up(self) -> bool:
        """Runs the LSTM until every phase is within its path. Returns whether it ran."""
        (last, cells), ran = self._state, False
        while len(due := np.flatnonzero(self._phase >= 1)):
            rows, ran = torch.from_numpy(due), True
            code, (last[rows], cells[rows]) = self.behaviour.imagine(
                tensor(self._path[due, -1]), torch.from_numpy(self.action[due]), (last[rows], cells[rows])
            )
            self._path[due] = np.concatenate([self._path[due, 1:], code.numpy()[:, None]], axis=1)
            self._phase[due] -= 1
        return ran
