"""Learns from a few pictures how a video's dots look, and what is mere scenery.

What moves shows the dots' shade and size. What stays is scenery, unless it looks like those dots, as the hip
of a walker on the spot does.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from model.arrays import Array
from model.motion.video.blobs import FAINT, MOST_BLOBS, Blobs, Patches
from model.motion.video.discs import Shape
from model.motion.video.finder import SMALLEST, SPARSE, DotFinder, Shade, difference

LEAST_NOISE = 10  # grey levels; a dot needs twice as much contrast
NOISE_DEVIATIONS = 4
SHARPEST = 0.25  # pixels; a harder edge would give the fit no slope
LEAST_DISCS = 0.15  # of the blobs that move; the others are dots that overlap
LEAST_ENERGY = 0.03  # their share of all that moves, apart from text
RARE_SIGN = 0.15  # the share of dark dots among light ones, or the reverse, below which they are strays
FIGURE_HEIGHT = 1 / 8  # of the picture, from which a solid shape is a filmed figure
FIGURE_DOTS = 12  # the area that it has at least
DIM = 0.04  # the quantile of the dots' peaks that is their level, so that one dim dot in 15 is found
STILL = 0.3  # pixels
UNLIKE = 0.15  # the log ratio of two dots' peaks or radii
LONE_DOTS = 24  # whose misfit is measured


class OrdinaryFootage(Exception):
    """What moves in the pictures is no dots."""


def survey(pictures: Sequence[Array]) -> DotFinder | None:
    """Takes grey pictures from all over a stretch of the video. None if they show no dots."""
    median = _ranked(pictures)[len(pictures) // 2]
    found = _changing(pictures, median) or _standing(median)
    if found is None:
        return None
    shade, radius = found
    stays = _staying(pictures, median, shade.sign)
    ground = _without_details(stays, shade.sign, radius)
    discs = _discs(pictures, ground, shade, radius, own_levels=True)
    is_fixation = _is_fixation(discs, len(pictures))
    if is_fixation.all():
        return None
    shade = replace(shade, level=float(np.quantile(discs.peak[~is_fixation], DIM)))
    finder = _bare_finder(pictures, ground, shade, radius)
    return finder and _with_scenery(pictures, finder, stays, discs[is_fixation])


def _ranked(pictures: Sequence[Array]) -> list[Array]:
    """Each pixel's values in rising order. Whole pictures are compared ten times as fast as NumPy sorts."""
    ranked: list[Array] = []
    for picture in pictures:
        for place, other in enumerate(ranked):
            ranked[place], picture = np.minimum(other, picture), np.maximum(other, picture)
        ranked.append(picture)
    return ranked


def _changing(pictures: Sequence[Array], behind: Array) -> tuple[Shade, float] | None:
    """Of the round things that differ from what is behind, and their rough radius."""
    noise = max(LEAST_NOISE, float(np.median([_noise(picture, behind) for picture in pictures])))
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


def _standing(picture: Array) -> tuple[Shade, float] | None:
    """The same where no dot moves, as in a film of one posture."""
    try:
        return _changing([picture], np.full_like(picture, np.median(picture[SPARSE])))
    except OrdinaryFootage:  # a title, after which the dots may yet come
        return None


def _noise(picture: Array, behind: Array) -> float:
    deviation = 1.48 * np.median(np.abs(difference(picture[SPARSE], behind[SPARSE])))
    return NOISE_DEVIATIONS * float(deviation)


def _changes(picture: Array, behind: Array, noise: float) -> tuple[Blobs, Array] | None:
    """The blobs that are no text, and whether each is lighter (1) or darker (-1) than its surroundings.

    One that is neither (0) is the place that a slow dot has left.
    """
    change = np.abs(difference(picture, behind))
    strongest = change.max()
    if strongest < 2 * noise:
        return None
    patches = Patches(change, max(noise, FAINT * strongest))
    blobs = _largest(patches.blobs())
    blobs = blobs[blobs.peak >= 2 * noise]
    blobs = blobs[~blobs.in_text() | (blobs.height > FIGURE_HEIGHT * len(picture))]
    x, y = np.rint(blobs.centre).astype(int).T
    left, top, right, bottom = np.clip(blobs.box + np.array([-1, -1, 0, 0]), 0, np.tile(picture.shape[::-1], 2) - 1).T
    around = np.median([picture[row, column] for row in (top, bottom) for column in (left, right)], axis=0)
    step = picture[y, x] - around
    return blobs, np.sign(step) * (np.abs(step) > blobs.peak / 2)


def _largest(blobs: Blobs) -> Blobs:
    return blobs[np.argsort(-blobs.area)[:MOST_BLOBS]]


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


