"""How much a search does in each frame: the surer it is, or the longer it has tried, the less."""

from dataclasses import dataclass

import numpy as np

from model.observers.search.cloud import Cloud
from model.observers.search.outcome import Outcome

SURE = 0.9  # the clarity from which a search is calm
CALM_STEPS = 16  # between rounds of proposals, once it is
WEARY_STEPS = 4  # the most between them otherwise
GLANCE = 0.03  # the seconds for which a score lasts, while the dots stay the same
CALM_GLANCE = 0.12  # and while the tracker alone can follow a sure body, which has nothing unseen
JITTER_CM = 0.5  # more must be smoothed out by a score in every frame


@dataclass
class Pace:
    """Counts from the beginning of the scene."""

    age: int = 0  # frames before this one
    watched: float = 0.0  # seconds
    scored: float = 0.0  # when last
    rounds: int = 0  # of proposals
    unbeaten: int = 0  # rounds that the leader has survived

    def due(self, last: Outcome, cloud: Cloud) -> bool:
        """Whether to make proposals in this frame. More dots deserve more rounds."""
        if cloud.hints:
            return self.age == 0 or cloud.hints.fresh
        weary = min(1 + 2 * self.rounds // len(cloud.slots), WEARY_STEPS)
        return self.age % (CALM_STEPS if last.clarity > SURE else weary) == 0

    def lasts(self, last: Outcome, cloud: Cloud) -> bool:
        """Whether the last score will do for this frame."""
        if cloud.new.any() or not np.array_equal(cloud.slots, last.cloud.slots):
            return False
        leader = last.scored.hypotheses.assignment[0]
        plain = last.confidence > SURE and not cloud.flat and leader.min() >= 0 and cloud.sure[leader].all()
        smooth = cloud.noise * last.scored.perspective.scale[0] < JITTER_CM
        return (
            smooth and cloud.seconds > 0 and self.watched < self.scored + (CALM_GLANCE if plain else GLANCE)
        )
