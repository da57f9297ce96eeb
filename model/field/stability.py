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
        return np.fft.ifft(np.fft.fft(values) / (1 - 1j * tau * speed(settings) * waves)).real

    r = seen_views(settings, lattice) * seen_snapshots(settings, lattice, 0)
    tired = r / (1 + fatigues(settings)[1] * lagging(r, settings.fatigue_tau))
    s = np.fft.ifft2(np.fft.fft2(tired) * np.fft.fft2(settings.strength * synapses(settings, lattice))).real
    return s - settings.spike_adaptation * lagging(s, SPIKE_TAU)


def moving_frame(settings: FieldSettings, lattice: Lattice) -> MovingFrame:
    w = kernel(settings, lattice) * (BAND if lattice.views == 1 else 1)
    drive = steady_input(settings, lattice) - settings.threshold
    return MovingFrame(w, drive, settings.tau * speed(settings))


def locked_pulse(settings: FieldSettings) -> Pulse | None:
    """A stable pulse at the favoured view; else the least unstable one; else none."""
    lattice = LATTICES[settings.dimensions]
    frame = moving_frame(settings, lattice)
    view = 0 if lattice.views == 1 else POSTER_AZIMUTH if settings.bias >= 0 else np.pi - POSTER_AZIMUTH
    unstable = []
    for edge in frame.pulses((np.array([view, lag]), radius) for lag in LAGS for radius in RADII):
        pulse = Pulse(edge, frame.growths(edge) / settings.tau, frame.equivalent_growths(edge) / settings.tau)
        if pulse.stable:
            return pulse
        unstable.append(pulse)
    return min(unstable, key=lambda pulse: pulse.growths[0].real, default=None)
