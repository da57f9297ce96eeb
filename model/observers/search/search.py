"""One trial's search, frame by frame: follow the dots, propose, judge, keep the best."""

from dataclasses import dataclass, replace

import numpy as np

from model.arrays import Array
from model.gestalt.body import BodyModel
from model.observers.search.beam import Beam
from model.observers.search.judge import Guesses, Judge, Placed, Verdict
from model.observers.search.tracks import Tracks
from model.observers.search.variants import adopted, best_assignment, runners_up, side_swaps
from model.observers.search.views import propose_views
from model.settings.search import SearchSettings

LEAST_DOTS = 4
FROM_BEAM = 16  # proposals that get a rough score
NEWCOMERS = 4  # and of those, an exact one
HANDICAP = 1.5  # the evidence by which a newcomer starts behind, so that one odd frame cannot lead
HOPELESS = 15.0  # the lag in evidence at which a hypothesis is dropped
CALM_STEPS = 8  # between proposals, once sure
SHARPNESS = 1.0
BODY_LEVEL = 10.0


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict  # of (hypotheses,), best first
    weight: Array  # (hypotheses,)
    confidence: float
    changed: bool  # whether this is another body than in the frame before


class Search:
    def __init__(self, body: BodyModel, beam: Beam) -> None:
        self.body, self.beam, self.swaps = body, beam, side_swaps(body)
        self.tracks = Tracks()
        self.rng = np.random.default_rng(0)
        self.flat = False
        self.attempts = 0
        self._forget()

    def _forget(self) -> None:
        joints = len(self.body.template)
        self.pool = Guesses(np.empty((0, joints), int), np.empty((0, joints, 3)), np.empty((0, joints)))
        self.evidence: Array = np.empty(0)  # (hypotheses,) the running mean of the score
        self.gain: Array | None = None  # the leader's, in the frame before
        self.age = 0  # frames since the scene began
        self.unbeaten = 0  # rounds of proposals that the leader has stood
        self.confidence = 0.0

    def step(self, position: Array, seconds: float, flat: bool, settings: SearchSettings) -> Outcome | None:
        """None where there are too few dots for any guess."""
        before = self.tracks.update(position, seconds)
        if len(before) < LEAST_DOTS:
            self._forget()
            return None
        self._follow(before, flat)
        judge = Judge(self.body, self.tracks, flat)
        kept = len(self.evidence)
        verdicts = [self._rejudged(judge, before < 0)] if kept else []
        if self.confidence < 0.9 or self.age % CALM_STEPS == 0:
            verdicts += self._newcomers(judge, verdicts, settings)
            self.unbeaten += 1
        if not verdicts:
            return None
        verdict = Verdict.join(verdicts)
        self.age += 1
        evidence = self._updated_evidence(verdict.score, max(1 / self.age, min(1, seconds / settings.memory)))

        order = self._survivors(verdict.guess.assignment, evidence, settings.hypotheses)
        moved = (
            (self._readings(verdict.guess.assignment[order[0]]) != verdict.guess.assignment[0])
            .sum(axis=1)
            .min()
        )
        if moved:
            self.unbeaten = 0 if order[0] >= kept else self.unbeaten
        verdict, self.evidence = verdict[order], evidence[order]
        self.pool = verdict.guess
        weight = np.exp(SHARPNESS * (self.evidence - self.evidence[0]))
        weight /= weight.sum()
        self.confidence = self._confidence(judge, verdict, weight)
        return Outcome(verdict, weight, self.confidence, self.age == 1 or moved > 3)

    def _follow(self, before: Array, flat: bool) -> None:
        """Carries the hypotheses over to this frame's dots."""
        successor = np.full(max(before.max(), self.pool.assignment.max(initial=0)) + 2, -1)
        successor[before[before >= 0]] = np.flatnonzero(before >= 0)
        assignment = successor[self.pool.assignment]
        alive = (assignment >= 0).sum(axis=1) >= LEAST_DOTS
        self.pool, self.evidence = replace(self.pool, assignment=assignment)[alive], self.evidence[alive]
        if self.tracks.cut or flat != self.flat or not alive.any():
            self.age, self.unbeaten, self.confidence, self.flat = 0, 0, 0.0, flat

    def _rejudged(self, judge: Judge, new: Array) -> Verdict:
        verdict = judge.decide(judge.place(self.pool))
        if new.any():
            assignment = np.array(
                [adopted(*each, new) for each in zip(self.pool.assignment, verdict.gain, strict=True)]
            )
            if (assignment != self.pool.assignment).any():
                return judge.decide(judge.place(replace(verdict.guess, assignment=assignment)))
        return verdict

    def _newcomers(self, judge: Judge, kept: list[Verdict], settings: SearchSettings) -> list[Verdict]:
        self.attempts += 1
        if self.flat:
            proposals = [propose_views(self.body, self.tracks, self.rng, FROM_BEAM)]
        else:
            found = self.beam.propose(self.tracks, self.attempts - 1, settings.beam)[:FROM_BEAM]
            proposals = [self._from_scratch(found)]
        for verdict in kept:
            proposals += self._variants(verdict)
        guesses = Guesses.join(proposals)
        taken = {
            reading.tobytes() for v in kept for each in v.guess.assignment for reading in self._readings(each)
        }
        fresh = {
            each.tobytes(): index
            for index, each in enumerate(guesses.assignment)
            if (each >= 0).sum() >= LEAST_DOTS and each.tobytes() not in taken
        }
        if not fresh:
            return []
        placed: Placed = judge.place(guesses[list(fresh.values())])
        return [judge.decide(placed[np.argsort(-placed.rough)[:NEWCOMERS]])]

    def _from_scratch(self, assignments: Array) -> Guesses:
        postures = np.broadcast_to(self.body.template, (*assignments.shape, 3))
        return Guesses(assignments, postures, np.zeros(assignments.shape))

    def _variants(self, verdict: Verdict) -> list[Guesses]:
        leader, gain = verdict.guess[0], verdict.gain[0]
        near = np.concatenate([leader.assignment[self.swaps[1:]], runners_up(leader.assignment, gain)])
        # Most of those are absurd, which their gains show at no cost.
        total = np.where(near >= 0, gain[np.arange(len(gain)), near], 0).sum(axis=1)
        near = np.concatenate(
            [near[np.argsort(-total)[:4]], leader.assignment[self.swaps[1:4]], [best_assignment(gain, -3.0)]]
        )
        revised = np.array([best_assignment(each) for each in verdict.gain])
        variants = [
            replace(verdict.guess[[0] * len(near)], assignment=near),
            replace(verdict.guess, assignment=revised),
        ]
        return variants if self.flat else [*variants, self._from_scratch(leader.assignment[self.swaps[:1]])]

    def _readings(self, assignment: Array) -> Array:
        """The assignments that no evidence can tell from this one: itself, and for flat dots its mirror."""
        return np.array([assignment, assignment[self.body.twins]] if self.flat else [assignment])

    def _updated_evidence(self, score: Array, rate: float) -> Array:
        kept = len(self.evidence)
        if not kept or rate == 1:
            return score
        evidence = self.evidence + rate * (score[:kept] - self.evidence)
        lead = score[kept:] - score[0]
        return np.concatenate([evidence, evidence[0] + np.minimum(lead, rate * lead - (1 - rate) * HANDICAP)])

    def _survivors(self, assignments: Array, evidence: Array, most: int) -> list[int]:
        distinct: dict[bytes, int] = {}
        for index in np.argsort(-evidence, kind="stable"):
            if evidence[index] > evidence.max() - HOPELESS:
                distinct.setdefault(min(each.tobytes() for each in self._readings(assignments[index])), index)
        return list(distinct.values())[:most]

    def _confidence(self, judge: Judge, verdict: Verdict, weight: Array) -> float:
        bound = int((verdict.guess.assignment[0] >= 0).sum())
        self.presence = self.evidence[0] - bound * (judge.odds + np.log(len(self.tracks.slots)) - 1)
        body = 1 / (1 + np.exp(np.clip((BODY_LEVEL - self.presence) / 3, -30, 30)))
        return float(body * weight[0] * (1 - 0.6**self.unbeaten))
