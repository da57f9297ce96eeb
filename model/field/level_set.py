"""Pulses of an Amari field that travel with their input, and their stability, from the pulse's edge alone.

In the moving frame y = θ - vt, a pulse is a solution of U = G(·, 0) * H(U) + S - h, where

    G(y, λ) = ∫₀^∞ exp(-(1 + τλ) r) w(y + τvr) dr

and G(·, 0) is the poster's equivalent kernel. A perturbation that grows as exp(λt) exists where

    det(K(λ) - I) = 0,    K_jk = G(r_j - r_k, λ) d_k / |∇U(r_k)|

over points r_k on the edge, with arc lengths d_k. In one dimension the edge is two points, and this is
Xie and Giese's [G(0,λ) - c₁][G(0,λ) - c₂] = G(a,λ) G(-a,λ). All functions are held as Fourier series,
in which G is a division. Points are (φ, θ).
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from model.arrays import Array
from model.field.lattice import wrapped

EDGE_POINTS = 32
NEGLIGIBLE = 1e-3  # of the kernel's strongest wave


@dataclass(frozen=True)
class Edge:
    """The boundary of an active region, as its distance from a centre in evenly spread directions."""

    centre: Array  # (2,)
    radii: Array  # (points,); two of them in one dimension

    @property
    def dims(self) -> int:
        return 1 if len(self.radii) == 2 else 2

    @cached_property
    def directions(self) -> Array:
        angles = np.linspace(0, 2 * np.pi, len(self.radii), endpoint=False)
        return np.column_stack([np.sin(angles), np.cos(angles)]).round(15)

    @cached_property
    def points(self) -> Array:
        return self.centre + self.radii[:, None] * self.directions

    @property
    def sweeps(self) -> Array:
        """The area that each point adds as it moves outward by 1."""
        return np.ones(2) if self.dims == 1 else self.radii * 2 * np.pi / len(self.radii)

    @property
    def size(self) -> float:
        """The region's width or area."""
        return float(self.radii @ self.sweeps / self.dims)

    @property
    def normals(self) -> Array:
        """(points, 2): n·d, the outward normal times the arc length."""
        if self.dims == 1:
            return self.directions
        count = len(self.radii)
        waves = np.arange(count // 2 + 1)
        turning = np.fft.irfft(1j * waves * np.fft.rfft(self.radii))  # (points,) the radius's derivative
        sideways = self.directions[:, ::-1] * [1, -1]  # (points, 2)
        normals = self.radii[:, None] * self.directions - turning[:, None] * sideways
        return normals * 2 * np.pi / count

    def moved(self, outward: Array) -> "Edge":
        """With other radii, and the centre kept in the middle."""
        radii = self.radii + outward
        shift = self.dims * radii @ self.directions / len(radii)
        return Edge(self.centre + shift, radii - self.directions @ shift)


class MovingFrame:
    """Takes w and S - h sampled as (views, snapshots) over the whole torus, and τv."""

    def __init__(self, kernel: Array, drive: Array, travel: float) -> None:
        views, snapshots = kernel.shape
        self.k_phi = np.fft.fftfreq(views, 1 / views)
        self.k_theta = np.fft.fftfreq(snapshots, 1 / snapshots)
        grid = np.meshgrid(self.k_phi, self.k_theta, indexing="ij")
        self.waves = np.stack(grid, axis=-1)  # (views, snapshots, 2)
        self.leak = 1 - 1j * travel * self.k_theta  # (snapshots,)
        self.w = np.fft.fft2(kernel, norm="forward")  # (views, snapshots), like every series
        self.drive = np.fft.fft2(drive, norm="forward")
        self.dims = 1 if len(kernel) == 1 else 2

    def pulses(self, guesses: Iterable[tuple[Array, float]]) -> Iterator[Edge]:
        """The different pulses that Newton's method finds from these centres and radii."""
        count = 2 if self.dims == 1 else EDGE_POINTS
        found: list[Edge] = []
        for centre, radius in guesses:
            edge = self._solved(Edge(centre, np.full(count, radius)))
            if edge and not any(_same(edge, other) for other in found) and self._is_alone(edge):
                found.append(edge)
                yield edge

    def profile(self, edge: Edge) -> Array:
        """U, sampled like the kernel."""
        return np.fft.ifft2(self._potential(edge), norm="forward").real

    def heights(self, edge: Edge) -> Array:
        """U along the edge, which is 0 for a pulse."""
        return self._at(edge, self._potential(edge))

    def coupling(self, edge: Edge, growth: complex = 0) -> Array:
        """K, at τλ = growth. Along a radius, d / |∇U| is the area swept over the slope."""
        slopes = self._slopes(edge, self._potential(edge))  # (points,)
        return self._between(edge, growth) * edge.sweeps / -slopes

    def equivalent_growths(self, edge: Edge) -> Array:
        """τλ = μ - 1 for the eigenvalues μ of K(0), as on the poster. Exact at rest, or where λ = 0."""
        return _leading(np.linalg.eigvals(self.coupling(edge)) - 1)

    def growths(self, edge: Edge) -> Array:
        """The roots τλ of det(K(λ) - I), fastest first. The pulse is stable if all have Re < 0.

        They are the eigenvalues of the linearised field among the kernel's waves, so none is missed,
        as some would be by a search from starting points.
        """
        strongest = abs(self.w.ravel()[1:]).max()  # of all but the constant
        kept = abs(self.w) > NEGLIGIBLE * strongest  # (views, snapshots)
        at_edge = np.exp(1j * edge.points @ self.waves[kept].T)  # (points, waves)
        gains = edge.sweeps / -self._slopes(edge, self._potential(edge))  # (points,)
        feedback = self.w[kept][:, None] * (at_edge.conj().T * gains) @ at_edge  # (waves, waves)
        leak = np.broadcast_to(self.leak, kept.shape)[kept]  # (waves,)
        linearised = feedback - np.diag(leak)
        # eigvals would hold the interpreter's lock throughout, and freeze the window; eig lets go of it.
        return _leading(np.linalg.eig(linearised).eigenvalues)

    def _potential(self, edge: Edge) -> Array:
        """U's series. The divergence theorem turns each wave's integral over the region into a flux."""
        along_phi, along_theta = self._waves_at(edge.points)
        fluxes = [(along_phi.conj().T * normal) @ along_theta.conj() for normal in edge.normals.T]
        flux = np.stack(fluxes, axis=-1)  # (views, snapshots, 2)
        squared = np.maximum((self.waves**2).sum(axis=-1), 1)  # |k|²
        region = 1j * (flux * self.waves).sum(axis=-1) / squared  # the series of H(U)
        region[0, 0] = edge.size
        return (self.w * region + self.drive) / self.leak

    def _solved(self, edge: Edge) -> Edge | None:
        for _ in range(30):
            potential = self._potential(edge)
            heights = self._at(edge, potential)  # (points,)
            slopes = self._slopes(edge, potential)
            if abs(heights).max() < 1e-7:
                return edge if slopes.max() < 0 else None
            jacobian = self._between(edge, 0).real * edge.sweeps + np.diag(slopes)
            outward = -np.linalg.lstsq(jacobian, heights)[0]
            excess = abs(outward).max() / (0.4 * edge.radii.mean())  # over the longest step allowed
            edge = edge.moved(outward / max(1, excess))
            if not 0.01 < edge.radii.min() <= edge.radii.max() < np.pi:
                break
        return None

    def _is_alone(self, edge: Edge) -> bool:
        """Whether U is above 0 inside the edge and nowhere else, to within one sample."""
        above = self.profile(edge) > 0
        spacing = 2 * np.pi / np.array(above.shape)
        places = np.moveaxis(np.indices(above.shape), 0, -1) * spacing  # (views, snapshots, 2)
        offsets = wrapped(places - edge.centre)
        nearest = (offsets @ edge.directions.T).argmax(axis=-1)  # (views, snapshots): a point of the edge
        beyond = np.linalg.norm(offsets, axis=-1) - edge.radii[nearest]
        agrees = above == (beyond < 0)
        return bool(agrees[abs(beyond) > spacing[1]].all())

    def _waves_at(self, points: Array) -> tuple[Array, Array]:
        along_phi = np.exp(1j * points[:, :1] * self.k_phi)  # (points, views)
        along_theta = np.exp(1j * points[:, 1:] * self.k_theta)  # (points, snapshots)
        return along_phi, along_theta

    def _at(self, edge: Edge, series: Array) -> Array:
        """(points,) the series' sum along the edge."""
        along_phi, along_theta = self._waves_at(edge.points)
        return (along_phi @ series * along_theta).sum(axis=1).real

    def _slopes(self, edge: Edge, potential: Array) -> Array:
        """(points,) of U, along each radius."""
        derivatives = [self._at(edge, 1j * self.waves[..., axis] * potential) for axis in range(2)]
        gradient = np.transpose(derivatives)  # (points, 2)
        return (gradient * edge.directions).sum(axis=1)

    def _between(self, edge: Edge, growth: complex) -> Array:
        """(points, points): G(r_j - r_k, λ)."""
        along_phi, along_theta = self._waves_at(edge.points)
        between_phi = along_phi[:, None] * along_phi.conj()  # (points, points, views)
        between_theta = along_theta[:, None] * along_theta.conj()  # (points, points, snapshots)
        series = self.w / (self.leak + growth)
        return (between_phi @ series * between_theta).sum(axis=-1)


def _same(edge: Edge, other: Edge) -> bool:
    return abs(wrapped(edge.points - other.points)).max() < 0.02


def _leading(growths: Array) -> Array:
    return growths[np.argsort(-growths.real, kind="stable")].astype(complex)
