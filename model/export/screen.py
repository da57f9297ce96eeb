"""Where the dots of a stimulus lie in its picture, and that picture."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from model.arrays import Array
from model.errors import GestaltError
from model.settings.export import DisplaySettings
from model.stimulus.stimulus import Stimulus

FIELD_SHARE = 1.5  # the usual field, in lengths of the unperturbed motion
MARGIN = 1.1  # around dots that need more


class Screen(NamedTuple):
    """The dots are seen from +z, without perspective, and the centre is in the middle of the picture."""

    centre_x: float
    centre_y: float
    pixels_per_cm: float
    dot: float  # px


def fit_screen(stimulus: Stimulus, frames: Iterable[Array], display: DisplaySettings) -> Screen:
    """`frames` are the (dots, dims) that the stimulus will show."""
    low = high = np.full(2, np.nan)
    for points in frames:
        low = np.fmin.reduce([low, *points[:, :2]])
        high = np.fmax.reduce([high, *points[:, :2]])
    low, high = np.nan_to_num([low, high])
    # The centre and the usual field ignore the perturbation, or they would undo a shift or a size.
    box = stimulus.playlist.box  # (2, dims) around the unperturbed motion
    if stimulus.settings.travel:
        centre = (low + high) / 2
    elif stimulus.dims == 2:
        centre = box.mean(axis=0)[:2]
    else:
        centre = np.zeros(2)
    body = np.ptp(box, axis=0).max()
    reach = np.maximum(high - centre, centre - low)
    reach = reach * [display.height / display.width, 1]  # as the height that each axis needs
    field = display.field or max(FIELD_SHARE * body, 2 * MARGIN * reach.max()) or 1
    pixels_per_cm = display.height / field
    if display.body_degrees:
        if display.field:
            raise GestaltError("field and body_degrees both set the scale; give one of them")
        pixels_per_cm = display.pixels(display.body_degrees, display.width) / (body or 1)
        if body * pixels_per_cm > display.height:
            raise GestaltError(
                f"body_degrees: a body of {display.body_degrees:g}° is taller than the picture"
            )
    dot = display.pixels(display.dot_degrees, display.width) if display.dot_degrees else display.dot
    x, y = centre.round(6).tolist()
    return Screen(x, y, round(float(pixels_per_cm), 6), dot)


def draw_dots(positions: Array, screen: Screen, display: DisplaySettings) -> Array:
    """White discs on black. Their soft edges place them to a fraction of a pixel."""
    picture = np.zeros((display.height, display.width), np.uint8)
    offsets = positions[:, :2] - [screen.centre_x, screen.centre_y]  # (dots, 2) in cm
    offsets = offsets * [1, -1] * screen.pixels_per_cm  # in pixels, with y down
    centres = offsets + np.divide(display.size, 2)
    centres = centres[np.isfinite(centres).all(axis=1)]
    radius = screen.dot / 2 + 0.5
    corners = np.clip([centres - radius, centres + radius + 1], 0, display.size).astype(int)  # (2, dots, 2)
    middles = np.arange(max(display.size)) + 0.5  # of the pixels
    for (x, y), (left, top), (right, bottom) in zip(centres.tolist(), *corners.tolist(), strict=True):
        distance = np.hypot(middles[left:right] - x, middles[top:bottom, None] - y)
        disc = 255 * np.minimum(radius - distance, 1)
        patch = picture[top:bottom, left:right]
        patch[:] = np.maximum(patch, disc)
    return picture
