"""Scores bindings by the density of postures: the log odds against all dots being clutter."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.linalg import inv
from scipy.special import gammaln

from model.arrays import Array, Batch
from model.geometry import degrees_between, fit_similarity
from model.gestalt.body.density import BodyModel
from model.observers.interface import Perspective
from model.observers.search.cloud import Cloud

UNKNOWN = 1e5  # the variance, in cm², of what is not seen
TAILS = 8.0  # degrees of freedom of Student's t: new people do odder things than a Gaussian allows
LINK_TAILS = 6.0
LINK_REWARD = 1.0
WOBBLE_FLOOR_CM = 0.7  # skin moves over bone
WOBBLE_WEIGHT = 1.5
WOBBLE_LIMIT = 12.0  # or a body that has just been unscrambled would be denied for a second
CLOUD_WIDTH = 1.8  # of the cube that clutter fills, in cloud sizes
WIDEST_CLOUD_CM = 1e4  # in a wider one, the body would be a few dots that coincide
HIDDEN_ODDS = 3.0  # the log odds against a joint being hidden
COINCIDENCE = 5.0  # and against hidden joints and spare dots making up exactly a body's number
LEAN_DEGREES = 20.0  # by which the aligned frame differs from the canonical one
HIDDEN_VOLUME = 7.0  # the log of the cm³ within which a hidden joint lies, for the rough score


@dataclass(frozen=True)
class Hypotheses(Batch):
    assignment: Array  # (joints,) dots; -1 for a hidden joint
    posture: Array  # (joints, 3) in the aligned frame
    depth: Array  # (joints,) each joint's z as seen, which flat dots lack


@dataclass(frozen=True)
class Placed(Batch):
    """A hypothesis with its dots laid over its posture."""

    assignment: Array
    perspective: Perspective  # into the aligned frame
    points: Array  # (joints, 3) aligned; the posture's own where a joint is hidden
    component: Array  # () of the mixture
    support: Array  # () all the evidence but the posture's density
    rough: Array  # () an estimate of the score


@dataclass(frozen=True)
class Scored(Batch):
    hypotheses: Hypotheses  # completed and refined
    perspective: Perspective  # into the aligned frame
    score: Array  # ()
    gain: Array  # (joints, dots) the log odds of each dot being that joint rather than it being hidden


class Scorer:
    """Of one frame. `told` is the perspective, where an experiment gives it."""

    def __init__(self, body: BodyModel, cloud: Cloud, told: Perspective | None = None) -> None:
        self.body, self.cloud, self.told = body, cloud, told
        self.flat = cloud.flat
        self.dims = 2 if cloud.flat else 3
        self.spare = len(cloud.slots) - len(body.template)
        # A dot is the less likely to be clutter, the fewer dots there are to spare.
        self.odds = HIDDEN_ODDS - np.log(max(self.spare, 0) + 0.2)

    def best(self, hypotheses: Hypotheses, kept: int, others: int) -> Scored:
        """The scores of the first `kept` hypotheses, and of the most promising of the others."""
        placed = self.place(hypotheses)
        if len(placed.rough) > kept + others:
            placed = placed[np.r_[:kept, kept + np.argsort(-placed.rough[kept:])[:others]]]
        return self.score(placed)

    def chance(self, assignment: Array) -> float:
        """The part of a score that any choice of so many of these dots would earn."""
        return float((assignment >= 0).sum() * (self.odds + np.log(len(self.cloud.slots)) - 1))

    def place(self, hypotheses: Hypotheses) -> Placed:
        """Finds each hypothesis's view and its most fitting component. Cheap enough for dozens."""
        mixture = self.body.mixture
        bound = hypotheses.assignment >= 0  # (count, joints)
        hidden = (~bound).sum(axis=1)
        seen = self.cloud.position[hypotheses.assignment]
        if self.flat:
            seen[..., 2] = hypotheses.depth
        view = Perspective(*fit_similarity(seen, hypotheses.posture, self.body.steadiness * bound))
        points = np.where(bound[..., None], view.to_canonical(seen), hypotheses.posture)
        pulls, distances = mixture.pulls(points)
        if len(partial := np.flatnonzero(hidden)):
            distances[:, partial] -= self._relief(pulls[:, partial], bound[partial])
        densities = mixture.log_heights[:, None] + _student(distances, TAILS, 3 * bound.shape[1])

        support = bound.sum(axis=1) * self._clutter(view.scale)
        support = support - COINCIDENCE * (self.spare == 0) * (hidden > 0)
        support -= UNKNOWN * (view.scale * self.cloud.size > WIDEST_CLOUD_CM)
        if not self.flat:
            support += self._links(hypotheses.assignment, view.scale)
        if self.cloud.hints:
            support += self.cloud.hints.support(hypotheses.assignment)
        if self.told is not None:
            support -= (degrees_between(view.rotation, self.told.rotation) / LEAN_DEGREES) ** 2 / 2
        rough = support + densities.max(axis=0) + HIDDEN_VOLUME * hidden
        return Placed(hypotheses.assignment, view, points, densities.argmax(axis=0), support, rough)

    def score(self, placed: Placed) -> Scored:
        """The exact score, with the view and all that is unseen integrated out."""
        mixture, view = self.body.mixture, placed.perspective
        count, joints = placed.assignment.shape
        bound = placed.assignment >= 0
        sight = view.rotation[..., 2]  # the line of sight, aligned
        blur = ((self.cloud.noise * view.scale) ** 2).clip(max=400)[:, None, None] * np.eye(3)
        if self.flat:
            blur = blur + UNKNOWN * sight[:, :, None] * sight[:, None]
        noise = np.where(bound[..., None, None], blur[:, None], UNKNOWN * np.eye(3))  # (count, joints, 3, 3)
        covariance = mixture.covariances[placed.component] + _block_diagonal(noise)  # (count, 3 joints, same)
        precision = inv(covariance, check_finite=False, assume_a="pos")

        offset = placed.points.reshape(count, -1) - mixture.means[placed.component]
        pull = np.matvec(precision, offset)
        observed = self.dims * bound.sum(axis=1)
        volume = np.linalg.slogdet(covariance)[1] - (3 * joints - observed) * np.log(UNKNOWN)
        peak = -(volume + observed * np.log(2 * np.pi)) / 2
        density = peak + _student(np.vecdot(pull, offset), TAILS, observed)
        score = placed.support + mixture.log_shares[placed.component] + density

        # Where each joint should be, judging by all the others.
        pull = pull.reshape(count, joints, 3)
        spread = np.linalg.inv(_diagonal_blocks(precision))  # (count, joints, 3, 3)
        expected = placed.points - np.matvec(spread, pull)
        gain = self._gains(view, expected, spread - noise + blur[:, None])

        whole = view.to_seen(placed.points - np.matvec(noise, pull))
        return Scored(*aligned(self.body, placed.assignment, whole), score, gain)

    def _relief(self, pulls: Array, bound: Array) -> Array:
        """By how much one step of the hidden joints would lower each squared distance."""
        mixture = self.body.mixture
        step = pulls * mixture.looseness[:, None] * ~bound.repeat(3, axis=1)  # (components, count, 3 joints)
        return np.vecdot(pulls, step) ** 2 / (np.vecdot(step @ mixture.precisions, step) + 1e-12)

    def _clutter(self, scale: Array) -> Array:
        """What binding one dot earns: the log volume in which it could lie as clutter, and the odds."""
        return self.dims * np.log((CLOUD_WIDTH * self.cloud.size * scale).clip(1, 250)) + self.odds

    def _links(self, assignment: Array, scale: Array) -> Array:
        """Evidence from the bones: their proportions, and their keeping their lengths."""
        body, links, wobble = self.body, self.body.links, self.cloud.wobble
        ends = assignment[:, links[0]], assignment[:, links[1]]  # (count, links) each
        whole = (ends[0] >= 0) & (ends[1] >= 0)
        scale = scale[:, None]
        misfit = (np.log(self.cloud.distance[ends] * scale + 1) - body.pair_mean[links]) * whole
        covariance = body.link_covariance + 0.1**2 + np.eye(whole.shape[1]) * (~whole * UNKNOWN)[:, None]
        distance = np.vecdot(misfit, np.linalg.solve(covariance, misfit[..., None])[..., 0])
        proportions = _student(distance, LINK_TAILS, whole.sum(axis=1)) + LINK_REWARD * whole.sum(axis=1)

        allowed = (body.pair_wobble[links] ** 2 + WOBBLE_FLOOR_CM**2) / scale**2 + self.cloud.noise**2
        usual = np.log1p(np.sqrt(wobble).mean() ** 2 / allowed) / 2
        rigidity = WOBBLE_WEIGHT * ((usual - np.log1p(wobble[ends] / allowed)) * whole).sum(axis=1)
        return proportions + np.maximum(rigidity, -WOBBLE_LIMIT)

    def _gains(self, view: Perspective, expected: Array, spread: Array) -> Array:
        offsets = view.to_canonical(self.cloud.position)[:, None] - expected[:, :, None]
        distances = np.vecdot(offsets @ np.linalg.inv(spread), offsets)
        volume = np.linalg.slogdet(2 * np.pi * spread)[1] - self.flat * np.log(2 * np.pi * UNKNOWN)
        peak = self._clutter(view.scale)[:, None] - volume / 2  # (count, joints)
        gain = peak[..., None] + _student(distances, TAILS, self.dims)
        return gain + self.cloud.hints.odds[:, :-1] if self.cloud.hints else gain


