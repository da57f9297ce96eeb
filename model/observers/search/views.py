"""Without a proposer, flat dots take their depth from the typical posture and view that cast them best.

Points of the picture plane are complex numbers, so that a product turns and scales them.
"""

import numpy as np

from model.arrays import Array
from model.geometry import euler_matrix
from model.gestalt.body.density import BodyModel
from model.observers.search.scoring import Hypotheses

SIDES = 48


class Views:
    """Each component's mean, seen from sides that a golden spiral spreads over the sphere."""

    def __init__(self, body: BodyModel) -> None:
        self.postures = body.means.reshape(len(body.means), -1, 3)  # (components, joints, 3)
        self.weights = np.sqrt(body.steadiness).astype(np.float32)
        steps = np.arange(SIDES) + 0.5
        angles = np.column_stack([np.arcsin(2 * steps / SIDES - 1), 2.4 * steps, np.zeros(SIDES)])
        turned = self.postures[:, None] @ euler_matrix(angles).mT.astype(np.float32)
        x, y, self.depth = turned.reshape(-1, len(self.weights), 3).T  # (joints, components · sides) each
        self.shapes, self.squares = x + 1j * y, x**2 + y**2

    def posed(self, assignments: Array, position: Array) -> Hypotheses:
        """By weighted least squares for dots = turn · shape + centre."""
        weights = self.weights * (assignments >= 0)  # (count, joints)
        weights /= weights.sum(axis=1, keepdims=True) + 1e-30
        dots = (position[:, 0] + 1j * position[:, 1])[assignments]
        dots -= (weights * dots).sum(axis=1, keepdims=True)
        overlap = np.abs((weights * dots.conj()).astype(np.complex64) @ self.shapes)  # (count, views)
        variance = weights @ self.squares - np.abs(weights @ self.shapes) ** 2 + 1e-3
        best = (overlap**2 / variance).argmax(axis=1)
        size = (overlap / variance)[np.arange(len(best)), best]
        return Hypotheses(assignments, self.postures[best // SIDES], size[:, None] * self.depth[:, best].T)
