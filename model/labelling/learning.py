"""Makes a marker set from what is known of its postures, and widens it to people who were never seen."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree

from model.arrays import Array
from model.errors import GestaltError
from model.gestalt.body.density import BodyModel
from model.gestalt.model import GestaltModel
from model.labelling.marker_set import MarkerSet
from model.labelling.signs import Corners, Orders
from model.motion.joints import mirror_order

FEWEST_MARKERS = 4
PARTNERS = 20  # of each marker, the most rigid first
FADING = 8.0  # partners after which the weight has fallen to 1/e
CORNER_PARTNERS = 7
CORNERS = 4  # of each marker, the most telling
ORDER_PARTNERS = 3
ORDERS = 1  # of each such pair
BEYOND = 0.6  # by which the third's span exceeds theirs
NEARNESS = 0.2  # the share of a distance that counts as slack, besides its spread
ROOTS = 6
MIDLINE = 0.2  # a marker lies on it if its spans to the nearest twins differ by less

# What the trials of one person cannot show:
PLACEMENT_CM = 1.5  # by which a distance differs on another person,
PROPORTION = 0.06  # and by which share of its length besides
NEW_POSTURES = 1.5  # times the spread that was seen
SEGMENT_CM = 20.0  # markers farther apart may have a joint between them that has not moved yet,
JOINTEDNESS = 0.2  # which would add up to this spread
SLOW = 6.0  # times its spread within a second, a span may vary within one person
RIGID_CM = 1.5  # by which a distance varies that is as much rigid as not
DRAWS = 400  # postures from a model's density
BLUR_CM = 0.7  # that the density's training adds to every distance


@dataclass(frozen=True)
class Spans:
    """(markers, markers) each, as in a MarkerSet."""

    mean: Array
    posture: Array
    placement: Array


def marker_set_of(model: GestaltModel) -> MarkerSet:
    """From the model's density of postures, so that every model of 3D points can label."""
    if (body := model.body) is None:
        raise GestaltError(
            "This model cannot label markers; train one on 3D points, for the search observer."
        )
    if len(model.points) < FEWEST_MARKERS:
        raise GestaltError(f"This model cannot label markers; that takes {FEWEST_MARKERS} points or more.")
    length = np.exp(body.pair_mean)
    wobble = body.pair_wobble / length
    variance = np.maximum(body.pair_spread**2 - (BLUR_CM / length) ** 2, 0)
    # The density rescales each posture to fit its template. Every span varies by that much, even a rigid one.
    stretch = (1 - 1 / length).clip(0) ** 2
    rescaling = np.quantile((variance / stretch.clip(0.1))[body.links], 0.25)
    seen = np.sqrt(np.maximum(variance - rescaling * stretch, 0))
    posture = seen.clip(wobble, SLOW * wobble)  # the rest of what was seen lies between people
    between = np.sqrt(np.maximum(seen**2 - posture**2, 0))
    placement = np.hypot(between, np.hypot(PLACEMENT_CM / length, PROPORTION))

    # What one side has done, the other may do. Only a rigid pair keeps its difference from its twin.
    twins = _twins(model.points, body.pair_mean)
    posture = np.maximum(posture, _image(posture, twins))
    mobility = posture**2 / (posture**2 + (RIGID_CM / length) ** 2)
    habit = mobility * _lopsidedness(body.pair_mean, twins)
    unseen = JOINTEDNESS * (1 - SEGMENT_CM / length).clip(0)
    posture = np.sqrt((NEW_POSTURES * posture) ** 2 + habit**2 + unseen**2)
    postures = _draws(body)
    images = np.where(twins[:, None] >= 0, -postures[:, twins], np.nan)
    spans = Spans(body.pair_mean - habit, posture, placement)
    return learn(model.points, model.bones, spans, np.concatenate([postures, images]), NEW_POSTURES)


