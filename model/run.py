"""The one loop, for the window, the commands and the experiments: source, tracker, models, scores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self, assert_never

import numpy as np

from model.commands import Adjust, Command, Follow, ForgetPatterns, Reset, Scramble, Seek, Show
from model.followers import Followers
from model.gestalt.files import load_model
from model.gestalt.model import GestaltModel
from model.metrics import score
from model.motion.files import load_clip
from model.motion.joints import mirror_order
from model.motion.motion import Motion
from model.observers.catalogue import OBSERVERS
from model.observers.direction import Directions
from model.observers.interface import Given, Observer, Perspective
from model.settings.observer import ObserverSettings
from model.settings.run import RunSettings
from model.settings.stimulus import StimulusSettings
from model.snapshot import Snapshot
from model.stimulus.source import Source, Truth
from model.stimulus.stimulus import Stimulus
from model.stimulus.stream import next_dots
from model.tracking.tracker import Tracker


@dataclass(frozen=True)
class Trial:
    clips: Sequence[Motion]  # played one after another, in a loop
    stimulus: StimulusSettings = field(default_factory=StimulusSettings)
    seed: int = 0


class Run:
    """Several trials side by side. Each is a `Trial` of recordings, or any other `Source` of frames."""

    def __init__(
        self, model: GestaltModel, trials: Sequence[Trial | Source], observer: ObserverSettings
    ) -> None:
        self.model = model
        self.settings = RunSettings(observer=observer)
        self.trials = [trial for trial in trials if isinstance(trial, Trial)]
        self.sources = [_source(trial, model) for trial in trials]
        self.stimuli = [source for source in self.sources if isinstance(source, Stimulus)]
        self.followers = Followers(model.points)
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
        run = cls(model, [Trial(clips, settings.stimulus, settings.seed)], settings.observer)
        run.settings = settings
        return run

    def apply(self, command: Command) -> None:
        match command:
            case Reset():
                self.reset()
            case Scramble():
                self.tracker.forget()
            case Seek(frame):
                for stimulus in self.stimuli:
                    stimulus.seek(frame)
            case Adjust(settings):
                self._adjust(settings)
            case Show(clips):
                self.followers.clear()
                for stimulus in self.stimuli:
                    stimulus.show(clips)
            case Follow(names):
                self.followers.active = names
            case ForgetPatterns():
                self.followers.forget_patterns()
            case _:
                assert_never(command)

    def reset(self) -> None:
        for source in self.sources:
            source.reset()
        self.steps_done = 0
        self.tracker = Tracker(len(self.sources), self.model.dims)
        self.followers.clear()
        self.observers: dict[str, Observer] = {}
        self._directions: dict[str, Directions] = {}
        self.tune(self.settings.observer)

    def perturb(self, settings: StimulusSettings) -> None:
        """Changes what every trial shows. The observers go on."""
        self.settings = self.settings.model_copy(update={"stimulus": settings})
        for stimulus in self.stimuli:
            stimulus.settings = settings

    def tune(self, settings: ObserverSettings) -> None:
        """Changes how the dots are observed. An observer that stays keeps what it knows."""
        self.observers = {
            kind: self.observers.get(kind) or OBSERVERS[kind](self.model, settings, len(self.sources))
            for kind in settings.kinds
        }
        self._directions = {
            kind: self._directions.get(kind) or Directions(self.model.points) for kind in settings.kinds
        }
        self.settings = self.settings.model_copy(update={"observer": settings})
        for observer in self.observers.values():
            observer.settings = settings

    def step(self) -> Snapshot:
        frames = np.array([source.frame for source in self.sources])
        dots, truth = next_dots(self.sources, self.tracker, len(self.model.points))
        given = self._given(truth)
        percepts = {kind: observer.step(dots, given) for kind, observer in self.observers.items()}
        percepts = {kind: self._directions[kind].step(each, dots.seconds) for kind, each in percepts.items()}
        scores = {kind: score(percept, truth, dots.flat, self._twins) for kind, percept in percepts.items()}
        dots = replace(dots, spacing=None)
        first = next(iter(percepts.values()))
        states = self.followers.step(self.sources, dots, first, self.settings)
        steps = np.full(len(frames), self.steps_done)
        self.steps_done += 1
        return Snapshot(steps, frames, dots, truth, percepts, scores, states)

    def steps(self, count: int | None = None) -> Iterator[Snapshot]:
        """That many steps; by default, once through the first trial's clips."""
        for _ in range(len(self.stimuli[0]) if count is None else count):
            yield self.step()

    def _adjust(self, settings: RunSettings) -> None:
        if settings.stimulus != self.settings.stimulus:
            self.perturb(settings.stimulus)
        self.tune(settings.observer)
        if settings.seed != self.settings.seed:  # it counts from the next reset
            for stimulus in self.stimuli:
                stimulus.seed = settings.seed
        self.settings = settings

    def _given(self, truth: Truth) -> Given:
        """The one way from the truth to an observer, open only where the settings ask for it."""
        if not truth.known.all():
            return Given()
        told = self.settings.observer
        perspective = Perspective(truth.rotation, truth.scale, truth.translation)
        return Given(
            truth.assignment if told.binding == "given" else None,
            perspective if told.perspective == "given" else None,
        )


def _source(trial: Trial | Source, model: GestaltModel) -> Source:
    if isinstance(trial, Source):
        return trial
    return Stimulus(trial.clips, model.points, model.dims, trial.stimulus, trial.seed)