def _staying(pictures: Sequence[Array], median: Array, sign: int) -> Array:
    """What nearly all the pictures show. The median would also hold the dots that move slowly."""
    if not sign:
        return median
    # A title on another ground, or a black lead-in, does not show what is behind the dots.
    unlikeness = [np.median(np.abs(picture[SPARSE] - median[SPARSE].astype(int))) for picture in pictures]
    most = np.median(unlikeness) + LEAST_NOISE
    ranked = _ranked([picture for picture, unlike in zip(pictures, unlikeness, strict=True) if unlike <= most])
    return ranked[::sign][len(ranked) // 10]


def _without_details(picture: Array, sign: int, radius: float) -> Array:
    """With all taken out that is no wider than a few dots: dots, letters and lines."""
    width = 2 * round(4 * radius) + 3
    if sign >= 0:
        picture = ndimage.grey_opening(picture, width)
    if sign <= 0:
        picture = ndimage.grey_closing(picture, width)
    return picture


def _discs(pictures: Sequence[Array], ground: Array, shade: Shade, radius: float, own_levels: bool) -> Blobs:
    """The lone dots of all the pictures, measured against their own peaks or else the shade's level."""
    found = []
    for picture in pictures:
        patches = Patches(shade.contrast(picture, ground), shade.faint, None if own_levels else shade.level)
        blobs = _largest(patches.blobs())
        is_alike = (blobs.radius > radius / 1.5) & (blobs.radius < 1.5 * radius)
        is_clear = blobs.peak >= 2 * shade.noise
        found.append(blobs[blobs.is_disc & is_alike & is_clear & ~blobs.in_text()])
    return Blobs.join(found)


def _is_fixation(discs: Blobs, pictures: int) -> Array:
    """Whether each stands still, and is of a shade or a size that no moving dot has."""
    tree = KDTree(discs.centre)
    is_still = tree.query_ball_point(discs.centre, STILL, return_length=True) > pictures / 2
    if is_still.all():
        return ~is_still
    looks = np.log(np.column_stack([discs.peak, discs.radius]))
    likeness, _ = KDTree(looks[~is_still]).query(looks, k=[3], p=np.inf)  # one or two may be by chance
    return is_still & (likeness[:, 0] > UNLIKE)


def _bare_finder(pictures: Sequence[Array], ground: Array, shade: Shade, radius: float) -> DotFinder | None:
    """One that knows the dots' shape, but not yet the scenery."""
    discs = _discs(pictures, ground, shade, radius, own_levels=False)
    if not len(discs.area):
        return None
    small, usual, large = np.quantile(discs.radius, [0.1, 0.5, 0.9]).tolist()
    softness = float(np.median(discs.rim / (2 * np.pi * discs.radius)))
    shape = Shape((small, usual, large), max(SHARPEST, softness))
    finder = DotFinder(shade, shape, ground, np.zeros(ground.shape, bool))
    return replace(finder, shape=replace(shape, misfit=_lone_misfit(pictures, finder)))


def _lone_misfit(pictures: Sequence[Array], finder: DotFinder) -> float:
    misfits: list[float] = []
    shape = finder.shape
    for picture in pictures:
        patches = finder.shade.patches(finder.shade.contrast(picture, finder.scenery))
        blobs = patches.blobs()
        is_usual = (blobs.radius >= 0.95 * shape.radii[0]) & (blobs.radius <= 1.05 * shape.radii[2])
        for blob in map(blobs.__getitem__, np.flatnonzero(blobs.is_disc & is_usual)[:LONE_DOTS]):
            misfits.append(finder.cluster(patches, blob).disc(blob.centre, float(blob.radius)).misfit)
        if len(misfits) >= LONE_DOTS:
            break
    least = 0.02 * np.pi * shape.radius  # 0.1 of a pixel's cover, all along the edge
    return max(least, float(np.quantile(misfits or [0], 0.75)))


def _with_scenery(pictures: Sequence[Array], bare: DotFinder, stays: Array, fixations: Blobs) -> DotFinder:
    """Puts back into the scenery those details that are no dots."""
    shade, shape = bare.shade, bare.shape
    details = shade.contrast(stays, bare.scenery)
    is_detail = details > shade.faint
    if not is_detail.any():
        return bare
    places = np.argwhere(is_detail)[:, ::-1]  # (pixels, 2)
    reach = shape.radii[2] + 3 * shape.softness + 1
    looked_at = pictures[:: max(1, len(pictures) // 5)]
    covered = [_is_near(places, bare.find(picture), reach) for picture in looked_at]
    is_dot = np.zeros_like(is_detail)
    is_dot[is_detail] = (np.mean(covered, axis=0) > 0.4) & ~_is_near(places, fixations.centre, reach)
    is_dot = ndimage.maximum_filter(is_dot, 5)
    return replace(bare, scenery=np.where(is_dot, bare.scenery, stays), marks=is_detail & ~is_dot)


def _is_near(places: Array, dots: Array, reach: float) -> Array:
    return np.isfinite(KDTree(dots).query(places, distance_upper_bound=reach)[0])
