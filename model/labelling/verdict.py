"""Which names stand: those that clearly beat every other reading."""

from dataclasses import dataclass

import numpy as np

from model.arrays import Array
from model.labelling.naming import Naming
from model.labelling.review import Review
from model.labelling.samples import Samples
from model.labelling.trajectories import Trajectories

CLEAR_LEAD = 2.0  # of a track's name on this person, at a typical moment; twice that in a lone frame
REVIEW_LEAD = 1.5  # of a chain's name on anyone
SHORTEST_PIECE = 0.15  # seconds, for which part of a track may have a name of its own
BODY_FIT = 0.33  # most other marker sets stay below 0.3, and the right one reaches 0.4 to 0.9
PARTIAL_FIT = 0.4  # where over a quarter of the markers lack, since a skeleton's points then reach 0.38
FEWEST_NAMED = 4


@dataclass(frozen=True)
class Verdict:
    tracks: Trajectories
    names: Array  # (tracks,)
    sure: Array  # (tracks,)
    rival: Array  # (tracks,) the name in the next best reading
    fit: float  # the review's, times the share of the samples that could have a name and have a sure one
    markers: int  # of the model

    @property
    def is_body(self) -> bool:
        found = len(set(self.names[self.sure]))
        return found >= FEWEST_NAMED and self.fit > (
            BODY_FIT if 4 * found >= 3 * self.markers else PARTIAL_FIT
        )


def judge(naming: Naming, whole: Review, trades: Array) -> Verdict:
    """Takes the trades of `part_trades`."""
    tracks, names = naming.samples.tracks, naming.names
    lead, rival = _leads(naming.samples, naming.scores.tracks * tracks.seconds[:, None], names)
    sure = (names >= 0) & (lead >= CLEAR_LEAD * (1 + 1 / tracks.samples) * tracks.seconds)

    before, between, after = trades.T
    traded = (names[before] != names[after]) & (between != before)
    sure[between[traded]] = False
    other = np.where(names[between] == names[before], names[after], names[before])
    rival[between[traded]] = other[traded]
    pieces = trades[np.ptp(names[trades], axis=1) > 0]
    sure[pieces] &= tracks.seconds[pieces] >= SHORTEST_PIECE  # a ghost may cross a hidden marker's place

    disputed = whole.names != names
    unclear = whole.lead < REVIEW_LEAD
    sure &= ~disputed & ~unclear
    rival = np.select([disputed, unclear], [whole.names, whole.rival], rival)

    nameable = np.minimum(tracks.dots[tracks.full_frames], len(naming.person)).sum()
    cover = np.append(sure, False)[tracks.owner[tracks.full_frames]].sum() / nameable
    return Verdict(tracks, names, sure, rival, float(whole.fit * cover), len(naming.person))


def _leads(samples: Samples, scores: Array, names: Array) -> tuple[Array, Array]:
    """What would be lost if a track took its next best name or none, with those in its way making room."""
    first, second = samples.together
    each = np.arange(len(names))
    options = np.c_[scores, np.zeros(len(names))]  # the last is for no name
    losses = options[each, names, None] - options
    named = (names[first] >= 0) & (names[second] >= 0)
    track, other = first[named], second[named]
    room = np.minimum(losses[other, names[track]], losses[other, -1])  # by exchange, or by going nameless
    np.add.at(losses, (track, names[other]), room)
    # A nameless track may also take the name over.
    spare = (names[first] >= 0) & (names[second] < 0)
    track, other = first[spare], second[spare]
    np.minimum.at(losses[:, -1], track, options[track, names[track]] - options[other, names[track]])
    losses[each, names] = np.inf
    rival = losses.argmin(axis=1)
    return losses[each, rival], np.where(rival < scores.shape[1], rival, -1)
