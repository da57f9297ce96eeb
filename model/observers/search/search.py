"""One trial's search, frame by frame: follow the dots, propose, judge, keep the best."""

from dataclasses import dataclass, replace

import numpy as np

from model.arrays import Array
from model.gestalt.body.density import BodyModel
from model.observers.interface import Given
from model.observers.search import evidence
from model.observers.search.beam import Beam
from model.observers.search.judge import Guesses, Judge, Verdict
from model.observers.search.tracks import Tracks
from model.observers.search.variants import Variants, adopted
from model.observers.search.views import Views
from model.settings.search import SearchSettings

LEAST_DOTS = 4
FROM_SCRATCH = 10  # fresh proposals that get a rough score
NEWCOMERS = 3  # proposals that then get an exact one
SURE = 0.9
HOPE = 0.001  # the presence below which a search counts as fruitless
CALM_STEPS = 8  # between rounds of proposals, once sure
PATIENCE = 60  # rounds after which an unsure search goes on at half the pace
FRUITLESS = 12  # rounds after which it goes on at a quarter, if so few dots still show no body
NOTHING = Given()


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict  # of (hypotheses,), best first
    weight: Array  # (hypotheses,) sums to 1
    presence: float  # that the dots show a body
    thoroughness: float  # that no better binding has been overlooked
    changed: bool  # whether this is another body than in the frame before

    @property
    def clarity(self) -> float:
        """That the true binding is among the hypotheses."""
        return self.presence * self.thoroughness

    @property
    def confidence(self) -> float:
        return self.clarity * float(self.weight[0])


