"""Snapshot neurons: each has learned how one posture looks from one side, as flat dots without names."""

import numpy as np

from model.arrays import Array
from model.field.field import snapshot_tuning, synapses
from model.field.lattice import Convolution, Lattice, bump
from model.geometry import euler_matrix, unit
from model.motion.canonical import mirrored
from model.motion.motion import Motion
from model.motion.resampling import resampled
from model.settings.field import FieldSettings

# Lengths on the retina are standard deviations of the dots' height: about 45 cm for a standing adult.
BLUR = 0.13
ACROSS = np.linspace(-1.35, 1.35, 16)
UP = np.linspace(-2.1, 1.9, 23)
COMPETITION = 0.015  # a match worse by this much gets 1/e of the response
STRANGE, FAMILIAR = 0.6, 0.8  # the best match at which the neurons begin to respond, and respond fully
VIEW_TUNING = 4  # broader than the idealised input's, since a new person's best view wavers,
PEAK = 0.92  # and lower, to make up for that
FEWEST_DOTS = 2
SYMMETRIC = 0.5  # a movement is, if it differs from its mirror image by less than this share of its amplitude


class SnapshotNeurons:
    """They see postures only, so any preference for an order of frames is the field's."""

    def __init__(self, cycle: Motion, settings: FieldSettings, lattice: Lattice) -> None:
        self.lattice = lattice
        postures = snapshots_of(cycle, lattice.snapshots)  # (snapshots, points, dims)
        if cycle.dims == 3:
            turns = euler_matrix(lattice.phi * [0, 1, 0])  # (views, 3, 3)
            seen = (postures @ turns[:, None].mT)[..., :2]  # (views, snapshots, points, 2)
        else:  # a flat recording shows one view, and the neurons of the others stay silent
            recorded = lattice.phi[..., None, None] % np.pi == 0  # (views, 1, 1, 1)
            seen = np.where(recorded, postures, np.nan)
        pictures = unit(np.nan_to_num(picture(seen)))  # (views, snapshots, pixels)
        self.pictures = pictures.reshape(lattice.views * lattice.snapshots, -1)
        self.tune(settings)

    def tune(self, settings: FieldSettings) -> None:
        tuning = bump(self.lattice.theta, snapshot_tuning(settings)) * bump(self.lattice.phi, VIEW_TUNING)
        self.spread = Convolution(tuning)
        self.pool = Convolution(synapses(settings, self.lattice))

    def match(self, dots: Array) -> Array:
        """(views, snapshots): the cosine between each learned picture and that of (slots, dims) dots."""
        flat = dots[np.isfinite(dots[:, 0]), :2]
        if len(flat) < FEWEST_DOTS:
            return np.zeros(self.lattice.shape, np.float32)
        return (self.pictures @ unit(picture(flat))).reshape(self.lattice.shape)

    def rates(self, dots: Array) -> Array:
        """(views, snapshots): r, from 0 to 1.

        Rates are normalised, so that every familiar posture gives the field an input of the same peak.
        Postures that change slowly would otherwise drive it hardest, in whatever order they came.
        """
        match = self.match(dots)
        best = float(match.max())
        rates = self.spread(np.exp((match - best) / COMPETITION))
        familiarity = min(max((best - STRANGE) / (FAMILIAR - STRANGE), 0), 1)
        return rates * (PEAK * familiarity / self.pool(rates).max())


def snapshots_of(cycle: Motion, count: int) -> Array:
    """(count, points, dims): postures at even steps through the cycle.

    A walk or a jumping jack is averaged with its mirror image. One person's limp would otherwise
    tell apart two views that look the same for walkers in general.
    """
    phases = np.arange(len(cycle)) / len(cycle)
    postures = resampled(cycle.positions, phases, np.arange(count) / count)
    amplitude = postures.std(axis=0).mean()
    image = mirrored(postures, cycle.points)
    for twin in (image, np.roll(image, count // 2, axis=0)):  # in step, or half a cycle later
        if (postures - twin).std(axis=0).mean() <= SYMMETRIC * amplitude:
            return (postures + twin) / 2
    return postures


def picture(dots: Array) -> Array:
    """(..., dots, 2) to (..., pixels): the dots blurred on a retina, whatever their order, place and size."""
    dots = dots - dots.mean(axis=-2, keepdims=True)
    height = np.sqrt((dots[..., 1:] ** 2).mean(axis=-2, keepdims=True))  # (..., 1, 1)
    dots /= height + 1e-9
    across = np.exp(-0.5 * ((dots[..., :1] - ACROSS) / BLUR) ** 2)  # (..., dots, columns)
    up = np.exp(-0.5 * ((dots[..., 1:] - UP) / BLUR) ** 2)  # (..., dots, rows)
    # The constant keeps the far tails from becoming subnormal numbers, which are slow to multiply.
    retina = up.mT @ across + 1e-9  # (..., rows, columns)
    return retina.reshape(*dots.shape[:-2], -1).astype(np.float32)