def aligned(body: BodyModel, assignment: Array, joints: Array) -> tuple[Hypotheses, Perspective]:
    """The hypotheses whose (count, joints, 3) joints are seen there, and their views."""
    view = Perspective(*fit_similarity(joints, body.template, body.steadiness))
    return Hypotheses(assignment, view.to_canonical(joints), joints[..., 2]), view


@cache
def _block_places(joints: int) -> tuple[Array, Array]:
    """The rows and the columns of each joint's 3 by 3 block, (joints, 3, 1) and (joints, 1, 3)."""
    places = np.arange(3 * joints).reshape(joints, 3)
    return places[:, :, None], places[:, None, :]


def _block_diagonal(blocks: Array) -> Array:
    """(count, joints, 3, 3) to (count, 3 joints, 3 joints)."""
    count, joints = blocks.shape[:2]
    rows, columns = _block_places(joints)
    matrices = np.zeros((count, 3 * joints, 3 * joints), blocks.dtype)
    matrices[:, rows, columns] = blocks
    return matrices


def _diagonal_blocks(matrices: Array) -> Array:
    """(count, 3 joints, 3 joints) to (count, joints, 3, 3)."""
    rows, columns = _block_places(matrices.shape[1] // 3)
    return matrices[:, rows, columns]


def _student(distance: Array, tails: float, dims: Array | int) -> Array:
    """Student's log density at a squared Mahalanobis distance, less the Gaussian's at its peak."""
    norm = gammaln((tails + dims) / 2) - gammaln(tails / 2) - dims / 2 * np.log(tails / 2)
    return norm - (tails + dims) / 2 * np.log1p(np.maximum(distance, 0) / tails)
