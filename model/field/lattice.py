"""The torus of view φ and snapshot θ. Arrays end in (views, snapshots); a 1D field has one view."""

from dataclasses import dataclass

import numpy as np

from model.arrays import Array

# The 1D field stands for a band of views as wide as a pulse, so that one kernel serves both fields.
BAND = 0.7  # rad


def bump(angle: Array | float, sharpness: float) -> Array:
    """V(x; k) = exp(k (cos x - 1))."""
    return np.exp(sharpness * (np.cos(angle) - 1))


def wrapped(angle: Array | float) -> Array:
    """The same angle, from -π to π."""
    return (np.asarray(angle) + np.pi) % (2 * np.pi) - np.pi


@dataclass(frozen=True)
class Lattice:
    views: int = 24
    snapshots: int = 40

    @property
    def shape(self) -> tuple[int, int]:
        return self.views, self.snapshots

    @property
    def theta(self) -> Array:
        """(snapshots,)"""
        return np.arange(self.snapshots) * (2 * np.pi / self.snapshots)

    @property
    def phi(self) -> Array:
        """(views, 1): the body's azimuth. At 0 it faces the viewer."""
        return np.arange(self.views)[:, None] * (2 * np.pi / self.views)

    @property
    def facing(self) -> Array:
        """(views, 1): 1 for a body that faces the viewer, -1 for one that faces away, 0 side-on."""
        return np.sign(np.cos(self.phi).round(9))

    @property
    def cell(self) -> float:
        """The area of one neuron."""
        width = BAND if self.views == 1 else 2 * np.pi / self.views
        return 2 * np.pi / self.snapshots * width


class Convolution:
    """Circular convolution with (views, snapshots) weights, whose zero offset is at [0, 0].

    Our kernels are sums of one or two separable terms. On so small a lattice, two matrix
    products for each term are several times as fast as a Fourier transform.
    """

    def __init__(self, weights: Array) -> None:
        over_views, gains, over_snapshots = np.linalg.svd(weights, full_matrices=False)
        self.terms = []
        for term in np.flatnonzero(gains >= 1e-6 * gains[0]):
            left = _circulant(gains[term] * over_views[:, term])  # (views, views)
            right = _circulant(over_snapshots[term]).T.copy()  # (snapshots, snapshots)
            self.terms.append((left, right))

    def __call__(self, values: Array) -> Array:
        first, *others = (left @ values @ right for left, right in self.terms)
        return sum(others, first)


def _circulant(column: Array) -> Array:
    index = np.arange(len(column))
    return column[index[:, None] - index].astype(np.float32)
