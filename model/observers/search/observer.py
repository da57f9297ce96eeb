"""Runs a search for each trial, and states its outcome as a percept."""

from functools import lru_cache

import numpy as np

from model.arrays import Array
from model.errors import GestaltError
from model.geometry import euler_matrix
from model.gestalt.body import BodyModel
from model.gestalt.model import GestaltModel
from model.observers.interface import BODY_SEEN, Given, Percept, Perspective, Rivals
from model.observers.interpreter import Interpreter
from model.observers.search.beam import Beam
from model.observers.search.search import Outcome, Search
from model.settings.observer import ObserverSettings
from model.stimulus.dots import Dots

_shared_beam = lru_cache(maxsize=4)(Beam)


class SearchObserver:
    def __init__(self, model: GestaltModel, settings: ObserverSettings, trials: int) -> None:
        if model.body is None:
            raise GestaltError("the search observer needs a model of a 3D body; choose the gradient observer")
        self.body: BodyModel = model.body
        self.settings = settings
        self.searches = [Search(self.body, _shared_beam(self.body)) for _ in range(trials)]
        self.interpreter = Interpreter(model, trials)

    def step(self, dots: Dots, given: Given) -> Percept:
        found, confidence = [], np.zeros(len(self.searches))
        for trial, search in enumerate(self.searches):
            outcome = search.step(
                dots.position[trial], float(dots.seconds[trial]), bool(dots.flat[trial]), self.settings.search
            )
            if outcome and outcome.changed:
                self.interpreter.forget(trial)
            confidence[trial] = outcome.confidence if outcome else 0
            found.append(self._rivals(outcome, search))
        rivals = Rivals.stack(found)
        leader = rivals[:, 0]
        chosen = rivals.assignment[..., None] == np.arange(dots.position.shape[1])
        binding = np.einsum("th,thjs->tjs", rivals.weight, chosen)
        reading, body = self.interpreter.read_body(leader.body, dots.seconds, self.settings.behaviour)
        return Percept(binding, leader.assignment, leader.perspective, body, confidence, reading, rivals)

    def _rivals(self, outcome: Outcome | None, search: Search) -> Rivals:
        places, joints = self.settings.search.hypotheses, len(self.body.template)
        nothing = np.full((places, joints, 3), np.nan)
        empty = Rivals(
            np.zeros(places),
            np.full((places, joints), -1),
            Perspective(
                np.full((places, 3, 3), np.nan), np.full(places, np.nan), np.full((places, 3), np.nan)
            ),
            nothing,
        )
        if outcome is None:
            return empty
        guess, view = outcome.verdict.guess, outcome.verdict.perspective
        angles, origin = self.body.upright(guess.posture)
        turn = euler_matrix(angles)
        perspective = Perspective(
            turn @ view.rotation, view.scale, np.matvec(turn, view.translation - origin)
        )
        slots = np.append(search.tracks.slots, -1)[guess.assignment]
        rivals = Rivals(outcome.weight, slots, perspective, (guess.posture - origin[:, None]) @ turn.mT)
        return Rivals.join([rivals, empty])[:places]
