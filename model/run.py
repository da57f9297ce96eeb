"""The one loop, for the window, the commands and the experiments: stimulus, observer, metrics."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, Self

import numpy as np

from model.arrays import Array, Batch
from model.gestalt.files import load_model
from model.gestalt.model import GestaltModel
from model.metrics import Scores, score
from model.motion.files import load_clip
from model.motion.joints import mirror_order
from model.motion.motion import Motion
from model.observers.gradient import GradientObserver
from model.observers.interface import Given, Observer, Percept, Perspective
from model.observers.search.observer import SearchObserver
from model.settings.observer import ObserverSettings
from model.settings.run import RunSettings
from model.settings.stimulus import StimulusSettings
from model.stimulus.dots import Dots, Truth
from model.stimulus.stimulus import Stimulus

OBSERVERS: dict[str, Callable[[GestaltModel, ObserverSettings, int], Observer]] = {
    "search": SearchObserver,
    "gradient": GradientObserver,
}


@dataclass(frozen=True)
class Trial:
    clips: Sequence[Motion]  # played one after another, in a loop
    stimulus: StimulusSettings = field(default_factory=StimulusSettings)
    seed: int = 0


@dataclass(frozen=True)
class Snapshot(Batch):
    """One step of every trial; `snapshot[0]` is the first trial's. Nothing in it changes later."""

    step: Array  # () since the reset, from 0
    frame: Array  # () within the chained clips
    dots: Dots
    truth: Truth
    percepts: dict[str, Percept]  # by observer
    scores: dict[str, Scores]

    @property
    def percept(self) -> Percept:
        """The first observer's."""
        return next(iter(self.percepts.values()))

    @property
    def score(self) -> Scores:
        """The first observer's."""
        return next(iter(self.scores.values()))


class Follower(Protocol):
    """A further model that watches one trial beside the observer: the pattern network or the field."""

    def step(self, dots: Dots, percept: Percept, settings: RunSettings) -> Any:
        """Takes records without the axis of trials, and returns an immutable state to draw."""


class Run:
    def __init__(self, model: GestaltModel, trials: Sequence[Trial], observer: ObserverSettings) -> None:
        self.model, self.trials, self.settings = model, list(trials), observer
        self.stimuli = [Stimulus(t.clips, model.points, model.dims, t.stimulus, t.seed) for t in trials]
        self._twins = mirror_order(model.points)
        self.reset()

    @classmethod
    def open(cls, settings: RunSettings) -> Self:
        """The single trial that the settings describe, with its files loaded."""
        clips = [load_clip(clip) for clip in settings.clips]
        return cls.single(load_model(settings.model), clips, settings)

    @classmethod
    def single(cls, model: GestaltModel, clips: Sequence[Motion], settings: RunSettings) -> Self:
        """The same, where the files are already loaded."""
        return cls(model, [Trial(clips, settings.stimulus, settings.seed)], settings.observer)

    def reset(self) -> None:
        """Starts again from the first frame, with the present settings and observers that know nothing."""
        for stimulus in self.stimuli:
            stimulus.reset()
        self.steps_done = 0
        self.observers: Mapping[str, Observer] = {}
        self.tune(self.settings)

    def perturb(self, settings: StimulusSettings) -> None:
        """Changes what every trial shows. The observers go on."""
        for stimulus in self.stimuli:
            stimulus.settings = settings

    def tune(self, settings: ObserverSettings) -> None:
        """Changes how the dots are observed. An observer that stays keeps what it knows."""
        kinds = list(OBSERVERS) if settings.kind == "both" else [settings.kind]
        self.observers = {
            kind: self.observers.get(kind) or OBSERVERS[kind](self.model, settings, len(self.stimuli))
            for kind in kinds
        }
        self.settings = settings
        for observer in self.observers.values():
            observer.settings = settings

    def step(self) -> Snapshot:
        frames = np.array([stimulus.frame for stimulus in self.stimuli])
        slots = max(stimulus.slots for stimulus in self.stimuli)
        shown, true = zip(*(stimulus.step(slots) for stimulus in self.stimuli), strict=True)
        dots, truth = Dots.stack(shown), Truth.stack(true)
        given = self._given(truth)
        percepts = {kind: observer.step(dots, given) for kind, observer in self.observers.items()}
        scores = {kind: score(percept, truth, dots.flat, self._twins) for kind, percept in percepts.items()}
        self.steps_done += 1
        return Snapshot(np.full(len(frames), self.steps_done - 1), frames, dots, truth, percepts, scores)

    def steps(self, count: int | None = None) -> Iterator[Snapshot]:
        """That many steps; by default, once through the first trial's clips."""
        for _ in range(len(self.stimuli[0]) if count is None else count):
            yield self.step()

    def _given(self, truth: Truth) -> Given:
        if not truth.known.all():
            return Given()
        perspective = Perspective(truth.rotation, truth.scale, truth.translation)
        return Given(
            truth.assignment if self.settings.binding == "given" else None,
            perspective if self.settings.perspective == "given" else None,
        )
