"""Gives each track one name or none, so that the whole recording fits best.

A name is the index of one of the model's markers, and none is -1.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import coo_array

from model.arrays import Array
from model.labelling.spans import Overlaps, Spans
from model.labelling.trajectories import Trajectories
from model.progress import Progress

ROUNDS = 8
LEAST_LAXITY_CM = 1.0  # even the same person takes postures that the training lacked
CANDIDATES = 5  # names that are weighed for a track
VOTE_WEIGHT = 2.0  # the log odds that all of the observer's votes are worth
FEW_VOTES = 0.1  # the share that does not earn a first name
CLEAR_LEAD = 1.5  # log odds, at a typical moment
BODY_FIT = 0.5  # the log odds of a typical track: 2 to 9 for the right marker set, below 0 for another
FEWEST_NAMED = 4
LEAST_COVER = 0.65  # of the samples that could have a name; in a random cloud, about half find one that fits
ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Naming:
    names: Array  # (tracks,)
    sure: Array  # (tracks,) whether the name clearly beats every other reading
    rival: Array  # (tracks,) the name in the next best reading
    laxity: float  # by about how many cm the markers sit otherwise than in training
    is_body: bool  # whether the named tracks keep the model's distances at all


def name_tracks(
    tracks: Trajectories, overlaps: Overlaps, learned: Spans, votes: Array, progress: Progress
) -> Naming:
    """Starts from the votes, and then in turn measures the person and renames the tracks."""
    seconds = tracks.samples[:, None] / tracks.motion.rate
    names, backing = _best_names(tracks, seconds * (votes - FEW_VOTES)), VOTE_WEIGHT * seconds * votes
    for done in range(ROUNDS):
        progress(done / ROUNDS, "Comparing the fragments")
        own, laxity = learned.measured(overlaps, names)
        expected = _scores(overlaps, learned.widened(max(laxity, LEAST_LAXITY_CM)), names)
        scores = (expected + _scores(overlaps, own, names)) / 2 + backing
        before, names = names, _best_names(tracks, scores)
        if (names == before).all():
            break
    # Measuring the person confirms any name that is given throughout, so it must also win without that.
    lead, rival = _leads(overlaps, scores, names)
    plain_lead, plain_rival = _leads(overlaps, expected + backing, names)
    doubtful = (lead < CLEAR_LEAD * seconds[:, 0]) | (plain_lead < 0)
    fits = (expected / seconds)[np.arange(len(names)), names][names >= 0]
    nameable = min(tracks.samples.sum(), len(learned.mean) * len(tracks.motion))
    covered = tracks.samples[names >= 0].sum() >= LEAST_COVER * nameable
    return Naming(
        names,
        (names >= 0) & ~doubtful,
        np.where(plain_lead < 0, plain_rival, rival),
        laxity,
        bool(covered and len(fits) >= FEWEST_NAMED and np.median(fits) > BODY_FIT),
    )


def _scores(overlaps: Overlaps, spans: Spans, names: Array) -> Array:
    """(tracks, markers) log odds times seconds of each name, while the other tracks keep theirs.

    A track whose name is taken from it gets the taker's in exchange, so their span counts as before.
    """
    scores = np.zeros((len(names), len(spans.mean)))
    named = np.flatnonzero(names[overlaps.second] >= 0)
    for rows in np.array_split(named, len(named) // ROWS_AT_ONCE + 1):
        track, other, each = overlaps.first[rows], names[overlaps.second[rows]], np.arange(len(rows))
        odds = spans.odds(overlaps.mean[rows, None], overlaps.variance[rows, None], other)
        odds[each, other] = odds[each, names[track]] * (names[track] >= 0)
        np.add.at(scores, track, odds * overlaps.seconds[rows, None])
    return scores


def _best_names(tracks: Trajectories, scores: Array) -> Array:
    """The names with the highest sum of scores, where no two tracks have one name at one time.

    The linear programme has whole solutions nearly everywhere, and a track that it splits stays unnamed.
    """
    bar = np.sort(scores, axis=1)[:, -CANDIDATES:][:, :1]
    track, name = np.nonzero((scores >= bar) & (scores > 0))
    names = np.full(len(tracks), -1)
    if not len(track):
        return names
    # A constraint for each track, and one for each name at each moment when a candidate for it begins.
    rows, columns, count = [track], [np.arange(len(track))], len(tracks)
    for marker in np.unique(name):
        options = np.flatnonzero(name == marker)
        start, stop = tracks.start[track[options]], tracks.stop[track[options]]
        moments = np.unique(start)
        low, high = moments.searchsorted(start), moments.searchsorted(stop)
        rows += [count + np.arange(*bounds) for bounds in zip(low, high, strict=True)]
        columns.append(np.repeat(options, high - low))
        count += len(moments)
    entries = np.concatenate(rows), np.concatenate(columns)
    limits = coo_array((np.ones(len(entries[0])), entries), shape=(count, len(track)))
    chosen = linprog(-scores[track, name], limits, np.ones(count)).x > 0.51
    names[track[chosen]] = name[chosen]
    return names


def _leads(overlaps: Overlaps, scores: Array, names: Array) -> tuple[Array, Array]:
    """What would be lost if a track took its next best name or none, with those in its way making room."""
    each = np.arange(len(names))
    options = np.c_[scores, np.zeros(len(names))]  # the last is for no name
    losses = options[each, names, None] - options
    named = (names[overlaps.first] >= 0) & (names[overlaps.second] >= 0)
    track, other = overlaps.first[named], overlaps.second[named]
    room = np.minimum(losses[other, names[track]], losses[other, -1])  # by exchange, or by going nameless
    np.add.at(losses, (track, names[other]), room)
    # A nameless track may also take the name over.
    spare = (names[overlaps.first] >= 0) & (names[overlaps.second] < 0)
    track, other = overlaps.first[spare], overlaps.second[spare]
    np.minimum.at(losses[:, -1], track, options[track, names[track]] - options[other, names[track]])
    losses[each, names] = np.inf
    rival = losses.argmin(axis=1)
    return losses[each, rival], np.where(rival < scores.shape[1], rival, -1)