def _draws(body: BodyModel) -> Array:
    """(n, markers, 3) postures of the density, with the markers moved a little."""
    rng = np.random.default_rng(0)
    counts = rng.multinomial(DRAWS, body.shares / body.shares.sum(dtype=float))
    draws = [
        rng.multivariate_normal(mean, covariance, count, method="cholesky")
        for mean, covariance, count in zip(body.means, body.covariances, counts, strict=True)
    ]
    postures = np.concatenate(draws).reshape(DRAWS, -1, 3)
    return rng.normal(postures, PLACEMENT_CM / 2)


def learn(
    points: tuple[str, ...], bones: tuple[tuple[str, str], ...], spans: Spans, postures: Array, doubt: float
) -> MarkerSet:
    """The (n, markers, 3) postures give the signs, whose spread is taken `doubt` times."""
    slack = np.exp(spans.mean) * (spans.posture + NEARNESS)  # in cm: rigid first, then short
    tree = np.argwhere(minimum_spanning_tree(np.triu(slack, 1)).toarray())
    np.fill_diagonal(slack, np.inf)
    partners = slack.argsort(axis=1)[:, :-1]  # (markers, markers - 1)
    rank = slack.argsort(axis=1).argsort(axis=1)
    rank = np.minimum(rank, rank.T)
    rank[*tree.T] = np.minimum(rank[*tree.T], FADING)  # so that all parts hang together
    pairs = np.argwhere(np.triu(rank < PARTNERS, 1))
    lopsidedness = _lopsidedness(spans.mean, _twins(points, spans.mean))[*pairs.T]
    return MarkerSet(
        points=points,
        bones=bones or tuple((points[first], points[second]) for first, second in tree),
        pairs=pairs,
        weight=np.exp(-rank[*pairs.T] / FADING),
        mean=spans.mean[*pairs.T],
        lopsidedness=lopsidedness,
        posture=spans.posture[*pairs.T],
        placement=np.hypot(spans.placement[*pairs.T], lopsidedness),
        corners=Corners.surest(_corner_choices(partners), CORNERS, postures, doubt),
        orders=Orders.surest(_order_choices(partners, spans.mean), ORDERS, postures, doubt),
        roots=_roots(spans.mean, rank),
    )


def _twins(points: tuple[str, ...], mean: Array) -> Array:
    """Each marker's twin on the other side; itself on the midline; -1 if it has no mirror image."""
    twins = np.array(mirror_order(points))
    paired = twins != np.arange(len(points))
    if not paired.any():
        return np.full(len(points), -1)
    nearest = np.where(paired, mean, np.inf).argmin(axis=1)
    each = np.arange(len(points))
    is_central = mean[each, twins[nearest]] - mean[each, nearest] < MIDLINE
    return np.where(paired | is_central, twins, -1)


def _image(values: Array, twins: Array) -> Array:
    """(markers, markers) those of each pair's mirror image, or its own if it has none."""
    return np.where(np.outer(twins >= 0, twins >= 0), values[np.ix_(twins, twins)], values)


def _lopsidedness(mean: Array, twins: Array) -> Array:
    """Markers are set unevenly to tell left from right, but not the same way on everyone."""
    return (mean - _image(mean, twins)) / 2


def _roots(mean: Array, rank: Array) -> Array:
    """The marker that most others have for a partner, and then each time the farthest from those so far."""
    roots = [(rank < PARTNERS).sum(axis=1).argmax()]
    while len(roots) < min(ROOTS, len(mean)):
        roots.append(mean[roots].min(axis=0).argmax())
    return np.array(roots)


def _corner_choices(partners: Array) -> Iterator[Array]:
    """For each marker, itself with any three of its closest partners."""
    for marker, others in enumerate(partners[:, :CORNER_PARTNERS].tolist()):
        yield np.array([sorted((marker, *three)) for three in combinations(others, 3)])


def _order_choices(partners: Array, mean: Array) -> Iterator[Array]:
    """For each two close partners, themselves with any other, beyond their own plate if there is one."""
    for marker, others in enumerate(partners[:, :PARTNERS]):
        for close in others[:ORDER_PARTNERS]:
            thirds = others[others != close]
            beyond = np.maximum(mean[marker, thirds], mean[close, thirds]) > mean[marker, close] + BEYOND
            yield np.array([(*sorted((marker, close)), third) for third in thirds[beyond | ~beyond.any()]])
