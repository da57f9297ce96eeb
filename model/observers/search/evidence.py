"""Sums up the frames' scores: which hypotheses go on, and how sure the best one is."""

import numpy as np
from scipy.special import expit, softmax

from model.arrays import Array
from model.observers.search.cloud import Cloud

HANDICAP = 1.5  # by which a newcomer starts behind, so that one odd frame cannot take the lead
HOPELESS = 15.0  # the lag at which a hypothesis is dropped
FEWEST = 3  # hypotheses that are kept however hopeless, as the starts of revisions
BETTER_VIEW = 2.0  # by which another fit of the same binding must win, to replace it
# The evidence, beyond chance, at which a body is as likely as not; and how much more gives odds of e to 1.
BODY_LEVEL = (12.0, 2.5)
BODY_LEVEL_FLAT = (-6.0, 2.5)
BODY_LEVEL_HINTED = (60.0, 5.0)
LONGEST_LAG = 20.0
TEMPERATURE = 1.5  # the model knows few people, so its odds are taken with some doubt
OVERLOOKED = 0.6  # the chance that one round of proposals misses a better binding
LOOSE_ENDS = 0.4  # the doubt, at first sight, where a joint lacks a dot while a dot lacks a joint
LOOSE_ENDS_SECONDS = 0.25  # in which the motion halves it


def updated(evidence: Array, score: Array, rate: float) -> Array:
    """The running means of the scores. Those beyond `evidence` are newcomers, placed by the leader."""
    kept = len(evidence)
    if not kept:
        return score
    evidence = evidence + rate * (score[:kept] - evidence)
    lead = score[kept:] - score[0]
    return np.concatenate([evidence, evidence[0] + np.minimum(lead, rate * lead - (1 - rate) * HANDICAP)])


def survivors(bindings: list[bytes], evidence: Array, score: Array, most: int) -> tuple[list[int], Array]:
    """The index and the evidence of the best distinct bindings, best first."""
    fit: dict[bytes, int] = {}
    best: dict[bytes, float] = {}
    for index, binding in enumerate(bindings):
        if binding not in fit or score[index] > score[fit[binding]] + BETTER_VIEW:
            fit[binding] = index
        best[binding] = max(evidence[index], best.get(binding, -np.inf))
    ranked = sorted(best, key=lambda binding: -best[binding])
    hopeful = sum(best[binding] > best[ranked[0]] - HOPELESS for binding in ranked)
    ranked = ranked[: min(most, max(FEWEST, hopeful))]
    return [fit[binding] for binding in ranked], np.array([best[binding] for binding in ranked])


def weights(evidence: Array) -> Array:
    return softmax(evidence / TEMPERATURE)


def thoroughness(unbeaten: int, assignment: Array, dots: int, seconds: float) -> float:
    """That no better binding has been overlooked, after so many rounds and so long a look."""
    loose = (assignment < 0).any() and (assignment >= 0).sum() < dots
    return (1 - OVERLOOKED**unbeaten) * (1 - loose * LOOSE_ENDS / (1 + seconds / LOOSE_ENDS_SECONDS))


def body_probability(evidence: float, score: float, chance: float, cloud: Cloud) -> float:
    """That the dots show a body at all. The past counts only so far against what is seen now."""
    beyond_chance = np.clip(evidence, score - LONGEST_LAG, score + LONGEST_LAG) - chance
    level, softness = BODY_LEVEL_HINTED if cloud.hints else BODY_LEVEL_FLAT if cloud.flat else BODY_LEVEL
    return float(expit((beyond_chance - level) / softness))
