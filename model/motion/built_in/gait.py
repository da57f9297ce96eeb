"""A walk as a Fourier series of every joint angle, averaged over people."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.signal import find_peaks
from scipy.spatial.transform import Rotation

from model.arrays import Array
from model.motion.built_in.figure import RATE, Curves, Figure, columns, lowest, tracks
from model.motion.joints import mirror_order

HARMONICS = np.arange(7)
STRIDES = 4  # in the file
SOLE = 0.3  # the lowest joint's height above the floor
MIRRORED = ("tx", "ry", "rz")  # the channels that change sign in a mirror


def average_gait(walks: Sequence[tuple[Figure, Array]], figure: Figure) -> Curves:
    strides = [stride for links, values in walks for stride in _strides(links, values)]
    frames = 2 * round(np.median([len(stride["root", "tz"]) for stride in strides]) / 2)
    series = {column: np.mean([_series(s[column]) for s in strides], axis=0) for column in columns(figure)}

    # Each side does what the other did half a stride before.
    names = [link.name for link in figure]
    twins = dict(zip(names, (names[index] for index in mirror_order(names)), strict=True))
    waves = np.exp(2j * np.pi * np.outer(np.arange(STRIDES * frames) / frames, HARMONICS))
    curves = {}
    for (bone, channel), own in series.items():
        twin = series[twins[bone], channel] * (-1.0) ** HARMONICS * (-1 if channel in MIRRORED else 1)
        curves[bone, channel] = (waves @ (own + twin) / 2).real

    # The speed is that at which the standing foot stays where it is.
    foot = tracks(figure, curves)["lfoot"]
    standing = slice(round(0.15 * frames), round(0.45 * frames))
    speed = -np.diff(foot[standing, 2]).mean()
    curves["root", "tz"] += speed * (np.arange(len(foot)) - len(foot) / 2)
    curves["root", "ty"] += SOLE - np.median(lowest(figure, curves))
    return curves


def _strides(figure: Figure, values: Array) -> list[Curves]:
    """From one left heel strike to the next, turned to walk along z, and with the steady travel taken out."""
    curves = dict(zip(columns(figure), values.T, strict=True))
    track = tracks(figure, curves)
    way = track["root"][-1] - track["root"][0]
    strikes, _ = find_peaks((track["ltibia"] - track["root"]) @ way, height=0, distance=0.7 * RATE)
    turn = Rotation.from_rotvec([0, -np.arctan2(way[0], way[2]), 0])
    angles = (turn * Rotation.from_euler("xyz", values[:, 3:6], degrees=True)).as_euler("xyz", degrees=True)
    values = np.hstack([turn.apply(values[:, :3]), angles, values[:, 6:]])
    strides = []
    for start, stop in pairwise(strikes):
        stride = values[start : stop + 1] - np.linspace(0, values[stop] - values[start], stop + 1 - start)
        stride[:, 3:] += (values[stop, 3:] - values[start, 3:]) / 2  # keeps the angles' means
        stride[:, :3] -= stride[:, :3].mean(axis=0)
        strides.append(dict(zip(columns(figure), stride[:-1].T, strict=True)))
    return strides


def _series(curve: Array) -> Array:
    return np.fft.rfft(curve)[HARMONICS] / len(curve) * np.where(HARMONICS, 2, 1)
