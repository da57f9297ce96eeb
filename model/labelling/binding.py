"""A beam search for which dot each marker is. It places one marker after another, from a root outward."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from model.arrays import Array, padded
from model.labelling.marker_set import MarkerSet, spans_between
from model.labelling.statistics import mean_of_seen

OPENING = 7  # markers for which the beam is wider, since a few spans fit almost anywhere
WIDER = 8  # times
ABSENCE = 4.5  # what a marker costs that is missing from a whole recording
HEAD_START = 1.0  # of each believed name, and twice that among the first markers


@dataclass(frozen=True)
class Bindings:
    """The best come first."""

    dots: Array  # (bindings, markers) -1 for none
    scores: Array  # (bindings,)


@dataclass(frozen=True)
class Step:
    """A marker, with the pairs and the signs that it completes."""

    marker: int
    pairs: Array
    partners: Array  # the other marker of each pair
    signs: list[Array]  # the groups of each kind


@dataclass(frozen=True)
class Binder:
    markers: MarkerSet
    root: int  # the marker that is placed first
    width: int  # of the beam

    def bind(self, frames: Array, around: Array, believed: Array | None = None) -> Bindings:
        """A binding scores its mean over the frames, and pays for rigid pairs that sway in those `around`.

        Both are (frames, dots, 3), with NaN in gaps. A review of a whole recording passes the dot that each
        marker is `believed` to be, or -1, and the search keeps that reading in view.
        """
        frames, around = _with_none(frames), _with_none(around)
        count = frames.shape[1]
        sway = _sway(spans_between(around))  # (dots, dots)
        head_start = self._head_start(believed, count)
        absence = 0 if believed is None else -ABSENCE
        spans = spans_between(frames)[None]  # (1, frames, dots, dots)
        coordinates = np.ascontiguousarray(frames.T)  # (3, dots, frames)
        dots = np.zeros((len(self.markers), 1), np.intp)  # (markers, beam)
        taken = np.zeros((1, count), np.float32)  # (beam, dots) -inf once a dot has a name
        taken[:, np.isnan(frames[..., 0]).all(axis=0)] = -np.inf
        taken[:, -1] = absence
        scores = np.zeros(1, np.float32)
        for done, step in enumerate(self._steps):
            width = self.width * (WIDER if done < OPENING else 1)
            tables = mean_of_seen(self.markers.span_scores(spans, step.pairs), 1)  # (pairs, dots, dots)
            tables += self.markers.sway_scores(sway, step.pairs)
            options = scores[:, None] + taken + head_start[step.marker]
            for table, partner in zip(tables, step.partners, strict=True):
                options += table.take(dots[partner], axis=0)

            # Signs cost more than spans, so only the better options get them.
            chosen = _best(options.ravel(), 2 * width)
            parent, dot = np.divmod(chosen, count)
            dots = dots.take(parent, axis=1)
            dots[step.marker] = dot
            scores = options.ravel()[chosen]
            for signs, groups in zip(self.markers.signs, step.signs, strict=True):
                if len(groups):
                    values = signs.measure(coordinates.take(dots[signs.groups[groups].T], axis=1))
                    scores += mean_of_seen(signs.scores(values, groups), 2).sum(axis=0)

            kept = _best(scores, width)
            dots, scores, taken = dots.take(kept, axis=1), scores[kept], taken[parent[kept]]
            taken[np.arange(len(kept)), dot[kept]] = -np.inf
            taken[:, -1] = absence
        scores -= np.take_along_axis(head_start, dots, 1).sum(axis=0)
        order = np.argsort(-scores)
        return Bindings(np.where(dots < count - 1, dots, -1).T[order], scores[order])

    def _head_start(self, believed: Array | None, dots: int) -> Array:
        """(markers, dots) counts while the beam is pruned, and is taken off at the end."""
        head_start = np.zeros((len(self.markers), dots), np.float32)
        if believed is not None:
            head_start[np.flatnonzero(believed >= 0), believed[believed >= 0]] = HEAD_START
            head_start[[step.marker for step in self._steps[: 2 * OPENING]]] *= 2
        return head_start

    @cached_property
    def _steps(self) -> list[Step]:
        """Next comes the marker of which those before it say the most."""
        markers = self.markers
        placed = np.zeros(len(markers), bool)
        steps = []
        marker = self.root
        while not placed.all():
            placed[marker] = True
            pairs, *signs = (
                np.flatnonzero(placed[groups].all(axis=1) & (groups == marker).any(axis=1))
                for groups in (markers.pairs, *(signs.groups for signs in markers.signs))
            )
            partners = markers.pairs[pairs].sum(axis=1) - marker
            steps.append(Step(marker, pairs, partners, signs))
            marker = int(np.where(placed, -1, markers.worth @ placed).argmax())
        return steps


def _with_none(frames: Array) -> Array:
    """One more dot, never seen, for the markers that have none."""
    return padded(frames.astype(np.float32), (len(frames), frames.shape[1] + 1, 3), np.nan)


def _sway(spans: Array) -> Array:
    return np.sqrt(mean_of_seen((spans - mean_of_seen(spans, 0)) ** 2, 0))


def _best(scores: Array, count: int) -> Array:
    """The indices of the highest that are finite, in no order."""
    best = scores.argpartition(-count)[-count:] if len(scores) > count else np.arange(len(scores))
    return best[np.isfinite(scores[best])]
