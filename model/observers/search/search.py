"""One trial's search, frame by frame: propose, score, keep the best."""

from dataclasses import replace

import numpy as np

from model.arrays import Array
from model.gestalt.body.density import BodyModel
from model.observers.interface import ANOTHER_BODY, Given
from model.observers.search import evidence
from model.observers.search.beam import Beam
from model.observers.search.cloud import Cloud
from model.observers.search.outcome import Outcome
from model.observers.search.pace import Pace
from model.observers.search.scoring import Hypotheses, Scored, Scorer
from model.observers.search.variants import Variants, adopted
from model.observers.search.views import Views
from model.settings.search import SearchSettings

LEAST_DOTS = 4
FROM_SCRATCH = 10  # fresh proposals that get a rough score
NEWCOMERS = 3  # proposals that then get an exact one
EVEN = 0.5
LOYAL = 0.99  # the presence from which the search keeps to its person, whoever else is there
OWN_SHARE = 1 / 3  # of that person's dots, which a proposal must then have
NOTHING = Given()


class Search:
    cloud: Cloud  # of this frame

    def __init__(self, body: BodyModel, beam: Beam, variants: Variants, views: Views) -> None:
        self.body, self.beam, self.variants, self.views = body, beam, variants, views
        self.mirror_first = False
        self.last: Outcome | None = None
        self.evidence: Array = np.empty(0)  # (hypotheses,) the running mean of the score
        self.pace = Pace()

    def step(self, cloud: Cloud, settings: SearchSettings, given: Given = NOTHING) -> Outcome | None:
        """None where there is no guess at all."""
        self.cloud = cloud
        if self.last is None or cloud.changed or cloud.flat != self.last.cloud.flat:
            self.pace = Pace()
        self.pace.watched += cloud.seconds
        if len(cloud.slots) < LEAST_DOTS:
            self.last = None
            return None
        searching = self.last is None or self.pace.due(self.last, cloud)
        if self.last and not searching and given.assignment is None and self.pace.lasts(self.last, cloud):
            self.last = self.last.followed(cloud, self.body)
        else:
            self.last = self._search(searching, settings, given)
            self.pace.scored = self.pace.watched
        self.pace.age += 1
        return self.last

    def _search(self, searching: bool, settings: SearchSettings, given: Given) -> Outcome | None:
        cloud = self.cloud
        successor = cloud.successors(self.last.cloud) if self.last else np.array([-1])
        hypotheses, earlier = self._candidates(searching, successor, settings, given)
        if not len(hypotheses.assignment):
            return None
        scorer = Scorer(self.body, cloud, given.perspective)
        scored = scorer.best(hypotheses, len(earlier), NEWCOMERS)
        if given.assignment is None and (successor >= 0).sum() < len(cloud.slots):
            scored = self._adopt(scorer, scored, successor)

        former = scored.hypotheses.assignment[0]  # the leader so far
        scored, totals = self._rank(scored, earlier, settings)
        leader = scored.hypotheses.assignment[0]
        moved = [(each != former).mean() for each in self._equals(leader)]
        if cloud.flat:
            self._choose_mirror(scored, moved, given)
        return Outcome(
            cloud,
            scored,
            evidence.weights(totals),
            evidence.body_probability(totals[0], scored.score[0], scorer.chance(leader), cloud),
            evidence.thoroughness(self.pace.unbeaten, leader, len(cloud.slots), self.pace.watched),
            self.pace.age == 0 or min(moved) > ANOTHER_BODY,
            self.mirror_first,
        )

    def _adopt(self, scorer: Scorer, scored: Scored, successor: Array) -> Scored:
        """Hidden joints take those dots that have just appeared, where they fit."""
        appeared = ~np.isin(np.arange(len(self.cloud.slots)), successor)
        before = scored.hypotheses.assignment
        after = np.array([adopted(*each, appeared) for each in zip(before, scored.gain, strict=True)])
        if (after == before).all():
            return scored
        return scorer.best(replace(scored.hypotheses, assignment=after), len(after), 0)

    def _rank(self, scored: Scored, earlier: Array, settings: SearchSettings) -> tuple[Scored, Array]:
        """Adds this frame to the evidence, and keeps the best distinct bindings, best first."""
        pace = self.pace
        rate = max(1 / (pace.age + 1), min(1, (pace.watched - pace.scored) / settings.memory))
        # The proposer has watched the past itself, so only its latest word counts.
        hints = self.cloud.hints
        hinted = hints.support(scored.hypotheses.assignment) if hints else np.zeros(len(scored.score))
        totals = evidence.updated(earlier, scored.score - hinted, rate) + hinted
        bindings = [
            min(each.tobytes() for each in self._equals(assignment))
            for assignment in scored.hypotheses.assignment
        ]
        order, totals = evidence.survivors(bindings, totals, scored.score, settings.hypotheses)
        self.evidence = totals - hinted[order]
        if order[0] >= len(earlier) and bindings[order[0]] != bindings[0]:
            pace.unbeaten = min(pace.unbeaten, 1)
        return scored[order], totals

    def _choose_mirror(self, scored: Scored, moved: list[float], given: Given) -> None:
        """Like people, it first takes a flat body to face it, and then stays with that body."""
        if given.assignment is not None:
            self.mirror_first = False
        elif not self._sees(EVEN):
            self.mirror_first = scored.perspective.rotation[0, 2, 2] < 0
        else:
            self.mirror_first ^= moved[1] < moved[0]

    def _candidates(
        self, searching: bool, successor: Array, settings: SearchSettings, given: Given
    ) -> tuple[Hypotheses, Array]:
        """The hypotheses that go on, then the new proposals; and the evidence of the former."""
        parts = []
        kept = 0
        if self.last:
            carried = self.last.scored.hypotheses
            kept = len(carried.assignment)
            if searching:
                carried = Hypotheses.join([carried, self.variants.propose(self.last.scored)])
            parts.append(replace(carried, assignment=successor[carried.assignment]))
        if searching:
            parts.append(self._from_scratch(parts[0].assignment[0] if parts else None, settings))
            self.pace.rounds += 1
            self.pace.unbeaten += 1
        hypotheses = Hypotheses.join(parts)
        if given.assignment is not None:
            told = self.cloud.dots_in(given.assignment)
            hypotheses = replace(hypotheses, assignment=np.broadcast_to(told, hypotheses.assignment.shape))

        usable = (hypotheses.assignment >= 0).sum(axis=1) >= LEAST_DOTS
        if searching and given.assignment is None and self._sees(LOYAL):
            own = hypotheses.assignment[0][hypotheses.assignment[0] >= 0]
            usable &= np.isin(hypotheses.assignment, own).sum(axis=1) >= OWN_SHARE * len(own)
        if not self.cloud.flat:  # for flat dots, one binding may come with several depths
            usable &= _first_of_its_kind(hypotheses.assignment)
        return hypotheses[usable], self.evidence[:kept][usable[:kept]]

    def _sees(self, presence: float) -> bool:
        """Whether the frame before showed a body in this scene, with more than that probability."""
        return self.last is not None and self.pace.age > 0 and self.last.presence > presence

    def _from_scratch(self, leader: Array | None, settings: SearchSettings) -> Hypotheses:
        if hints := self.cloud.hints:
            found = hints.propose(leader if self._sees(LOYAL) else None)
        else:  # once a body is seen, every other round keeps its trunk and searches among the limbs alone
            attempt, fixed = self.pace.rounds, None
            if leader is not None and self._sees(EVEN):
                attempt, limbs_only = divmod(self.pace.rounds, 2)
                fixed = self.variants.without_limbs(leader, attempt) if limbs_only else None
            found = self.beam.propose(self.cloud, attempt, settings.beam, fixed)
        found = found[:FROM_SCRATCH]
        if leader is not None:  # distances cannot tell it from its mirror image, and its depth may be wrong
            found = np.vstack([found, leader[self.body.twins]])
        if self.cloud.flat and not hints:
            return self.views.posed(found, self.cloud.position)
        depth = self.cloud.size * hints.depths(found) if hints else np.zeros(found.shape)
        return Hypotheses(found, np.broadcast_to(self.body.template, (*found.shape, 3)), depth)

    def _equals(self, assignment: Array) -> list[Array]:
        """The assignments that no evidence can tell from this one: itself, and for flat dots its mirror."""
        return [assignment, assignment[self.body.twins]] if self.cloud.flat else [assignment]


def _first_of_its_kind(assignments: Array) -> list[bool]:
    first: dict[bytes, int] = {}
    return [first.setdefault(each.tobytes(), index) == index for index, each in enumerate(assignments)]
