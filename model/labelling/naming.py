"""Gives each track one name or none, so that the whole recording fits best."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import coo_array

from model.arrays import Array
from model.labelling.glances import Glance
from model.labelling.marker_set import MarkerSet
from model.labelling.samples import Samples, Scores
from model.labelling.trajectories import Trajectories

ROUNDS = 6
SETTLED = 0.002  # the share of the samples whose name may still change
BAR = 0.33  # of a perfect score; a ghost beside a hidden marker beats chance, but not this
INERTIA = 0.75  # of a track's name. All tracks are renamed at once, and would else swing to and fro
CANDIDATES = 4  # names that are weighed for a track
SHARPNESS = 8.0  # how much more a glance counts for fitting better
FEW_VOTES = 0.05  # of one best glance, which do not earn a name


@dataclass(frozen=True)
class Naming:
    samples: Samples
    names: Array  # (tracks,)
    person: MarkerSet  # as measured under the names
    scores: Scores  # by that


def by_votes(tracks: Trajectories, glances: list[Glance], markers: int) -> Array:
    """The first names."""
    best = max(1.0, *(glance.score for glance in glances))
    votes = np.zeros((len(tracks), markers + 1))
    for glance in glances:
        votes[glance.tracks, glance.names] += np.exp(SHARPNESS * (glance.score / best - 1))
    return best_names(tracks, votes[:, :-1] - FEW_VOTES)


def settle(samples: Samples, markers: MarkerSet, names: Array) -> Naming:
    """In turn measures the person by the names, and renames the tracks by the person."""
    tracks = samples.tracks
    for _ in range(ROUNDS):
        person = markers.fitted(samples.postures(names, len(markers)))
        scores = samples.scores(person, names, BAR)
        staying = INERTIA * (names[:, None] == np.arange(len(markers)))
        before, names = names, best_names(tracks, (scores.tracks + staying) * tracks.seconds[:, None])
        if tracks.samples[names != before].sum() <= SETTLED * tracks.samples.sum():
            break
    return Naming(samples, names, person, scores)


def best_names(tracks: Trajectories, scores: Array) -> Array:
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
