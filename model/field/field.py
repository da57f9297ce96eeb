"""Giese's field over view φ and snapshot θ, with H the step function and r the snapshot neurons' rates:

τ_u du/dt = -u - h + w * H(u) + s + c_v·v - c_a·a + ξ,    s = m * (r / (1 + c_b·b))
τ_a da/dt = -a + [u]+    firing-rate fatigue
τ_b db/dt = -b + r       input fatigue
τ_v dv/dt = -v + s       spike-rate adaptation
τ_z dz/dt = -z + ∫ [u]+ dθ    the motion-pattern neuron of each view

c_v, c_a and c_b are fitted (adaptation.py). w, m, τ_u and τ_v come from a search, on the idealised input and
on training people, for a field that is selective for order and still lets an onset peak through. The other
values are simply chosen. ξ is an Ornstein-Uhlenbeck process, smoothed over the lattice.
"""

from math import expm1, sqrt

import numpy as np

from model.arrays import Array
from model.field.lattice import Convolution, Lattice, bump
from model.settings.field import FieldSettings

STEP = 0.005  # s
SPIKE_TAU, NOISE_TAU, PATTERN_TAU = 0.1, 0.1, 0.1  # s

# Sharpnesses k of V(x; k). Snapshot tuning and pooling together make an input as sharp as 8.
KERNEL_SNAPSHOT, KERNEL_VIEW, NOISE_SMOOTHING = 6, 8, 10
SNAPSHOT_TUNING, POOLING, UNPOOLED_TUNING, VIEW_TUNING = 24, 12, 8, 10


def kernel(settings: FieldSettings, lattice: Lattice) -> Array:
    """w: excitation of the snapshots that come next, in nearby views, and inhibition of all."""
    ahead = bump(lattice.theta - np.radians(settings.asymmetry), KERNEL_SNAPSHOT)
    return settings.excitation * ahead * bump(lattice.phi, KERNEL_VIEW) - settings.inhibition


def snapshot_tuning(settings: FieldSettings) -> float:
    return SNAPSHOT_TUNING if settings.pooling else UNPOOLED_TUNING


def synapses(settings: FieldSettings, lattice: Lattice) -> Array:
    """m, scaled so that one snapshot, shown to fresh synapses, gives an input that peaks at 1."""
    reach = bump(lattice.theta, POOLING) if settings.pooling else lattice.theta == 0
    peak = reach @ bump(lattice.theta, snapshot_tuning(settings))
    return reach / peak * (lattice.phi == 0)


def fatigues(settings: FieldSettings) -> tuple[float, float]:
    """c_a and c_b."""
    return (
        settings.rate_fatigue * (settings.fatigue in ("firing rate", "both")),
        settings.input_fatigue * (settings.fatigue in ("input", "both")),
    )


class NeuralField:
    """Its variables are (trials, views, snapshots)."""

    def __init__(
        self, settings: FieldSettings, lattice: Lattice, trials: int = 1, seed: int = 0, step: float = STEP
    ) -> None:
        self.lattice = lattice
        self.seconds = step
        self.random = np.random.default_rng(seed)
        self.u = np.full((trials, *lattice.shape), -settings.threshold, np.float32)
        self.s = np.zeros_like(self.u)
        self.a = np.zeros_like(self.u)
        self.b = np.zeros_like(self.u)
        self.v = np.zeros_like(self.u)
        self.xi = np.zeros_like(self.u)
        self.z = np.zeros((trials, lattice.views))
        smoothing = bump(lattice.theta, NOISE_SMOOTHING) * bump(lattice.phi, NOISE_SMOOTHING)
        self.smooth = Convolution(smoothing / np.linalg.norm(smoothing))  # keeps the variance at 1
        self.tune(settings)

    def tune(self, settings: FieldSettings) -> None:
        """Takes other settings, and keeps the activity."""
        self.settings = settings
        self.lateral = Convolution(kernel(settings, self.lattice) * self.lattice.cell)
        self.pool = Convolution(settings.strength * synapses(settings, self.lattice))
        self.c_a, self.c_b = fatigues(settings)

    def step(self, r: Array) -> None:
        """One step, with the snapshot neurons firing at rates r from 0 to 1."""
        settings = self.settings
        r = r.astype(np.float32, copy=False)
        self.s = self.pool(r / (1 + self.c_b * self.b))
        active = (self.u > 0).astype(np.float32)  # H(u)
        drive = self.lateral(active) + self.s - settings.threshold
        drive -= settings.spike_adaptation * self.v + self.c_a * self.a
        if settings.noise:
            drive += settings.noise * self._noise()
        self._relax(self.u, drive, settings.tau)
        rate = self.rate
        self._relax(self.a, rate, settings.fatigue_tau)
        self._relax(self.b, r, settings.fatigue_tau)
        self._relax(self.v, self.s, SPIKE_TAU)
        self._relax(self.z, rate.sum(axis=-1) * self.lattice.cell, PATTERN_TAU)

    @property
    def rate(self) -> Array:
        """[u]+"""
        return np.maximum(self.u, 0)

    def _relax(self, value: Array, target: Array, tau: float) -> None:
        """τ dx/dt = -x + target, solved exactly over one step."""
        value -= expm1(-self.seconds / tau) * (target - value)

    def _noise(self) -> Array:
        """An Ornstein-Uhlenbeck process of variance 1 at each neuron, correlated between neighbours."""
        kept = 1 + expm1(-self.seconds / NOISE_TAU)
        self.xi *= kept
        self.xi += sqrt(1 - kept**2) * self.random.standard_normal(self.xi.shape, np.float32)
        return self.smooth(self.xi)
