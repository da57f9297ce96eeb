"""Runs a search for each trial, and states its outcome as a percept."""

from dataclasses import replace

import numpy as np

from model.arrays import Array
from model.errors import GestaltError
from model.geometry import euler_matrix
from model.gestalt.model import GestaltModel
from model.observers.interface import BODY_SEEN, Body, Given, Observer, Percept, Perspective, Rivals
from model.observers.interpreter import Interpreter
from model.observers.rivals import filled, mirror_images
from model.observers.search.beam import Beam
from model.observers.search.cloud import Cloud
from model.observers.search.search import Outcome, Search
from model.observers.search.variants import Variants
from model.settings.observer import ObserverSettings
from model.tracking.dots import Dots


class SearchObserver(Observer):
    def __init__(self, model: GestaltModel, settings: ObserverSettings, trials: int) -> None:
        super().__init__(model, settings, trials)
        if model.body is None:
            raise GestaltError("the search observer needs a model of a 3D body; choose the gradient observer")
        self.density = model.body
        beam, variants = Beam(self.density), Variants(self.density)
        self.searches = [Search(self.density, beam, variants) for _ in range(trials)]
        self.interpreter = Interpreter(model, trials)

    @staticmethod
    def suits(model: GestaltModel) -> bool:
        return model.body is not None

    def step(self, dots: Dots, given: Given) -> Percept:
        found = []
        confidence, clarity = np.zeros((2, self.trials))
        for trial, search in enumerate(self.searches):
            outcome = search.step(Cloud.of(dots, trial), self.settings.search, given[trial])
            rivals = self._rivals(outcome, search.mirror_first) if outcome else None
            found.append(filled(rivals, self.settings.search.hypotheses, len(self.model.points)))
            if outcome:
                confidence[trial] = outcome.confidence
                clarity[trial] = outcome.clarity
                if outcome.changed:
                    self.interpreter.forget(trial)

        rivals = Rivals.stack(found)  # (trials, places)
        leader = rivals[:, 0]
        confidence[dots.flat & (given.assignment is None)] /= 2  # either mirror image may be the true one
        # Both mirror images of flat dots are one hypothesis, and the binding shows the first.
        weight = np.where(dots.flat[:, None], _without_mirror(rivals.weight), rivals.weight)
        chosen = rivals.assignment[..., None] == np.arange(dots.position.shape[1])
        binding = np.einsum("tp,tpjs->tjs", weight * clarity[:, None], chosen)
        posture = np.where(clarity[:, None, None] < BODY_SEEN, np.nan, leader.posture)
        reading, posture = self.interpreter.read_posture(posture, dots.seconds, self.settings.behaviour)
        perspective = given.perspective or leader.perspective
        return Percept((Body(binding, leader.assignment, perspective, posture, confidence, reading, rivals),))

    def _rivals(self, outcome: Outcome, mirror_first: bool) -> Rivals:
        """The hypotheses in the canonical frame. For flat dots, the first two are mirror images."""
        hypotheses, view = outcome.scored.hypotheses, outcome.scored.perspective
        angles, origin = self.density.upright(hypotheses.posture)
        turn = euler_matrix(angles)
        rivals = Rivals(
            outcome.weight,
            np.append(outcome.cloud.slots, -1)[hypotheses.assignment],
            Perspective(turn @ view.rotation, view.scale, np.matvec(turn, view.translation - origin)),
            (hypotheses.posture - origin[:, None]) @ turn.mT,
        )
        if not outcome.cloud.flat:
            return rivals
        leader = replace(rivals[:1], weight=rivals.weight[:1] / 2)
        pair = [leader, mirror_images(leader, self.model.points)]
        return Rivals.join([*(reversed(pair) if mirror_first else pair), rivals[1:]])


def _without_mirror(weight: Array) -> Array:
    return weight * np.r_[2, 0, np.ones(weight.shape[1] - 2)]
