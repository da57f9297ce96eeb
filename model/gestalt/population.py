"""A population of cells with Gaussian tuning (eqs. 3.4 to 3.8). Lengths are in distances between cells."""

import math

import numpy as np

from model.arrays import Array

FAINTEST = -30.0  # log activity; further down, subnormal floats would slow every product


class Population:
    def __init__(self, centres: Array, breadth: float, as_density: bool) -> None:
        """`centres` is (cells, axes), and `breadth` the variance ζ."""
        self.centres = centres.astype(np.float32)
        self.breadth = breadth
        log_height = -centres.shape[1] / 2 * math.log(2 * math.pi * breadth) if as_density else 0
        # -|value - centre|² / 2ζ, multiplied out, so that all cells are one matrix product.
        self.weights = self.centres.T / np.float32(breadth)  # (axes, cells)
        self.thresholds = np.vecdot(self.centres, self.centres) / np.float32(2 * breadth) - log_height

    def activity(self, value: Array) -> Array:
        """(..., axes) to (..., cells)."""
        flat = value.reshape(-1, value.shape[-1])
        drive = flat @ self.weights
        drive -= self.thresholds
        drive -= np.vecdot(flat, flat)[:, None] / np.float32(2 * self.breadth)
        np.maximum(drive, FAINTEST, out=drive)
        return np.exp(drive, out=drive).reshape(*value.shape[:-1], len(self.centres))

    def slope(self, value: Array, activity: Array, by_activity: Array) -> Array:
        """A loss's derivative by the value (..., axes), from that by the activity (..., cells)."""
        weighted = by_activity * activity
        return (weighted @ self.centres - weighted.sum(axis=-1, keepdims=True) * value) / self.breadth
