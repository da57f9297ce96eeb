"""One trial's search, frame by frame: propose, score, keep the best."""

from dataclasses import dataclass, replace

import numpy as np

from model.arrays import Array
from model.gestalt.body.density import BodyModel
from model.observers.interface import Given
from model.observers.search import evidence
from model.observers.search.beam import Beam
from model.observers.search.cloud import Cloud
from model.observers.search.scoring import Hypotheses, Scored, Scorer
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
ANOTHER_BODY = 0.25  # the share of joints that must change their dots
NOTHING = Given()


@dataclass(frozen=True)
class Outcome:
    cloud: Cloud
    scored: Scored  # of (hypotheses,), best first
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
    cloud: Cloud  # of this frame

    def __init__(self, body: BodyModel, beam: Beam, variants: Variants) -> None:
        self.body, self.beam, self.variants = body, beam, variants
        self.rng = np.random.default_rng(0)
        self.mirror_first = False  # for flat dots: whether the leader's mirror image is the one to show
        self.last: Outcome | None = None
        self.evidence: Array = np.empty(0)  # (hypotheses,) the running mean of the score
        self.age = 0  # frames since the scene began
        self.watched = 0.0  # seconds since then
        self.rounds = 0  # of proposals since then
        self.unbeaten = 0  # rounds of proposals that the leader has survived

    def step(self, cloud: Cloud, settings: SearchSettings, given: Given = NOTHING) -> Outcome | None:
        """None where there is no guess at all."""
        self.cloud = cloud
        if self.last is None or cloud.changed or cloud.flat != self.last.cloud.flat:
            self.age = self.rounds = self.unbeaten = 0
            self.watched = 0.0
        self.last = self._search(settings, given) if len(cloud.slots) >= LEAST_DOTS else None
        return self.last

    def _search(self, settings: SearchSettings, given: Given) -> Outcome | None:
        cloud = self.cloud
        successor = cloud.successors(self.last.cloud) if self.last else np.array([-1])
        hypotheses, earlier = self._candidates(successor, settings, given)
        if not len(hypotheses.assignment):
            return None
        scorer = Scorer(self.body, cloud, given.perspective)
        scored = scorer.best(hypotheses, len(earlier), NEWCOMERS)
        if given.assignment is None and (successor >= 0).sum() < len(cloud.slots):
            scored = self._adopt(scorer, scored, successor)

        self.age += 1
        self.watched += cloud.seconds
        former = scored.hypotheses.assignment[0]  # the leader so far
        scored = self._rank(scored, earlier, settings)
        leader = scored.hypotheses.assignment[0]
        moved = [(each != former).mean() for each in self._equals(leader)]
        if cloud.flat:
            self._choose_mirror(scored, moved, given)
        return Outcome(
            cloud,
            scored,
            evidence.weights(self.evidence),
            evidence.body_probability(self.evidence[0], scored.score[0], scorer.chance(leader), cloud.flat),
            evidence.thoroughness(self.unbeaten, leader, len(cloud.slots), self.watched),
            self.age == 1 or min(moved) > ANOTHER_BODY,
        )

    def _adopt(self, scorer: Scorer, scored: Scored, successor: Array) -> Scored:
        """Hidden joints take those dots that have just appeared, where they fit."""
        appeared = ~np.isin(np.arange(len(self.cloud.slots)), successor)
        before = scored.hypotheses.assignment
        after = np.array([adopted(*each, appeared) for each in zip(before, scored.gain, strict=True)])
        if (after == before).all():
            return scored
        return scorer.best(replace(scored.hypotheses, assignment=after), len(after), 0)

    def _rank(self, scored: Scored, earlier: Array, settings: SearchSettings) -> Scored:
        """Adds this frame to the evidence, and keeps the best distinct bindings, best first."""
        rate = max(1 / self.age, min(1, self.cloud.seconds / settings.memory))
        totals = evidence.updated(earlier, scored.score, rate)
        bindings = [
            min(each.tobytes() for each in self._equals(assignment))
            for assignment in scored.hypotheses.assignment
        ]
        order, self.evidence = evidence.survivors(bindings, totals, scored.score, settings.hypotheses)
        if order[0] >= len(earlier) and bindings[order[0]] != bindings[0]:
            self.unbeaten = min(self.unbeaten, 1)
        return scored[order]

    def _choose_mirror(self, scored: Scored, moved: list[float], given: Given) -> None:
        """Like people, it first takes a flat body to face it, and then stays with that body."""
        if given.assignment is not None:
            self.mirror_first = False
        elif self.age == 1:
            self.mirror_first = scored.perspective.rotation[0, 2, 2] < 0
        else:
            self.mirror_first ^= moved[1] < moved[0]

    def _candidates(
        self, successor: Array, settings: SearchSettings, given: Given
    ) -> tuple[Hypotheses, Array]:
        """The hypotheses that go on, then the new proposals; and the evidence of the former."""
        parts = []
        kept = 0
        searching = self._due()
        if self.last:
            carried = self.last.scored.hypotheses
            kept = len(carried.assignment)
            if searching:
                carried = Hypotheses.join([carried, self.variants.propose(self.last.scored, self.rounds)])
            parts.append(replace(carried, assignment=successor[carried.assignment]))
        if searching:
            parts += self._from_scratch(parts[0].assignment[0] if parts else None, settings)
            self.rounds += 1
            self.unbeaten += 1
        hypotheses = Hypotheses.join(parts)
        if given.assignment is not None:
            told = self.cloud.dots_in(given.assignment)
            hypotheses = replace(hypotheses, assignment=np.broadcast_to(told, hypotheses.assignment.shape))

        usable = (hypotheses.assignment >= 0).sum(axis=1) >= LEAST_DOTS
        if not self.cloud.flat:  # for flat dots, one binding may come with several depths
            usable &= _first_of_its_kind(hypotheses.assignment)
        return hypotheses[usable], self.evidence[:kept][usable[:kept]]

    def _due(self) -> bool:
        """Whether to make proposals in this frame."""
        if self.last is None or self.age == 0:
            return True
        if self.last.confidence > SURE:
            return self.age % CALM_STEPS == 0
        few = len(self.cloud.slots) <= len(self.body.template)
        if few and self.rounds >= FRUITLESS and self.last.presence < HOPE:
            return self.age % 4 == 0
        return self.rounds < PATIENCE or self.age % 2 == 0

    def _from_scratch(self, leader: Array | None, settings: SearchSettings) -> list[Hypotheses]:
        leaders = [] if leader is None or (leader >= 0).sum() < LEAST_DOTS else [leader]
        if self.cloud.flat:
            views = Views(self.body, self.cloud.position, self.rng)
            return [views.propose(FROM_SCRATCH), *map(views.of, leaders)]
        # Once a body is seen, every other round keeps its trunk and searches among the limbs alone.
        attempt, fixed = self.rounds, None
        if leaders and self.last and self.last.presence > 0.5:
            attempt, limbs_only = divmod(self.rounds, 2)
            fixed = self.variants.without_limbs(leaders[0], attempt) if limbs_only else None
        found = self.beam.propose(self.cloud, attempt, settings.beam, fixed)[:FROM_SCRATCH]
        # Distances cannot tell a body from its mirror image, so the leader's is always tried.
        found = np.vstack([found, *(each[self.body.twins] for each in leaders)])
        postures = np.broadcast_to(self.body.template, (*found.shape, 3))
        return [Hypotheses(found, postures, np.zeros(found.shape))]

    def _equals(self, assignment: Array) -> list[Array]:
        """The assignments that no evidence can tell from this one: itself, and for flat dots its mirror."""
        return [assignment, assignment[self.body.twins]] if self.cloud.flat else [assignment]


def _first_of_its_kind(assignments: Array) -> list[bool]:
    first: dict[bytes, int] = {}
    return [first.setdefault(each.tobytes(), index) == index for index, each in enumerate(assignments)]
