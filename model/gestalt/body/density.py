"""A density of postures: the part of the generative model that the search observer inverts.

The VAEs pull a posture toward a familiar one, but cannot say how probable it is. This mixture of
Gaussians can, also with joints or depth missing. It lives in the *aligned* frame, where the
steadiest joints lie on the template; `upright` leads from there to the canonical frame.
"""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from model.arrays import Array

# Prior spreads of rotation (rad), log scale and translation (cm): about their whole ranges.
VIEW_SPREAD = np.array([1.5, 1.5, 1.5, 0.5, 50, 50, 50])


@dataclass(frozen=True, eq=False)
class BodyModel:
    template: Array  # (joints, 3) the mean aligned posture
    steadiness: Array  # (joints,) each joint's weight in the alignment
    parents: Array  # (joints,) a tree of the most rigid links; -1 at its root
    twins: Array  # (joints,) the joint on the other side
    shares: Array  # (components,)
    means: Array  # (components, joints · 3)
    covariances: Array  # (components, joints · 3, joints · 3)
    pair_mean: Array  # (joints, joints) of the log distance
    pair_spread: Array  # (joints, joints) its standard deviation
    pair_wobble: Array  # (joints, joints) by how many cm the distance varies within a second
    link_covariance: Array  # (links, links) of the log lengths
    upright_features: Array  # (joints · 3, features) fixed and random
    upright_weights: Array  # (features + joints · 3 + 1, 6) to Euler angles and origin

    def tensors(self) -> dict[str, Array]:
        return {field.name: np.ascontiguousarray(getattr(self, field.name)) for field in fields(self)}

    @cached_property
    def links(self) -> tuple[Array, Array]:
        """The child and the parent of each link of the tree."""
        children = np.flatnonzero(self.parents >= 0)
        return children, self.parents[children]

    @cached_property
    def mixture(self) -> "Mixture":
        return Mixture(self.shares, self.means, self.covariances)

    def upright(self, aligned: Array) -> tuple[Array, Array]:
        """Euler angles and origin, (..., 3) each: canonical = R(angles) · (aligned - origin)."""
        inputs = upright_inputs(aligned - self.template, self.upright_features)
        answer = inputs @ self.upright_weights  # (..., 6)
        return answer[..., :3], answer[..., 3:]


class Mixture:
    """The components, widened along the seven directions in which a wrong view moves a posture."""

    def __init__(self, shares: Array, means: Array, covariances: Array) -> None:
        postures = means.reshape(len(means), -1, 3)  # (components, joints, 3)
        view = _view_directions(postures) * VIEW_SPREAD  # (components, joints · 3, 7)
        self.means = means.astype(float)
        self.log_shares = np.log(shares)
        self.covariances = covariances + view @ view.mT  # (components, joints · 3, joints · 3)
        self.precisions = np.linalg.inv(self.covariances).astype(np.float32)
        diagonal = self.precisions.diagonal(axis1=1, axis2=2)  # (components, joints · 3)
        by_joint = diagonal.reshape(postures.shape).mean(axis=-1)  # (components, joints)
        self.looseness = np.repeat(1 / by_joint, 3, axis=1)  # each joint's variance, given the others
        _, log_determinants = np.linalg.slogdet(2 * np.pi * self.covariances)
        self.log_heights = self.log_shares - log_determinants / 2  # (components,)

    def pulls(self, postures: Array) -> tuple[Array, Array]:
        """(n, joints, 3) to Σ⁻¹·(x - μ) as (components, n, joints · 3), and Mahalanobis distances²."""
        flat = postures.reshape(len(postures), -1).astype(np.float32)
        offsets = flat - self.means[:, None].astype(np.float32)  # (components, n, joints · 3)
        pulls = offsets @ self.precisions
        return pulls, np.vecdot(pulls, offsets)


def upright_inputs(offsets: Array, features: Array) -> Array:
    flat = offsets.reshape(*offsets.shape[:-2], -1)  # (..., joints · 3)
    hidden = np.tanh(flat @ features)  # (..., features)
    constant = np.ones_like(flat[..., :1])
    return np.concatenate([hidden, flat / 20, constant], axis=-1)


def _view_directions(postures: Array) -> Array:
    """(n, joints · 3, 7) how the points move under a small rotation, scaling and translation."""
    turns = [np.cross(axis, postures) for axis in np.eye(3)]
    shifts = [np.broadcast_to(axis, postures.shape) for axis in np.eye(3)]
    return np.stack([*turns, postures, *shifts], axis=-1).reshape(len(postures), -1, 7)