class Search:
    def __init__(self, body: BodyModel, beam: Beam) -> None:
        self.body, self.beam, self.variants = body, beam, Variants(body)
        self.tracks = Tracks()
        self.rng = np.random.default_rng(0)
        self.flat = False
        self.mirror_first = False  # for flat dots: whether the leader's mirror is the reading to show
        self.last: Outcome | None = None
        self.evidence: Array = np.empty(0)  # (hypotheses,) the running mean of the score
        self.age = 0  # frames since the scene began
        self.rounds = 0  # of proposals since then
        self.unbeaten = 0  # rounds that the leader has stood

    def step(
        self, position: Array, seconds: float, flat: bool, settings: SearchSettings, given: Given = NOTHING
    ) -> Outcome | None:
        """Takes (slots, 3). None where there is no guess at all."""
        successor, new = self.tracks.update(position, seconds)
        if self.tracks.cut or flat != self.flat or self.last is None:
            self.age, self.rounds, self.unbeaten, self.flat = 0, 0, 0, flat
        self.last = self._step(successor, new, seconds, settings, given) if len(new) >= LEAST_DOTS else None
        return self.last

    def _step(
        self, successor: Array, new: Array, seconds: float, settings: SearchSettings, given: Given
    ) -> Outcome | None:
        guesses, earlier = self._candidates(successor, settings, given)
        if not len(guesses.assignment):
            return None
        judge = Judge(self.body, self.tracks, self.flat, given.perspective)
        verdict = judge.best(guesses, len(earlier), NEWCOMERS)
        if new.any() and given.assignment is None:
            before = verdict.guess.assignment
            after = np.array([adopted(*each, new) for each in zip(before, verdict.gain, strict=True)])
            if (after != before).any():
                verdict = judge.best(replace(verdict.guess, assignment=after), len(after), 0)

        self.age += 1
        rate = max(1 / self.age, min(1, seconds / settings.memory))
        assignments = verdict.guess.assignment
        bindings = [min(reading.tobytes() for reading in self._readings(each)) for each in assignments]
        totals = evidence.updated(earlier, verdict.score, rate)
        order, self.evidence = evidence.survivors(bindings, totals, verdict.score, settings.hypotheses)
        leader = assignments[order[0]]
        if order[0] >= len(earlier) and bindings[order[0]] != bindings[0]:
            self.unbeaten = min(self.unbeaten, 1)
        moved = [(reading != assignments[0]).mean() for reading in self._readings(leader)]
        if self.flat and given.assignment is not None:
            self.mirror_first = False
        elif self.flat and self.age == 1:  # like people, it first takes a flat body to face it
            self.mirror_first = verdict.perspective.rotation[order[0], 2, 2] < 0
        elif self.flat:
            self.mirror_first ^= moved[1] < moved[0]
        return Outcome(
            verdict[order],
            evidence.weights(self.evidence),
            evidence.body_probability(
                self.evidence[0], verdict.score[order[0]], judge.chance(leader), self.flat
            ),
            evidence.thoroughness(self.unbeaten, leader, len(new), self.age * seconds),
            self.age == 1 or min(moved) > 1 / 4,
        )

    def _candidates(self, successor: Array, settings: SearchSettings, given: Given) -> tuple[Guesses, Array]:
        """The hypotheses that go on, then the new proposals; and the evidence of the former."""
        parts, kept = [], 0
        searching = self._due()
        if self.last:
            carried = self.last.verdict.guess
            kept = len(carried.assignment)
            if searching:
                carried = Guesses.join([carried, self.variants.propose(self.last.verdict, self.rounds)])
            parts.append(replace(carried, assignment=successor[carried.assignment]))
        if searching:
            parts += self._from_scratch(parts[0].assignment[0] if parts else None, settings)
            self.rounds, self.unbeaten = self.rounds + 1, self.unbeaten + 1
        guesses = Guesses.join(parts)
        if given.assignment is not None:
            told = self.tracks.dots_in(given.assignment)
            guesses = replace(guesses, assignment=np.broadcast_to(told, guesses.assignment.shape))

        usable = (guesses.assignment >= 0).sum(axis=1) >= LEAST_DOTS
        if not self.flat:  # for flat dots, one binding may come with several depths
            first = {each.tobytes(): index for index, each in reversed(list(enumerate(guesses.assignment)))}
            usable &= [first[each.tobytes()] == index for index, each in enumerate(guesses.assignment)]
        return guesses[usable], self.evidence[:kept][usable[:kept]]

    def _due(self) -> bool:
        """Whether to make proposals in this frame."""
        if self.last is None or self.age == 0:
            return True
        if self.last.confidence > SURE:
            return self.age % CALM_STEPS == 0
        few = len(self.tracks.slots) <= len(self.body.template)
        if few and self.rounds >= FRUITLESS and self.last.presence < HOPE:
            return self.age % 4 == 0
        return self.rounds < PATIENCE or self.age % 2 == 0

    def _from_scratch(self, leader: Array | None, settings: SearchSettings) -> list[Guesses]:
        leaders = [] if leader is None or (leader >= 0).sum() < LEAST_DOTS else [leader]
        if self.flat:
            views = Views(self.body, self.tracks.position, self.rng)
            return [views.propose(FROM_SCRATCH), *map(views.of, leaders)]
        # Once a body is seen, every other round keeps its trunk and searches among the limbs alone.
        attempt, fixed = self.rounds, None
        if leaders and self.last and self.last.presence > 0.5:
            attempt, limbs_only = divmod(self.rounds, 2)
            fixed = self.variants.without_limbs(leaders[0], attempt) if limbs_only else None
        found = self.beam.propose(self.tracks, attempt, settings.beam, fixed)[:FROM_SCRATCH]
        # Distances cannot tell a body from its mirror image, so the leader's is always tried.
        found = np.vstack([found, *(each[self.body.twins] for each in leaders)])
        return [Guesses(found, np.broadcast_to(self.body.template, (*found.shape, 3)), np.zeros(found.shape))]

    def _readings(self, assignment: Array) -> list[Array]:
        """The assignments that no evidence can tell from this one: itself, and for flat dots its mirror."""
        return [assignment, assignment[self.body.twins]] if self.flat else [assignment]
