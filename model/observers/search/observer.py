"""Runs a search for each trial and body, and states their outcomes as a percept."""

from dataclasses import replace
from functools import partial

import numpy as np

from model.arrays import Array
from model.clock import Clock
from model.errors import GestaltError
from model.geometry import euler_matrix
from model.gestalt.behaviour.network import TICK
from model.gestalt.model import GestaltModel
from model.observers.form.watcher import FormWatcher
from model.observers.interface import BODY_SEEN, Body, Given, Observer, Percept, Perspective, Reading, Rivals
from model.observers.interpreter import Interpreter
from model.observers.rivals import filled, mirror_images
from model.observers.search.beam import Beam
from model.observers.search.cloud import Cloud
from model.observers.search.crowd import Crowd
from model.observers.search.lookout import Lookout
from model.observers.search.outcome import Outcome
from model.observers.search.search import Search
from model.observers.search.variants import Variants
from model.observers.search.views import Views
from model.settings.observer import ObserverSettings
from model.tracking.dots import Dots


class SearchObserver(Observer):
    def __init__(self, model: GestaltModel, settings: ObserverSettings, trials: int) -> None:
        super().__init__(model, settings, trials)
        if model.body is None:
            raise GestaltError("the search observer needs a model of a 3D body; choose the gradient observer")
        self.density = body = model.body
        self.new_search = partial(Search, body, Beam(body), Variants(body), Views(body))
        self.lookouts = [Lookout(model.proposer) for _ in range(trials)] if model.proposer else []
        self.forms = [FormWatcher(model) for _ in range(trials)]
        self._look_for(settings.bodies)

    @staticmethod
    def suits(model: GestaltModel) -> bool:
        return model.body is not None

    def step(self, dots: Dots, given: Given) -> Percept:
        """Arrays lead with (trials · bodies), until they are dealt out to the bodies."""
        told = given.assignment is not None or given.perspective is not None  # of one body
        if (bodies := 1 if told else self.settings.bodies) != self.bodies:
            self._look_for(bodies)
        outcomes = [
            each for trial in range(self.trials) for each in self._outcomes(dots, trial, given[trial])
        ]
        found = []
        confidence, clarity, presence = np.zeros((3, len(outcomes)))
        for index, outcome in enumerate(outcomes):
            rivals = self._rivals(outcome) if outcome else None
            if outcome:
                confidence[index] = outcome.confidence
                clarity[index] = outcome.clarity
                presence[index] = outcome.presence
            form = self.forms[index].step(dots, index, presence[index]) if bodies == 1 and not told else None
            if form:
                rivals = form.rivals
                confidence[index] = clarity[index] = presence[index] = form.presence
            elif outcome and outcome.changed:
                self.interpreter.forget(index)
                self.waiting[index] = True
            found.append(filled(rivals, self.settings.search.hypotheses, len(self.model.points)))

        rivals = Rivals.stack(found)  # (trials · bodies, places)
        leader = rivals[:, 0]
        flat = dots.flat.repeat(bodies)
        confidence[flat & (given.assignment is None)] /= 2  # either mirror image may be the true one
        # Both mirror images of flat dots are one hypothesis, and the binding shows the first.
        weight = rivals.weight.copy()
        weight[flat, :2] *= [2, 0]
        chosen = rivals.assignment[..., None] == np.arange(dots.position.shape[1])
        binding = np.einsum("tp,tpjs->tjs", weight * clarity[:, None], chosen)
        posture = np.where(clarity[:, None, None] < BODY_SEEN, np.nan, leader.posture)
        reading, posture = self._read(posture, dots.seconds)
        perspective = given.perspective or leader.perspective
        every = Body(
            binding, leader.assignment, perspective, posture, confidence, reading, rivals, presence=presence
        )
        return Percept((every,) if bodies == 1 else tuple(every[k::bodies] for k in range(bodies)))

    def _look_for(self, bodies: int) -> None:
        self.bodies = bodies
        self.searches = [
            self.new_search() if bodies == 1 else Crowd(self.new_search, bodies) for _ in range(self.trials)
        ]
        self.interpreter = Interpreter(self.model, self.trials * bodies)
        self.clocks = [Clock(TICK) for _ in range(self.trials)]
        self.waiting = np.ones(self.trials * bodies, bool)  # to be read

    def _read(self, posture: Array, seconds: Array) -> tuple[Reading, Array]:
        """Several bodies are first read at the ticks of one clock, and so from then on in one batch."""
        if self.bodies == 1:
            return self.interpreter.read_posture(posture, seconds, self.settings.behaviour)
        ticks = [bool(list(clock.through(each))) for clock, each in zip(self.clocks, seconds, strict=True)]
        absent = np.isnan(posture[:, 0, 0])
        self.waiting = absent | (self.waiting & ~np.repeat(ticks, self.bodies))
        unread = (self.waiting & ~absent)[:, None, None]
        shown = np.where(unread, np.nan, posture)
        reading, read = self.interpreter.read_posture(
            shown, seconds.repeat(self.bodies), self.settings.behaviour
        )
        return reading, np.where(unread, posture, read)

    def _outcomes(self, dots: Dots, trial: int, given: Given) -> list[Outcome | None]:
        cloud, search = Cloud.of(dots, trial), self.searches[trial]
        if self.lookouts:
            cloud = replace(cloud, hints=self.lookouts[trial].step(cloud))
        if isinstance(search, Crowd):
            return search.step(cloud, self.settings.search)
        return [search.step(cloud, self.settings.search, given)]

    def _rivals(self, outcome: Outcome) -> Rivals:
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
        count = len(rivals.weight)
        pair = [count, 0] if outcome.mirror_first else [0, count]
        rivals = Rivals.join([rivals, mirror_images(rivals, self.model.points)])[[*pair, *range(1, count)]]
        rivals.weight[:2] /= 2
        return rivals
