"""The pattern network on the dots of a run. The observer says which dot is which joint, and nothing more."""

from collections import deque
from dataclasses import dataclass
from math import expm1

import numpy as np

from model.arrays import Array
from model.clock import Clock
from model.geometry import euler_matrix
from model.observers.interface import BODY_SEEN, Percept
from model.patterns.directions import direction_code, error_gradient
from model.patterns.network import STEP, PatternNetwork, cycle_order, successions
from model.settings.patterns import PatternSettings
from model.settings.run import RunSettings
from model.tracking.dots import Dots

# With less smoothing of the input, the two moments of a stride when both feet are down look alike.
VELOCITY_TAU = 0.12  # s
POSTURE_TAU = 0.06  # s: smoothing of the generated posture
HISTORY = 10.0  # s


@dataclass(frozen=True)
class PatternState:
    """Patterns are in the order of their cycle. Postures are (joints, 3) about their own middle."""

    numbers: tuple[int, ...]  # of each pattern's recruitment
    postures: Array  # (patterns, joints, 3)
    successions: Array  # (patterns, patterns): who follows whom
    winner: int | None
    replaying: bool
    seen: Array  # the input's posture, after the network has turned it; NaN without input
    generated: Array  # the posture that the winners generate; NaN before there is one
    view: Array  # (3, 3): the network's own rotation of the input
    gamma: float
    history: Array  # (steps, 3): seconds before now, the winner's place in the cycle, and its match


class PatternFollower:
    def __init__(self, joints: int, settings: PatternSettings, seed: int = 0) -> None:
        self.network = PatternNetwork(settings, seed)
        self.clock = Clock(STEP)
        self.velocity = np.zeros((joints, 3))
        self.view = np.eye(3)
        self.seen = self.generated = np.full_like(self.velocity, np.nan)
        self.replaying = False
        self._history: deque[tuple[int, float]] = deque(maxlen=round(HISTORY / STEP))
        self._state = self._describe()

    def step(self, dots: Dots, percept: Percept, settings: RunSettings) -> PatternState:
        self.network.settings = settings.patterns
        doubtful = percept.confidence < BODY_SEEN and settings.observer.binding == "inferred"
        if self.watch(dots, np.full_like(percept.assignment, -1) if doubtful else percept.assignment):
            self._state = self._describe()
        return self._state

    def watch(self, dots: Dots, assignment: Array) -> list[int]:
        """Takes one frame, with each joint's slot or -1. Returns each step's winner by number, or 0."""
        posture, velocity = _bound(dots, assignment)
        self.replaying = not (self.network.settings.input and dots.visible.any())
        winners = []
        seconds = float(dots.seconds)
        done = 0.0  # the share of the frame
        for share in self.clock.through(seconds):
            self._smooth(velocity, (share - done) * seconds)
            winners.append(self._tick(posture))
            done = share
        self._smooth(velocity, (1 - done) * seconds)
        return winners

    def _smooth(self, velocity: Array, seconds: float) -> None:
        self.velocity -= expm1(-seconds / VELOCITY_TAU) * (velocity - self.velocity)

    def _tick(self, posture: Array) -> int:
        network = self.network
        velocity = self.velocity @ self.view.T
        self.seen = posture @ self.view.T * (np.nan if self.replaying else 1)
        if self.replaying:
            network.replay()
        elif velocity.any() and np.isfinite(posture).any():
            network.perceive(direction_code(velocity).ravel(), self.seen)
        else:
            network.winner = None
        if network.winner is None:
            self._history.append((0, np.nan))
            return 0

        winner = network.patterns[network.winner]
        if not (self.replaying or network.settings.learning):
            gradient = error_gradient(velocity, winner.generating.reshape(len(velocity), -1))
            self.view = euler_matrix(-network.settings.turning * STEP * gradient) @ self.view
        before = np.where(np.isnan(self.generated), winner.posture, self.generated)
        self.generated = before - expm1(-STEP / POSTURE_TAU) * (winner.posture - before)
        self._history.append((winner.number, network.match))
        return winner.number

    def _describe(self) -> PatternState:
        network = self.network
        order = cycle_order(network.counts)
        patterns = [network.patterns[index] for index in order]
        places = {pattern.number: place for place, pattern in enumerate(patterns)}
        history = np.array([(0, places.get(number, np.nan), match) for number, match in self._history])
        history = history.reshape(-1, 3)
        history[:, 0] = STEP * np.arange(1 - len(history), 1)
        return PatternState(
            tuple(places),
            np.reshape([pattern.posture for pattern in patterns], (-1, *self.seen.shape)),
            successions(network.counts)[np.ix_(order, order)],
            None if network.winner is None else order.index(network.winner),
            self.replaying,
            self.seen,
            self.generated,
            self.view,
            network.gamma,
            history,
        )


def _bound(dots: Dots, assignment: Array) -> tuple[Array, Array]:
    """Each joint's place and velocity against those of the whole body; NaN and 0 where it has no dot."""
    posture = np.full((len(assignment), 3), np.nan)
    velocity = np.zeros((len(assignment), 3))
    joints = np.flatnonzero((assignment >= 0) & dots.visible[assignment])
    if len(joints):
        posture[joints] = 0
        for relative, seen in ((posture, dots.position), (velocity, dots.velocity)):
            own = seen[assignment[joints]]
            relative[joints, : own.shape[1]] = own - own.mean(axis=0)
    return posture, velocity
