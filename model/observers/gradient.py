"""The thesis's observer, failures included: one copy of the network for each trial, and no extension."""

from dataclasses import replace

import numpy as np

from model.gestalt.model import GestaltModel
from model.observers.confidence import Confidence, strongest
from model.observers.interface import Body, Given, Observer, Percept
from model.observers.interpreter import Interpreter
from model.observers.rule.adaptation import adapt, step_shares
from model.observers.rule.network import perceive
from model.observers.rule.state import State, as_seen
from model.settings.neural import THESIS
from model.settings.observer import ObserverSettings
from model.tracking.dots import Dots

# Log odds of a right binding, as in Confidence. Fitted on training people whom the models had not learned,
# in turned, masked, thinned and scrambled displays.
CONFIDENCE = (0.3, 3.05, -5.05)


class GradientObserver(Observer):
    def __init__(self, model: GestaltModel, settings: ObserverSettings, trials: int) -> None:
        super().__init__(model, settings, trials)
        self.interpreter = Interpreter(model, trials)
        self.confidence = Confidence(trials, CONFIDENCE)
        self.state = State.blank(as_seen(trials, model.dims), len(model.points), 0, 0)

    def step(self, dots: Dots, given: Given) -> Percept:
        model, settings = self.model, self.settings
        pooled = model.settings.codes.pooled
        present = np.asarray(dots.visible.any(axis=-1))
        if pooled and given.assignment is None:  # any order will do
            slots = np.argsort(~dots.visible, kind="stable")[:, : len(model.points)]
            lacking = ((0, 0), (0, len(model.points) - slots.shape[1]))
            given = replace(given, assignment=np.pad(slots, lacking, constant_values=-1))

        self.state = self.state.with_dots(dots.new, settings.gradient.initial_bias)
        first = seen = perceive(model, self.state, dots, given, settings.gradient, THESIS)
        reading, posture = self.interpreter.read_codes(seen, present, dots.seconds, settings.behaviour)
        if given.assignment is None or given.perspective is None:
            for step, share in enumerate(step_shares(dots)):
                if step:
                    seen = perceive(model, self.state, dots, given, settings.gradient, THESIS)
                if settings.behaviour.closed_loop:
                    seen = replace(seen, expected=reading.expected)
                self.state = adapt(self.state, seen, given, settings, THESIS, share)

        assignment = strongest(first.binding)
        if pooled:  # one code for all points expects no single one, so show the dots as they are turned back
            posture = np.where(assignment[..., None] >= 0, first.binding @ first.position, np.nan)
        if given.assignment is None:
            weights = {name: getattr(settings.gradient, f"{name}_weight") for name in first.codes}
            errors = np.sum([weights[name] * each for name, each in first.mismatch.items()], axis=0)
            errors = errors / (sum(weights.values()) + 1e-9)
            confidence = self.confidence.step(first.binding, assignment, errors, dots)
        else:
            confidence = present.astype(float)
        return Percept((Body(first.binding, assignment, first.perspective, posture, confidence, reading),))
