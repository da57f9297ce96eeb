"""Binds a whole recording at once, by the model of anyone's markers and not by the person's measurements."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from model.arrays import Array
from model.labelling.binding import ABSENCE, Binder, Bindings
from model.labelling.marker_set import MarkerSet
from model.labelling.naming import Naming, best_names

FRAMES = 16
WIDTH = 200  # of the beam
GOOD_FIT = 0.55  # of a perfect score
LEAST_SPARE = 0.3  # the share of the frames in which a nameless chain must be seen
WISH = 15.0  # by how much worse than chance a nameless track may fit the name that it is chained by


@dataclass(frozen=True)
class Chains:
    """All the tracks of one name are one chain. The nameless ones form spares, by the name that fits best."""

    chain: Array  # (tracks,) -1 for none
    positions: Array  # (frames, chains, 3) in the order of the markers, and then the spares

    @classmethod
    def of(cls, naming: Naming, markers: MarkerSet) -> Self:
        count, tracks = len(markers), naming.samples.tracks
        samples = naming.samples.only(_telling_frames(naming.samples.holders(naming.names, count) >= 0))
        is_spare = (naming.names < 0) & np.isin(np.arange(len(tracks)), samples.track)
        wishes = samples.scores(markers, naming.names).tracks + WISH
        wished = best_names(tracks, wishes * (is_spare * tracks.seconds)[:, None])
        spares = samples.postures(wished, count)
        kept = np.flatnonzero(np.isfinite(spares[..., 0]).mean(axis=0) >= LEAST_SPARE)
        chain = np.where(np.isin(wished, kept), count + kept.searchsorted(wished), naming.names)
        return cls(chain, np.hstack([samples.postures(naming.names, count), spares[:, kept]]))


@dataclass(frozen=True)
class Review:
    chains: Chains
    names: Array  # (tracks,)
    rival: Array  # (tracks,) the name in the best binding that differs
    lead: Array  # (tracks,) over that
    fit: float  # the score, as a share of a perfect one


def review(chains: Chains, binder: Binder, afresh: bool) -> Review:
    """If `afresh`, a poor fit is searched again without the names, since all glances may make one mistake."""
    markers, positions = binder.markers, chains.positions
    binder = replace(binder, width=WIDTH)
    bindings = binder.bind(positions, positions, np.arange(len(markers)))
    if afresh and _fit(bindings, markers) < GOOD_FIT:
        unknown = np.full(len(markers), -1)
        fresh = [replace(binder, root=root).bind(positions, positions, unknown) for root in markers.roots]
        best = max(fresh, key=lambda each: each.scores[0])
        if best.scores[0] > bindings.scores[0] + 1:
            bindings = binder.bind(positions, positions, best.dots[0])
    names = np.full((len(bindings.dots), positions.shape[1] + 1), -1)  # (bindings, chains and none)
    np.put_along_axis(names, bindings.dots, np.arange(len(markers)), axis=1)
    names[:, -1] = -1
    differs = names != names[0]
    other = differs.argmax(axis=0)  # the best binding that does
    rival = names[other, np.arange(len(other))]
    lead = np.where(differs.any(axis=0), bindings.scores[0] - bindings.scores[other], np.inf)
    chain = chains.chain
    return Review(chains, names[0, chain], rival[chain], lead[chain], _fit(bindings, markers))


def _fit(bindings: Bindings, markers: MarkerSet) -> float:
    found = bindings.dots[0] >= 0
    return float((bindings.scores[0] + ABSENCE * (~found).sum()) / markers.perfect(found))


def _telling_frames(seen: Array) -> Array:
    """Of (frames, markers): the fullest of each stretch, and the fullest with each marker that those lack."""
    fullness = seen.sum(axis=1)
    stretches = np.array_split(np.arange(len(seen)), min(FRAMES, len(seen)))
    frames = [rows[fullness[rows].argmax()] for rows in stretches]
    lacking = ~seen[frames].any(axis=0) & seen.any(axis=0)
    return np.union1d(frames, (fullness[:, None] * seen[:, lacking]).argmax(axis=0))
