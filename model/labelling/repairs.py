"""Measuring the person confirms whatever names were given first. These steps undo the wrong ones."""

import numpy as np

from model.arrays import Array, padded
from model.labelling.glances import Viewer
from model.labelling.marker_set import MarkerSet
from model.labelling.naming import BAR, Naming, best_names, settle
from model.labelling.review import Chains, Review, review
from model.labelling.samples import Samples
from model.progress import Progress

LOOK_SECONDS = 0.5  # of which the worst frame gets a second look
BETTER = 5.0  # by which that must beat the names so far
NOISE = 1.0  # of the lead of a single frame's favourite name
TRADE_LEAD = 2.0  # beyond that, summed over the frames in a row that agree
REVIEWS = 2  # that are followed; what a further one disputes stays in doubt


def look_again(naming: Naming, viewer: Viewer, progress: Progress) -> Naming:
    """Binds the worst frames anew, now that the person is known. That frees a whole limb from wrong names."""
    samples, tracks, person = naming.samples, naming.samples.tracks, naming.person
    fits = person.score(samples.postures(naming.names, len(person)))  # (frames,)
    knowing = viewer.expecting(person)
    stretch = tracks.motion.time[samples.frames] // LOOK_SECONDS
    backing = np.zeros((len(tracks), len(person) + 1))  # the last is for no name
    for rows in np.split(np.arange(len(fits)), np.flatnonzero(np.diff(stretch)) + 1):
        progress(rows[0] / len(fits), "Looking again")
        worst = rows[fits[rows].argmin()]
        glance = knowing.glance(samples.frames[worst])
        if person.score(glance.posture[None])[0] > fits[worst] + BETTER:
            backing[glance.tracks, glance.names] += 2
            backing[glance.tracks, naming.names[glance.tracks]] -= 1
    if not backing.any():
        return naming
    backing[np.arange(len(tracks)), naming.names] += 1
    names = best_names(tracks, backing[:, :-1] * tracks.seconds[:, None])
    return settle(samples, viewer.binder.markers, names)


def part_trades(naming: Naming, viewer: Viewer, judge: MarkerSet) -> tuple[Naming, Array]:
    """Cuts each track where its frames begin to favour another name, as when two markers trade tracks.

    Also gives (trades, 3): each piece within which that happened, between the pieces before and after it.
    If it happened from one frame to the next, the piece before stands in.
    """
    samples = naming.samples
    track, frame, favourite = _clear_favourites(naming, judge)
    changes = np.flatnonzero((np.diff(track) == 0) & (np.diff(favourite) != 0))
    if not len(changes):
        return naming, np.zeros((0, 3), int)

    cut = track[changes]
    bounds = np.stack([frame[changes] + 1, frame[changes + 1]], axis=1)
    tracks, pieces = samples.tracks.cut(cut.repeat(2), bounds.ravel())
    between, after = pieces.reshape(-1, 2).T
    before = np.where(np.diff(cut, prepend=-1) != 0, cut, np.roll(after, 1))
    names = padded(naming.names, [len(tracks)], -1)
    names[cut] = -1
    naming = settle(Samples.of(tracks, viewer.scale), viewer.binder.markers, names)
    return naming, np.stack([before, np.where(between < 0, before, between), after], axis=1)


def _clear_favourites(naming: Naming, judge: MarkerSet) -> tuple[Array, Array, Array]:
    """The track, frame and favourite name of each dot that is clear about it, by track and then by time."""
    samples = naming.samples
    scores = samples.scores(judge, naming.names, BAR)
    # Only the person's own measurements can tell that a named track has turned into a ghost.
    may_lapse = (np.append(naming.names, -1)[samples.track] >= 0) & (judge is naming.person)
    rows, dots = np.nonzero(
        (samples.track >= 0) & (scores.lead > NOISE) & (may_lapse | (scores.favourite >= 0))
    )
    order = samples.track[rows, dots].argsort(kind="stable")
    rows, dots = rows[order], dots[order]
    track, favourite = samples.track[rows, dots], scores.favourite[rows, dots]
    run = np.cumsum((np.diff(track, prepend=-1) != 0) | (np.diff(favourite, prepend=-1) != 0))
    clear = np.bincount(run, scores.lead[rows, dots] - NOISE)[run] > TRADE_LEAD
    return track[clear], samples.frames[rows[clear]], favourite[clear]


def follow_review(naming: Naming, viewer: Viewer, progress: Progress) -> tuple[Naming, Review]:
    """Takes the names that the whole recording has on anyone. Also gives the last review."""
    markers = viewer.binder.markers
    for done in range(REVIEWS + 1):
        progress(done / (REVIEWS + 1), "Checking the names")
        whole = review(Chains.of(naming, markers), viewer.binder, afresh=done == 0)
        if done == REVIEWS or (whole.names == naming.names).all():
            break
        naming = settle(naming.samples, markers, whole.names)
    return naming, whole
