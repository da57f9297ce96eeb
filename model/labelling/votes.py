"""The search observer watches the capture, forward and backward, and votes on each track's name."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from model.arrays import Array
from model.geometry import distances
from model.gestalt.body.density import BodyModel
from model.labelling.spans import Spans
from model.labelling.trajectories import Trajectories
from model.observers.search.beam import Beam
from model.observers.search.cloud import Cloud
from model.observers.search.search import Search
from model.observers.search.variants import Variants
from model.progress import Progress
from model.settings.search import SearchSettings
from model.tracking.dots import Dots
from model.tracking.spacing import SpacingMeter

# The direction of time, and by how many cm markers may sit otherwise than in training. A model of one
# trial is too sure of itself for another person, and a lax one confuses close markers.
VIEWINGS = ((1, 3.0), (-1, 0.0), (-1, 8.0))
GLANCE_SECONDS = 0.125
FEWEST_GLANCES = 60
LAXITY_CM = 2.0  # with which each glance's binding is judged
SHARPNESS = 6.0  # how much more a binding counts for fitting better

Glance = Callable[[int, Array], None]  # the frame, and which of its visible tracks each marker is


def vote(tracks: Trajectories, body: BodyModel, progress: Progress, glance: Glance) -> tuple[Array, float]:
    """(tracks, markers) each track's shares of the votes, and the scale from the capture to the model."""
    frames = tracks.frames_every(min(GLANCE_SECONDS, tracks.motion.time[-1] / FEWEST_GLANCES))
    spans, settings = Spans.of(body).widened(LAXITY_CM), SearchSettings()
    votes, turnout = np.zeros((len(tracks), len(body.template))), np.full(len(tracks), 1e-30)
    scales, weights = [1.0], [1e-30]
    for viewing, (direction, laxity) in enumerate(VIEWINGS):
        lax = _relaxed(body, laxity)
        search = Search(lax, Beam(lax), Variants(lax))
        for step, (frame, cloud, track) in enumerate(_glances(tracks, frames[::direction])):
            progress((viewing + step / len(frames)) / len(VIEWINGS), "Watching the markers")
            if outcome := search.step(cloud, settings):
                assignment = outcome.scored.hypotheses.assignment[0]
                markers = np.flatnonzero(assignment >= 0)
                scale, fit = _fit(spans, markers, cloud.position[assignment[markers]])
                weight = np.exp(SHARPNESS * fit)
                votes[track[assignment[markers]], markers] += weight
                turnout[track] += weight
                scales.append(scale)
                weights.append(weight)
                glance(frame, np.append(track.argsort().argsort(), -1)[assignment])
    return votes / turnout[:, None], float(np.quantile(scales, 0.5, weights=weights, method="inverted_cdf"))


def _glances(tracks: Trajectories, frames: Array) -> Iterator[tuple[int, Cloud, Array]]:
    """Those frames as the search takes them, and the track of each of their dots."""
    lane = tracks.lanes(np.arange(len(tracks)))
    time = tracks.motion.time[frames]
    pauses = np.abs(np.diff(time, prepend=time[0] - GLANCE_SECONDS))
    meter = SpacingMeter(1)
    held = np.full(lane.max() + 1, -1)  # the track that each lane has shown last
    for frame, seconds in zip(frames.tolist(), pauses[:, None], strict=True):
        visible, positions = tracks.at(frame)
        position = np.full((1, len(held), 3), np.nan)
        position[0, lane[visible]] = positions
        new = np.zeros((1, len(held)), bool)
        new[0, lane[visible]] = held[lane[visible]] != visible
        held[lane[visible]] = visible
        spacing = meter.update(position, new, seconds)
        cloud = Cloud.of(Dots(position, 0 * position, new, ~new, seconds, np.zeros(1, bool), spacing), 0)
        yield frame, cloud, held[cloud.slots]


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
