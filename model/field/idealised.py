"""The poster's idealised input: a peak that travels through the snapshots."""

import numpy as np

from model.arrays import Array
from model.field.field import VIEW_TUNING, snapshot_tuning
from model.field.lattice import Lattice, bump
from model.settings.field import FieldSettings
from model.settings.run import RunSettings

FRAGMENT = 0.36  # s
SHUFFLED_FRAMES = 20  # in a cycle
POSTER_AZIMUTH = np.pi / 4


def as_played(settings: RunSettings) -> FieldSettings:
    """The idealised input runs backward or shuffled when the dots do."""
    order = {"backward": "reversed", "shuffled": "shuffled"}.get(settings.stimulus.play)
    return settings.field.model_copy(update={"play": order}) if order else settings.field


def phase(settings: FieldSettings, time: float) -> float:
    """The snapshot θ on show."""
    cycles = time / settings.cycle
    match settings.play:
        case "reversed":
            cycles = -cycles
        case "shuffled":
            order = np.random.default_rng(int(cycles)).permutation(SHUFFLED_FRAMES)
            cycles = order[int(cycles % 1 * SHUFFLED_FRAMES)] / SHUFFLED_FRAMES
        case "fragment":
            cycles = time % FRAGMENT / settings.cycle
        case "still":
            cycles = 0.5
    return 2 * np.pi * cycles


def shading(settings: FieldSettings, lattice: Lattice) -> Array:
    """(views, 1): the share of its input that a depth cue leaves to each view."""
    return np.minimum(1 + settings.bias * lattice.facing, 1)


def seen_views(settings: FieldSettings, lattice: Lattice, azimuth: float = POSTER_AZIMUTH) -> Array:
    """(views, 1): flat dots fit the true azimuth and its twin at 180° - φ equally well."""
    if lattice.views == 1:
        return np.ones((1, 1))
    twins = np.array([azimuth, np.pi - azimuth])
    facing = np.sign(np.cos(twins).round(9))  # (2,)
    shaded = np.minimum(1 + settings.bias * facing, 1)
    tuning = bump(lattice.phi - twins, VIEW_TUNING)  # (views, 2)
    return (shaded * tuning).max(axis=1, keepdims=True)


def seen_snapshots(settings: FieldSettings, lattice: Lattice, theta: Array | float) -> Array:
    """(snapshots,): the rates that one snapshot evokes. Times `seen_views`, this is r."""
    return bump(lattice.theta - theta, snapshot_tuning(settings))
