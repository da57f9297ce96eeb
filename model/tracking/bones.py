"""Settles contested matches by the distances that have held, such as the length of a bone."""

import numpy as np

from model.arrays import Array
from model.geometry import distances
from model.tracking.dots import Spacing

BEAM = 48
HOPELESS = 25.0  # the lag at which a partial match leaves the beam
REFERENCES = 3  # dots by whose distances another is placed
TAILS = 4.0
SKIN = 0.008  # in cloud sizes, by which even a bone's length varies
UNWATCHED = 0.15  # in cloud sizes, by which a distance may vary that has only just been seen
WATCHING_SECONDS = 0.1  # in which that doubt falls to a third
LOST_REFERENCE = 1.0  # the cost of a distance that cannot be checked


def match_by_bones(cost: Array, point: Array, contested: Array, spacing: Spacing, points: Array) -> Array:
    """Matches the contested dots anew, one after another, in a beam search.

    `cost` is (dots, points), and negative where a match is possible. `point` is (dots,), with -1 for none.
    """
    doubt = UNWATCHED * np.exp(-spacing.watched / WATCHING_SECONDS)
    variance = spacing.wobble + 2 * spacing.noise**2 + spacing.size**2 * (SKIN**2 + doubt**2)  # (dots, dots)
    lengths = distances(points)
    placed = ~contested & (point >= 0)
    free = np.ones(len(points), bool)
    free[point[placed]] = False

    matches = np.where(placed, point, -1)[None]  # (beam, dots)
    totals = np.zeros(1)  # (beam,)
    prices = np.where(free, cost, 0)
    taken = np.zeros((1, len(points) + 1), bool)  # (beam, points + 1), where the last stands for none
    for dot in _order(variance, placed, contested):
        candidates = (prices[dot] < 0).nonzero()[0]
        references = placed.nonzero()[0]
        references = references[variance[dot, references].argsort(kind="stable")[:REFERENCES]]
        placed[dot] = True

        held = matches[:, references]  # (beam, references)
        stretch = lengths[:, candidates][held] - spacing.distance[dot, references, None]
        strain = (TAILS + 1) / 2 * np.log1p(stretch**2 / (TAILS * variance[dot, references, None]))
        strain = np.where(held[..., None] >= 0, strain, LOST_REFERENCE).sum(axis=1)  # (beam, candidates)
        options = np.full((len(matches), len(candidates) + 1), LOST_REFERENCE * len(references))
        options[:, :-1] = np.where(taken[:, candidates], np.inf, prices[dot, candidates] + strain)
        options = (totals[:, None] + options).ravel()

        bar = np.partition(options, BEAM - 1)[BEAM - 1] if len(options) > BEAM else np.inf
        best = ((options <= bar) & (options < options.min() + HOPELESS)).nonzero()[0]
        best = best[options[best].argsort(kind="stable")[:BEAM]]
        parent, choice = np.divmod(best, len(candidates) + 1)
        totals, matches, taken = options[best], matches[parent], taken[parent]
        matches[:, dot] = np.append(candidates, -1)[choice]
        taken[np.arange(len(best)), matches[:, dot]] = True
    return matches[0]


def _order(variance: Array, placed: Array, contested: Array) -> list[int]:
    """Next is always the dot that is most firmly tied to one already placed."""
    waiting = contested.copy()
    if placed.any():
        tie = variance[:, placed].min(axis=1)
    else:  # begin with the dot that has the firmest ties
        tie = np.sort(variance, axis=1)[:, :REFERENCES].sum(axis=1) + variance.max()
    order = []
    while waiting.any():
        dot = int(np.where(waiting, tie, np.inf).argmin())
        order.append(dot)
        waiting[dot] = False
        tie = np.minimum(tie, variance[dot])
    return order
