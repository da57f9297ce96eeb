"""A first idea of a video's dots: their shade and their size. Ordinary footage is told from them here."""

from collections.abc import Sequence

import numpy as np

from model.arrays import Array
from model.motion.video.blobs import FAINT, Blobs, Patches
from model.motion.video.finder import SMALLEST, SPARSE, Shade, difference

LEAST_NOISE = 10  # grey levels; a dot needs twice as much contrast
MOST_NOISE = 80  # beyond it, the ground itself moves
NOISE_DEVIATIONS = 4
LEAST_DISCS = 0.15  # of the blobs that move; the others are dots that overlap
LEAST_ENERGY = 0.03  # their share of all that moves, apart from text
RARE_SIGN = 0.15  # the share of dark dots among light ones, or the reverse, below which they are strays
FIGURE_HEIGHT = 1 / 8  # of the picture, from which a solid shape is a filmed figure
FIGURE_DOTS = 12  # the area that it has at least


class OrdinaryFootage(Exception):
    """What moves in the pictures is no dots."""


def changing_dots(pictures: Sequence[Array], behind: Array) -> tuple[Shade, float] | None:
    """The shade and the radius of the round things that differ from what is behind."""
    noise = max(LEAST_NOISE, float(np.median([_noise(picture, behind) for picture in pictures])))
    if noise > MOST_NOISE:
        raise OrdinaryFootage
    shown = [each for picture in pictures if (each := _changes(picture, behind, noise))]
    if not shown:
        return None
    blobs = Blobs.join([blobs for blobs, _ in shown])
    signs = np.concatenate([signs for _, signs in shown])
    is_disc = blobs.is_disc & (signs != 0)
    area, peak = _usual(blobs[is_disc]) if is_disc.any() else (0.0, 0.0)
    figures = [_has_figure(blobs, area, len(behind)) for blobs, _ in shown]
    if np.mean(figures) > 0.5:
        raise OrdinaryFootage
    is_clear = (blobs.area > SMALLEST * area) & (blobs.peak > FAINT * peak)
    is_dot = is_disc & is_clear & (blobs.area > area / 2) & (blobs.area < 2 * area)
    if not is_dot.any() or is_dot.sum() < LEAST_DISCS * is_clear.sum():
        return None
    if blobs.energy[is_dot].sum() < LEAST_ENERGY * blobs.energy.sum():  # specks on a small, filmed figure
        return None
    light = np.mean(signs[is_dot] > 0)
    sign = 1 if light > 1 - RARE_SIGN else -1 if light < RARE_SIGN else 0
    return Shade(sign, peak, noise), np.sqrt(area / np.pi)


def standing_dots(picture: Array) -> tuple[Shade, float] | None:
    """The same where no dot moves, as in a film of one posture."""
    try:
        return changing_dots([picture], np.full_like(picture, np.median(picture[SPARSE])))
    except OrdinaryFootage:  # a title, after which the dots may yet come
        return None


def _noise(picture: Array, behind: Array) -> float:
    deviation = 1.48 * np.median(np.abs(difference(picture[SPARSE], behind[SPARSE])))
    return NOISE_DEVIATIONS * float(deviation)


def _changes(picture: Array, behind: Array, noise: float) -> tuple[Blobs, Array] | None:
    """The blobs that are no text, and their signs. None if nothing differs."""
    change = np.abs(difference(picture, behind))
    strongest = change.max()
    if strongest < 2 * noise:
        return None
    patches = Patches(change, max(noise, FAINT * strongest))
    blobs = patches.blobs().largest()
    blobs = blobs[blobs.peak >= 2 * noise]
    blobs = blobs[~blobs.in_text(len(picture)) | (blobs.height > FIGURE_HEIGHT * len(picture))]
    return blobs, _signs(picture, blobs)


def _signs(picture: Array, blobs: Blobs) -> Array:
    """Whether each is lighter (1) or darker (-1) than its surroundings. 0 is where a slow dot has been."""
    height, width = picture.shape
    left, top = np.maximum(blobs.box[:, :2] - 1, 0).T
    right, bottom = np.minimum(blobs.box[:, 2:], [width - 1, height - 1]).T
    around = np.median([picture[row, column] for row in (top, bottom) for column in (left, right)], axis=0)
    x, y = np.rint(blobs.centre).astype(int).T
    step = picture[y, x] - around
    return np.sign(step) * (np.abs(step) > blobs.peak / 2)


def _usual(discs: Blobs) -> tuple[float, float]:
    """The area and the peak of the dots. Specks are many but weak, so each counts by its energy."""
    area, peak = (
        float(np.quantile(values, 0.5, weights=discs.energy, method="inverted_cdf"))
        for values in (discs.area, discs.peak)
    )
    return area, peak


def _has_figure(blobs: Blobs, dot_area: float, height: int) -> bool:
    tall = FIGURE_HEIGHT * height
    return bool(((blobs.height > tall) & (blobs.area > max(tall**2 / 8, FIGURE_DOTS * dot_area))).any())
