"""Proposes readings of flat dots, whose distances depend on the view: by trying views.

Points of the picture plane are complex numbers, so that a product turns and scales them.
"""

import numpy as np

from model.arrays import Array
from model.geometry import euler_matrix
from model.gestalt.body.density import BodyModel
from model.observers.search.scoring import Hypotheses
from model.observers.search.variants import best_assignment

TRIES = 96
ELEVATION_SPREAD = 0.3  # rad; most displays are seen from about the side


class Views:
    """Typical postures, each seen from a random side."""

    def __init__(self, body: BodyModel, position: Array, rng: np.random.Generator) -> None:
        self.rng, self.dots = rng, _plane(position)
        components = rng.choice(len(body.shares), TRIES, p=body.shares / body.shares.sum())
        self.postures = body.means[components].reshape(TRIES, -1, 3)
        angles = [rng.normal(0, ELEVATION_SPREAD, TRIES), rng.uniform(-np.pi, np.pi, TRIES), np.zeros(TRIES)]
        turned = self.postures @ euler_matrix(np.transpose(angles)).mT
        self.shapes, self.depth = _plane(turned), turned[..., 2]  # (tries, joints)

    def propose(self, count: int) -> Hypotheses:
        """Lays the views over the dots, and binds those that fit best."""
        spare = max(0, 1 - self.shapes.shape[1] / len(self.dots))
        # The long axes coincide, one way up or the other. Clutter hides that axis, and widens the cloud.
        way_up = self.rng.choice([-1, 1], TRIES)
        turn = np.sqrt((self.dots**2).mean() / (self.shapes**2).mean(axis=1)) * way_up
        if spare:
            shrinking = self.rng.uniform(1 - spare, 1, TRIES)
            upright = np.sqrt(self.dots.var() / self.shapes.var(axis=1)) * shrinking
            turn[::2] = upright[::2]
        nearest = np.abs((turn[:, None] * self.shapes)[..., None] - self.dots).argmin(axis=2)
        refined, centre = _overlay(self.shapes, self.dots[nearest])
        turn = np.abs(turn) * np.exp(1j * np.angle(refined))  # nearest dots would shrink the body
        gaps = np.abs((turn[:, None] * self.shapes + centre)[..., None] - self.dots)  # (tries, joints, dots)
        misfit = gaps.min(axis=2).mean(axis=1) + (1 - spare) * gaps.min(axis=1).mean(axis=1)
        best = np.argsort(misfit)[:count]
        return self._hypotheses(
            np.array([best_assignment(-(gap**2), -np.inf) for gap in gaps[best]]), best, turn
        )

    def of(self, assignment: Array) -> Hypotheses:
        """The view that best explains a binding."""
        bound = assignment >= 0
        shapes, dots = self.shapes[:, bound], self.dots[assignment[bound]]
        shapes = shapes - shapes.mean(axis=1, keepdims=True)
        turn, centre = _overlay(shapes, dots)
        best = np.abs(turn[:, None] * shapes + centre - dots).sum(axis=1).argmin(keepdims=True)
        return self._hypotheses(assignment[None], best, turn)

    def _hypotheses(self, assignments: Array, tries: Array, turn: Array) -> Hypotheses:
        return Hypotheses(assignments, self.postures[tries], np.abs(turn[tries, None]) * self.depth[tries])


def _overlay(shapes: Array, dots: Array) -> tuple[Array, Array]:
    """Least squares for dots = turn · shapes + centre, where the shapes are centred."""
    return np.vecdot(shapes, dots) / np.vecdot(shapes, shapes), dots.mean(axis=-1, keepdims=True)


def _plane(points: Array) -> Array:
    plane = (points[..., 0] + 1j * points[..., 1]).astype(np.complex64)
    return plane - plane.mean(axis=-1, keepdims=True)
