"""Stands the dots upright for the snapshot neurons, which know no tilted body."""

import numpy as np

from model.arrays import Array
from model.geometry import turn_matrix, unit


def upright_turn(rotation: Array, flat: bool) -> Array:
    """(3, 3): the least turn that takes the tilt out of a body that is seen under that perspective.

    It leaves the side from which the body is seen, which is the field's to find. Flat dots can only be turned
    within the picture, and by the same angle for both of their readings.
    """
    x, y, z = rotation[1]  # the body's own up, as it is seen
    axis = np.array([0 if flat else -z, 0, x])  # up × (0, 1, 0)
    sine = np.linalg.norm(axis)
    if sine < 1e-6:  # upright or upside down: any level axis would do
        axis = np.array([0.0, 0, 1])
    return turn_matrix(np.arctan2(sine, y) * unit(axis))
