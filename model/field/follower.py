"""The neural field on the dots of a run, or on the idealised input."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.arrays import Array
from model.clock import Clock
from model.field.field import STEP, NeuralField
from model.field.idealised import as_played, phase, seen_snapshots, seen_views, shading
from model.field.lattice import Lattice
from model.field.rivalry import FAINTEST, NEITHER, readings, winner
from model.field.snapshots import SnapshotNeurons
from model.field.upright import upright_turn
from model.motion.cycle import cycle_of
from model.motion.files import load_clip
from model.motion.motion import Motion
from model.observers.interface import BODY_SEEN, Percept
from model.settings.field import FieldSettings
from model.settings.run import RunSettings
from model.settings.source import ClipSettings
from model.tracking.dots import Dots

LATTICES = {"2D": Lattice(), "1D": Lattice(views=1)}
SAMPLE = 0.05  # s between entries of the history
HISTORY = 30.0  # s
KEPT_TIMES = 2000


@dataclass(frozen=True)
class FieldState:
    u: Array  # (views, snapshots); one view in the 1D field
    s: Array  # (views, snapshots) the input
    turn: Array  # (dims, dims) by which the dots were stood upright
    cycle: float  # s: of the recording that the snapshot neurons learned
    shown: float  # the snapshot θ of the idealised input
    winner: int  # NEITHER, TOWARD or AWAY
    history: Array  # (samples, 2): the activity of the two readings, newest last
    dominance_times: tuple[float, ...]  # s, since the settings last changed


def at_rest(history: Array) -> bool:
    """Whether there has been no pulse for a second."""
    return history[-round(1 / SAMPLE) :].max(initial=0) < FAINTEST


class FieldFollower:
    _rates: Array  # r in the last frame, from which the steps of the next one lead on

    def __init__(self, clips: Sequence[Motion], joints: Sequence[str], settings: RunSettings) -> None:
        self.clips, self.joints, self.seed = clips, joints, settings.seed
        self.clock = Clock(STEP)
        self.winner = NEITHER
        self.history = np.zeros((0, 2))
        self._shown = 0.0
        self._upright: Array | None = None  # the turn, since the observer last saw a body
        self.dominance_times: tuple[float, ...] = ()
        self._switched: float | None = None
        self._learn(settings.field)
        self._build(settings.field)
        self._tune(settings.field)

    def step(self, dots: Dots, percept: Percept | None, settings: RunSettings) -> FieldState:
        """Of the percept, only the body's tilt is used: snapshot neurons need no binding."""
        own = settings.field
        if own is not self.field.settings and own != self.field.settings:
            self._change(own)
        turn = self._turn(dots, percept, own)
        if own.drive == "dots":
            self._watch(dots.position @ turn.T, float(dots.seconds))
        else:
            self._idealise(float(dots.seconds), settings)
        u, s = self.field.u[0].copy(), self.field.s[0]
        return FieldState(
            u, s, turn, self.cycle, self._shown, self.winner, self.history, self.dominance_times
        )

    def _turn(self, dots: Dots, percept: Percept | None, settings: FieldSettings) -> Array:
        dims = dots.position.shape[-1]
        if percept and dims == 3 and percept.confidence >= BODY_SEEN:
            self._upright = upright_turn(percept.perspective.rotation, bool(dots.flat))
        return self._upright if settings.upright and self._upright is not None else np.eye(dims)

    def _watch(self, dots: Array, seconds: float) -> None:
        before, rates = self._rates, self.neurons.rates(dots) * self._shading
        self._rates = rates if self.field.lattice.views > 1 else rates.max(axis=0, keepdims=True)
        change = self._rates - before
        for share in self.clock.through(seconds):
            self._tick(before + share * change)

    def _idealise(self, seconds: float, settings: RunSettings) -> None:
        own, lattice = as_played(settings), self.field.lattice
        views = seen_views(own, lattice, np.radians(settings.stimulus.rotation_y)) * settings.stimulus.shown
        for _ in self.clock.through(seconds):
            self._shown = phase(own, self.clock.time)
            self._tick(views * seen_snapshots(own, lattice, self._shown))

    def _tick(self, rates: Array) -> None:
        self.field.step(rates)
        if self.clock.ticks % round(SAMPLE / STEP):
            return
        activity = readings(self.field.z[0], self.field.lattice)
        self.history = np.vstack([self.history[1 - round(HISTORY / SAMPLE) :], activity])
        if self.field.lattice.views == 1 or at_rest(self.history):  # no views compete
            self.winner, self._switched = NEITHER, None
            return
        before, self.winner = self.winner, int(winner(self.winner, activity))
        if before not in (NEITHER, self.winner):
            if self._switched is not None:
                self.dominance_times = (*self.dominance_times, self.clock.time - self._switched)[-KEPT_TIMES:]
            self._switched = self.clock.time

    def _change(self, settings: FieldSettings) -> None:
        before = self.field.settings
        if settings.learned_from != before.learned_from:
            self._learn(settings)
        if settings.dimensions != before.dimensions:
            self._build(settings)
        self._tune(settings)

    def _learn(self, settings: FieldSettings) -> None:
        loaded = settings.learned_from == "loaded motion" and self.clips
        cycle = cycle_of(self.clips[0], self.joints) if loaded else cycle_of(load_clip(ClipSettings()))
        self.neurons, self.cycle = SnapshotNeurons(cycle, settings, LATTICES["2D"]), len(cycle) / cycle.rate

    def _build(self, settings: FieldSettings) -> None:
        self.field = NeuralField(settings, LATTICES[settings.dimensions], seed=self.seed)
        self._rates = np.zeros(self.field.lattice.shape, np.float32)

    def _tune(self, settings: FieldSettings) -> None:
        self.field.tune(settings)
        self.neurons.tune(settings)
        self._shading = shading(settings, LATTICES["2D"]).astype(np.float32)
        self.dominance_times, self._switched = (), None
