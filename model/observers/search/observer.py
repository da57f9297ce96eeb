"""Runs a search for each trial, and states its outcome as a percept."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from model.arrays import Array
from model.errors import GestaltError
from model.geometry import euler_matrix
from model.gestalt.model import GestaltModel
from model.motion.canonical import mirrored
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
        self.body, self.points, self.settings = model.body, model.points, settings
        self.searches = [Search(self.body, _shared_beam(self.body)) for _ in range(trials)]
        self.interpreter = Interpreter(model, trials)

    def step(self, dots: Dots, given: Given) -> Percept:
        found, (confidence, clarity) = [], np.zeros((2, len(self.searches)))
        for trial, search in enumerate(self.searches):
            frame = dots.position[trial], float(dots.seconds[trial]), bool(dots.flat[trial])
            outcome = search.step(*frame, self.settings.search, given[trial])
            found.append(self._rivals(outcome, search))
            if outcome:
                confidence[trial], clarity[trial] = outcome.confidence, outcome.clarity
                if outcome.changed:
                    self.interpreter.forget(trial)

        rivals = Rivals.stack(found)
        leader = rivals[:, 0]
        confidence[dots.flat & (given.assignment is None)] /= 2  # either reading may be the true one
        # Both readings of flat dots are one hypothesis, and the binding shows the first.
        weight = (
            np.where(dots.flat[:, None], _without_mirror(rivals.weight), rivals.weight) * clarity[:, None]
        )
        binding = np.einsum(
            "th,thjs->tjs", weight, rivals.assignment[..., None] == np.arange(dots.visible.shape[1])
        )
        body = np.where(clarity[:, None, None] < BODY_SEEN, np.nan, leader.body)
        reading, body = self.interpreter.read_body(body, dots.seconds, self.settings.behaviour)
        perspective = given.perspective or leader.perspective
        return Percept(binding, leader.assignment, perspective, body, confidence, reading, rivals)

    def _rivals(self, outcome: Outcome | None, search: Search) -> Rivals:
        """The hypotheses in the canonical frame, padded to a fixed number."""
        places = self.settings.search.hypotheses
        nobody = _nobody(places, len(self.body.template))
        if outcome is None:
            return nobody
        guess, view = outcome.verdict.guess, outcome.verdict.perspective
        angles, origin = self.body.upright(guess.posture)
        turn = euler_matrix(angles)
        rivals = Rivals(
            outcome.weight,
            np.append(search.tracks.slots, -1)[guess.assignment],
            Perspective(turn @ view.rotation, view.scale, np.matvec(turn, view.translation - origin)),
            (guess.posture - origin[:, None]) @ turn.mT,
        )
        parts = [rivals]
        if search.flat:
            leader = replace(rivals[:1], weight=rivals.weight[:1] / 2)
            readings = [leader, self._mirrored(leader)]
            parts = [*(reversed(readings) if search.mirror_first else readings), rivals[1:]]
        return Rivals.join([*parts, nobody])[:places]

    def _mirrored(self, rivals: Rivals) -> Rivals:
        """The other body that casts the same flat dots: depth reversed, left and right exchanged."""
        assignment, view = rivals.assignment[:, self.body.twins], rivals.perspective.mirrored()
        return Rivals(rivals.weight, assignment, view, mirrored(rivals.body, self.points))


def _without_mirror(weight: Array) -> Array:
    return weight * np.r_[2, 0, np.ones(weight.shape[1] - 2)]


@lru_cache
def _nobody(places: int, joints: int) -> Rivals:
    def unknown(*shape: int) -> Array:
        return np.full((places, *shape), np.nan)

    nowhere = Perspective(unknown(3, 3), unknown(), unknown(3))
    return Rivals(np.zeros(places), np.full((places, joints), -1), nowhere, unknown(joints, 3))
