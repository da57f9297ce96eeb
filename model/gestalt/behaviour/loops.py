"""The behaviour module at work: open loop it infers the action, closed loop it imagines one (thesis 3.5)."""

import numpy as np
import torch
from torch import Tensor

from model.arrays import Array
from model.gestalt.behaviour.network import LEAK, TICK, Behaviour, prediction_error, support
from model.gestalt.codes import tensor

LONGEST_GAP = 0.5  # seconds without input that the evidence outlasts
MORPH_SECONDS = 0.25  # in which the body last drawn turns into the imagined one
RECENT, FEWEST = 18, 8  # ticks, at most and at least, from which imagination takes the seen person's style
TEMPOS = np.geomspace(0.6, 1.5, 47)
SHIFTS = np.linspace(-1.5, 1.5, 13)  # ticks
TEMPO_PENALTY = 1 + 5 * np.log(TEMPOS) ** 2  # how much better an unusual tempo must fit
CATMULL_ROM = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2


class Recognition:
    """Predicts under every action at once, and believes the one whose recent errors are the smallest.

    What it shows is replaced, never changed in place, since percepts keep it.
    """

    def __init__(self, behaviour: Behaviour, trials: int) -> None:
        hypotheses = behaviour.hypotheses
        self.behaviour = behaviour
        self.code = torch.zeros(trials, behaviour.latent)  # the last one seen
        self.error = torch.zeros(trials)  # of the best prediction of it
        self.age = np.zeros(trials)  # seconds since the middle of its tick
        self._state = behaviour.zero_state(trials, hypotheses)
        self._predicted = torch.zeros(trials, hypotheses, behaviour.latent)
        self._recent = np.zeros((trials, RECENT, behaviour.latent), np.float32)
        self._ticks_seen = np.zeros(trials, int)  # without a break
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
            self._ticks_seen[resumed] = 0
            self._evidence[resumed & (self._gap > LONGEST_GAP)] = 0
            self._decide()
        self._gap = np.where(open_loop, 0, self._gap + seconds)

    def tick(self, due: Array, code: Tensor) -> None:
        """Takes the codes of the trials whose tick has ended."""
        has_input = self._gap[due] == 0
        if not has_input.any():
            return
        due = due[has_input]
        code = code[torch.from_numpy(has_input)]  # (rows, latent)
        rows = torch.from_numpy(due)
        goes_on = tensor(self._ticks_seen[due] > 0)[:, None]  # after a break, nothing was predicted
        errors = prediction_error(self._predicted[rows], code[:, None]) * goes_on  # (rows, hypotheses)
        self._evidence[due] = LEAK * self._evidence[due] + support(errors).numpy()

        outputs, cells = self._state  # (trials, hypotheses, cells)
        state = (outputs[rows] * goes_on[..., None], cells[rows] * goes_on[..., None])
        predicted, state = self.behaviour.predict(code[None], state)
        outputs[rows], cells[rows] = state
        self._predicted[rows] = predicted[0]
        self.code = self.code.index_copy(0, rows, code)
        self.error = self.error.index_copy(0, rows, errors.amin(1))
        self._recent[due] = np.concatenate([self._recent[due, 1:], code.numpy()[:, None]], axis=1)
        self._ticks_seen[due] += 1
        self.age[due] = TICK / 2
        self._decide()

    def recent(self, trial: int) -> Array:
        """(ticks, latent) the last codes seen without a break."""
        return self._recent[trial, max(RECENT - self._ticks_seen[trial], 0) :]

    def _decide(self) -> None:
        odds = np.exp(self._evidence - self._evidence.max(axis=1, keepdims=True))
        named = odds[:, :-1]  # (trials, actions)
        other = odds[:, -1]
        self.belief = named / odds.sum(axis=1, keepdims=True)
        self.best = named.argmax(axis=1)  # the thesis's forced choice
        self.action = np.where(named.max(axis=1) > other, self.best, -1)


