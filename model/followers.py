"""The pattern network and the neural field, which watch a run's dots beside the observers."""

from collections.abc import Sequence
from typing import Any

from model.field.follower import FieldFollower
from model.observers.interface import Percept
from model.patterns.follower import PatternFollower
from model.settings.run import RunSettings
from model.stimulus.source import Source
from model.stimulus.stimulus import Stimulus
from model.tracking.dots import Dots

Follower = PatternFollower | FieldFollower


class Followers:
    """One of each for every trial, built when it is first needed."""

    def __init__(self, joints: Sequence[str]) -> None:
        self.joints = joints
        self.active: tuple[str, ...] = ()
        self._built: dict[str, list[Follower]] = {}

    def clear(self) -> None:
        self._built.clear()

    def forget_patterns(self) -> None:
        self._built.pop("patterns", None)

    def step(
        self, sources: Sequence[Source], dots: Dots, percept: Percept, settings: RunSettings
    ) -> dict[str, list[Any]]:
        """The active ones' states, by name and trial."""
        states = {}
        for name in self.active:
            if name not in self._built:
                self._built[name] = []  # stays so if it cannot be built, and the run can go on
                self._built[name] = [self._build(name, source, settings) for source in sources]
            if followers := self._built[name]:
                states[name] = [each.step(dots[k], percept[k], settings) for k, each in enumerate(followers)]
        return states

    def _build(self, name: str, source: Source, settings: RunSettings) -> Follower:
        if name == "patterns":
            return PatternFollower(len(self.joints), settings.patterns, settings.seed)
        return FieldFollower(source.clips if isinstance(source, Stimulus) else (), self.joints, settings)
