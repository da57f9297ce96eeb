"""Stands the dots upright for the snapshot neurons, which know no tilted body."""

from model.arrays import Array
from model.geometry import standing_turn


def upright_turn(rotation: Array, flat: bool) -> Array:
    """(3, 3): the least turn that takes the tilt out of a body that is seen under that perspective.

    It leaves the side from which the body is seen, which is the field's to find. Flat dots can only be turned
    within the picture, and by the same angle for both of their readings.
    """
    up = rotation[1]  # the body's own, as it is seen
    return standing_turn(up * [1, 1, not flat])
