"""The search observer watches the capture, forward and backward, and votes on each track's name."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from model.arrays import Array
from model.geometry import distances
from model.gestalt.body.density import BodyModel
from model.labelling.spans import Spans
from model.labelling.tracks import Tracks
from model.observers.search.beam import Beam
from model.observers.search.search import Search
from model.progress import Progress
from model.settings.search import SearchSettings

# The direction of time, and by how many cm markers may sit otherwise than in training. A model of one
# trial is too sure of itself for another person, and a lax one confuses close markers.
VIEWINGS = ((1, 3.0), (-1, 0.0), (-1, 8.0))
GLANCE_SECONDS = 0.125
FEWEST_GLANCES = 60
LAXITY_CM = 2.0  # with which each glance's binding is judged
SHARPNESS = 6.0  # how much more a binding counts for fitting better

Glance = Callable[[int, Array], None]  # the frame, and which of its visible tracks each marker is


def vote(tracks: Tracks, body: BodyModel, progress: Progress, glance: Glance) -> tuple[Array, float]:
    """(tracks, markers) each track's shares of the votes, and the scale from the capture to the model."""
    frames = tracks.frames_every(min(GLANCE_SECONDS, tracks.motion.time[-1] / FEWEST_GLANCES))
    spans, settings = Spans.of(body).widened(LAXITY_CM), SearchSettings()
    votes, turnout = np.zeros((len(tracks), len(body.template))), np.full(len(tracks), 1e-30)
    scales, weights = [1.0], [1e-30]
    for viewing, (direction, laxity) in enumerate(VIEWINGS):
        lax = _relaxed(body, laxity)
        search = Search(lax, Beam(lax))
        order = frames[::direction]
        pauses = np.abs(
            np.diff(tracks.motion.time[order], prepend=tracks.motion.time[order[0]] - GLANCE_SECONDS)
        )
        for step, (frame, seconds) in enumerate(zip(order, pauses, strict=True)):
            progress((viewing + step / len(order)) / len(VIEWINGS), "Watching the markers")
            visible, positions = tracks.at(frame)
            slots = np.full((len(tracks), 3), np.nan)
            slots[visible] = positions
            if outcome := search.step(slots, seconds, False, settings):
                assignment = outcome.verdict.guess.assignment[0]
                markers = np.flatnonzero(assignment >= 0)
                scale, fit = _fit(spans, markers, positions[assignment[markers]])
                weight = np.exp(SHARPNESS * fit)
                votes[visible[assignment[markers]], markers] += weight
                turnout[visible] += weight
                scales.append(scale)
                weights.append(weight)
                glance(frame, assignment)
    return votes / turnout[:, None], float(np.quantile(scales, 0.5, weights=weights, method="inverted_cdf"))


def _relaxed(body: BodyModel, cm: float) -> BodyModel:
    share = cm / 40  # of a typical distance
    return replace(
        body,
        covariances=body.covariances + cm**2 * np.eye(body.template.size),
        pair_spread=np.hypot(body.pair_spread, share),
        link_covariance=body.link_covariance + (2 * share) ** 2 * np.eye(len(body.link_covariance)),
    )


def _fit(spans: Spans, markers: Array, positions: Array) -> tuple[float, float]:
    """The scale of one frame's binding, and the mean log odds of its spans."""
    pairs, lengths = np.ix_(markers, markers), distances(positions)
    apart = lengths > 0
    if not apart.any():
        return 1.0, -np.inf
    ratios, weights = np.expm1(spans.mean[pairs][apart]) / lengths[apart], spans.weight[pairs][apart]
    scale = np.quantile(ratios, 0.5, weights=weights * lengths[apart], method="inverted_cdf")
    return float(scale), float(spans.odds(np.log1p(scale * lengths), 0, pairs).sum() / spans.weight.sum())
