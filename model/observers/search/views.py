"""Proposes bindings of flat dots, whose distances depend on the view: by trying views."""

import numpy as np

from model.arrays import Array
from model.geometry import euler_matrix
from model.gestalt.body import BodyModel
from model.observers.search.judge import Guesses
from model.observers.search.tracks import Tracks
from model.observers.search.variants import best_assignment

TRIES = 160
ELEVATION_SPREAD = 0.25  # rad; most displays are seen from about the side


def propose_views(body: BodyModel, tracks: Tracks, rng: np.random.Generator, count: int) -> Guesses:
    """Lays typical postures, seen from random sides, over the dots, and binds those that fit best."""
    postures = body.means[rng.choice(len(body.shares), TRIES, p=body.shares / body.shares.sum())]
    postures = postures.reshape(TRIES, -1, 3)
    angles = np.stack(
        [rng.normal(0, ELEVATION_SPREAD, TRIES), rng.uniform(-np.pi, np.pi, TRIES), np.zeros(TRIES)]
    )
    turned = postures @ euler_matrix(angles.T).mT
    shapes, dots = _complex(turned), _complex(tracks.position)  # a product now turns and scales in the plane

    # The long axes coincide, one way up or the other.
    turn = np.sqrt((dots**2).mean() / (shapes**2).mean(axis=1, keepdims=True)) * rng.choice(
        [-1, 1], (TRIES, 1)
    )
    for _ in range(2):
        gaps = np.abs((turn * shapes)[..., None] - dots)
        misfit = gaps.min(axis=1).mean(axis=1) + gaps.min(axis=2).mean(axis=1)
        best = np.argsort(misfit)[:count]
        break
    assignment = np.array([best_assignment(-(gap**2), -np.inf) for gap in gaps[best]])
    return Guesses(assignment, postures[best], np.abs(turn[best]) * turned[best, :, 2])


def _complex(points: Array) -> Array:
    plane = points[..., 0] + 1j * points[..., 1]
    return plane - plane.mean(axis=-1, keepdims=True)