class Imagination:
    """Feeds the LSTM its own predictions. It runs two ticks ahead, so that a spline can join them."""

    def __init__(self, behaviour: Behaviour, trials: int) -> None:
        self.behaviour = behaviour
        self.action = np.full(trials, -1)  # -1 where nothing is imagined
        self._state = behaviour.zero_state(trials)
        self._path = np.zeros((trials, 4, behaviour.latent), np.float32)  # the spline's four codes
        self._phase = np.zeros(trials)  # ticks since the path's second code
        self._tempo = np.ones(trials)
        self._style = np.zeros_like(self._path[:, 0])  # (trials, latent), added to every code
        self._drawn = np.full((trials, *behaviour.body_mean.shape), np.nan)
        self._offset = np.zeros_like(self._drawn)

    def step(
        self, action: Array, recognition: Recognition, body: Array, seconds: Array
    ) -> tuple[Array, bool]:
        """One frame. Returns the body with the imagined ones in their places, and whether a tick began."""
        changed = action != self.action
        active = action >= 0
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
        powers = self._phase[:, None] ** np.arange(4)  # (trials, 4)
        return np.vecmat(powers @ CATMULL_ROM, self._path) + self._style

    def _body(self) -> Array:
        return self.behaviour.body(tensor(self.code())).numpy()

    def _begin(self, row: int, action: int, recognition: Recognition, seconds: float) -> None:
        """As of the frame before: from the last code seen, or from the one imagined under another action."""
        if self.action[row] >= 0:
            start = self.code()[row]
            seen = self._path[row, :0]  # nobody to imitate
            late = 0
        else:
            start = recognition.code[row].numpy()
            seen = recognition.recent(row)
            late = recognition.age[row] - seconds
        self._tempo[row], self._style[row] = self._imitate(seen, action)
        self._path[row] = start - self._style[row]
        self._phase[row] = 2 + np.clip(late / TICK, 0, 2) * self._tempo[row]
        for part in self._state:
            part[row] = 0

    def _imitate(self, seen: Array, action: int) -> tuple[float, Array | float]:
        """The tempo and the constant shift of the code with which the action best replays what was seen."""
        if len(seen) < FEWEST:
            return 1, 0
        replay = self._replay(seen[:1], action, 2 * len(seen))  # (ticks, latent)
        ticks = np.arange(2, len(seen))  # it takes a tick to fall in
        time = (TEMPOS[:, None, None] * ticks + SHIFTS[:, None]).clip(1)  # (tempos, shifts, ticks)
        before = replay[time.astype(int)]  # (tempos, shifts, ticks, latent), like the next two
        after = replay[time.astype(int) + 1]
        miss = seen[ticks] - before - time[..., None] % 1 * (after - before)
        unexplained = miss.var(axis=-2).sum(axis=-1)  # (tempos, shifts)
        cost = unexplained * TEMPO_PENALTY[:, None]
        tempo, shift = np.unravel_index(cost.argmin(), cost.shape)
        if unexplained[tempo, shift] > 0.6 * seen[ticks].var(axis=0).sum():  # something else was seen
            return 1, 0
        return float(TEMPOS[tempo]), miss[tempo, shift].mean(axis=0)

    def _replay(self, start: Array, action: int, ticks: int) -> Array:
        """(1 + ticks, latent): the action, imagined from a (1, latent) code."""
        codes = [tensor(start)]
        state = self.behaviour.zero_state(1)
        for _ in range(ticks):
            code, state = self.behaviour.imagine(codes[-1], torch.tensor([action]), state)
            codes.append(code)
        return torch.cat(codes).numpy()

    def _catch_up(self) -> bool:
        """Runs the LSTM until every phase is within its path. Returns whether it ran."""
        outputs, cells = self._state
        ran = False
        while len(due := np.flatnonzero(self._phase >= 1)):
            rows = torch.from_numpy(due)
            newest = tensor(self._path[due, -1])  # (rows, latent)
            action = torch.from_numpy(self.action[due])
            code, state = self.behaviour.imagine(newest, action, (outputs[rows], cells[rows]))
            outputs[rows], cells[rows] = state
            self._path[due] = np.concatenate([self._path[due, 1:], code.numpy()[:, None]], axis=1)
            self._phase[due] -= 1
            ran = True
        return ran
