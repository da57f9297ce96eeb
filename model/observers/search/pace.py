"""How much a search does in each frame: the surer it is, or the more hopeless, the less."""

from dataclasses import dataclass

import numpy as np

from model.observers.search.cloud import Cloud
from model.observers.search.outcome import Outcome

SURE = 0.9
CALM_STEPS = 8  # between rounds of proposals, once sure
SETTLED = 6  # rounds that the leader must survive for twice as many,
SURPRISE = 4.0  # while its score is no more than this below its mean
EASY_STEPS = 4  # between scores, while a sure body's dots are all plainly followed
BRIEF_SECONDS = 0.02  # the longest frame that allows either saving
EASY_NOISE_CM = 0.5  # more jitter must be smoothed out by scoring
PATIENCE = 60  # rounds after which an unsure search goes on at half the pace
FRUITLESS = 12  # rounds after which it goes on at a quarter, if so few dots still show no body
HOPE = 0.001  # the presence below which they show none


@dataclass
class Pace:
    """Counts from the beginning of the scene."""

    age: int = 0  # frames before this one
    watched: float = 0.0  # seconds
    scored: float = 0.0  # when last
    rounds: int = 0  # of proposals
    unbeaten: int = 0  # rounds that the leader has survived

    def easy(self, last: Outcome, cloud: Cloud) -> bool:
        """Whether this frame needs no score."""
        leader = last.scored.hypotheses.assignment[0]
        return (
            self.age % EASY_STEPS > 0
            and last.confidence > SURE
            and not cloud.flat
            and 0 < cloud.seconds < BRIEF_SECONDS
            and cloud.noise * last.scored.perspective.scale[0] < EASY_NOISE_CM
            and np.array_equal(cloud.slots, last.cloud.slots)
            and not cloud.new.any()
            and leader.min() >= 0
            and cloud.sure[leader].all()
        )

    def due(self, last: Outcome, cloud: Cloud, mean_score: float) -> bool:
        """Whether to make proposals in this frame."""
        if self.age == 0:
            return True
        if cloud.hints:
            return cloud.hints.fresh
        if last.confidence > SURE:
            settled = self.unbeaten >= SETTLED and cloud.seconds < BRIEF_SECONDS
            steady = last.scored.score[0] > mean_score - SURPRISE
            return self.age % (2 * CALM_STEPS if settled and steady else CALM_STEPS) == 0
        few = len(cloud.slots) <= len(last.slots)
        if few and self.rounds >= FRUITLESS and last.presence < HOPE:
            return self.age % 4 == 0
        return self.rounds < PATIENCE or self.age % 2 == 0
