"""Whether the field, with given settings, has a stable pulse locked to the idealised input.

As on the poster, noise and firing-rate fatigue are left out. Input fatigue and spike-rate adaptation
act on the input alone, so they are part of the analysis.
"""

from dataclasses import dataclass

import numpy as np

from model.arrays import Array
from model.field.field import SPIKE_TAU, fatigues, kernel, synapses
from model.field.idealised import POSTER_AZIMUTH, seen_snapshots, seen_views
from model.field.lattice import BAND, Lattice
from model.field.level_set import Edge, MovingFrame
from model.settings.field import FieldSettings

LATTICES = {"1D": Lattice(1, 128), "2D": Lattice(40, 48)}  # enough samples for every wave that counts
LAGS, RADII = (0.1, -0.15, -0.4), (0.45, 0.9, 0.2)  # rad: where the search for pulses starts


@dataclass(frozen=True)
class Pulse:
    edge: Edge  # in the moving frame, where the input peaks at θ = 0
    growths: Array  # λ in 1/s, fastest first
    equivalent_growths: Array  # the poster's approximation to them

    @property
    def stable(self) -> bool:
        return bool(self.growths[0].real < 0)


def analysed_settings(settings: FieldSettings, learned_cycle: float) -> FieldSettings:
    """The settings to analyse. Dots count as forward play, and what cannot matter is made alike."""
    dots = {"play": "forward", "cycle": learned_cycle} if settings.drive == "dots" else {}
    alike = {"drive": "idealised", "learned_from": "loaded motion", "noise": 0, "rate_fatigue": 0}
    return settings.model_copy(update={**alike, **dots})


def speed(settings: FieldSettings) -> float:
    """v, in rad/s. Shuffled play and the fragment have no moving frame, and count as forward."""
    return {"reversed": -1, "still": 0}.get(settings.play, 1) * 2 * np.pi / settings.cycle


def steady_input(settings: FieldSettings, lattice: Lattice) -> Array:
    """s + c_v·v in the moving frame, once the input has adapted."""
    waves = np.fft.fftfreq(lattice.snapshots, 1 / lattice.snapshots)

    def lagging(values: Array, tau: float) -> Array:
        """The x of τ dx/dt = -x + values, once it travels along with them."""
        leak = 1 - 1j * tau * speed(settings) * waves  # (snapshots,)
        return np.fft.ifft(np.fft.fft(values) / leak).real

    _, c_b = fatigues(settings)
    r = seen_views(settings, lattice) * seen_snapshots(settings, lattice, 0)  # (views, snapshots)
    b = lagging(r, settings.fatigue_tau)
    tired = r / (1 + c_b * b)
    m = settings.strength * synapses(settings, lattice)
    s = np.fft.ifft2(np.fft.fft2(tired) * np.fft.fft2(m)).real
    v = lagging(s, SPIKE_TAU)
    return s - settings.spike_adaptation * v


def moving_frame(settings: FieldSettings, lattice: Lattice) -> MovingFrame:
    w = kernel(settings, lattice) * (BAND if lattice.views == 1 else 1)
    drive = steady_input(settings, lattice) - settings.threshold
    return MovingFrame(w, drive, settings.tau * speed(settings))


def locked_pulse(settings: FieldSettings) -> Pulse | None:
    """A stable pulse at the favoured view; else the least unstable one; else none."""
    lattice = LATTICES[settings.dimensions]
    frame = moving_frame(settings, lattice)
    view = POSTER_AZIMUTH if settings.bias >= 0 else np.pi - POSTER_AZIMUTH
    if lattice.views == 1:
        view = 0
    guesses = [(np.array([view, lag]), radius) for lag in LAGS for radius in RADII]
    unstable = []
    for edge in frame.pulses(guesses):
        growths = frame.growths(edge) / settings.tau
        equivalent_growths = frame.equivalent_growths(edge) / settings.tau
        pulse = Pulse(edge, growths, equivalent_growths)
        if pulse.stable:
            return pulse
        unstable.append(pulse)
    return min(unstable, key=lambda pulse: pulse.growths[0].real, default=None)
