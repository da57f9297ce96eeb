"""Learns from a few pictures how a video's dots look, and what is mere scenery.

What moves shows the dots' shade and size. What stays is scenery, unless it looks like those dots, as the hip
of a walker on the spot does.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from model.arrays import Array
from model.motion.video.blobs import Blobs, Patches
from model.motion.video.discs import Shape
from model.motion.video.finder import SPARSE, DotFinder, Shade
from model.motion.video.guess import changing_dots, standing_dots

SHARPEST = 0.25  # pixels; a harder edge would give the fit no slope
DIM = 0.04  # the quantile of the dots' peaks that is their level, so that one dim dot in 15 is found
STILL = 0.3  # pixels
UNLIKE = 0.15  # the log ratio of two dots' peaks or radii
OFTEN = 0.4  # the share of the pictures in which a dot must explain a detail that stays
LONE_DOTS = 24  # whose misfit is measured


def survey(pictures: Sequence[Array]) -> DotFinder | None:
    """Takes grey pictures from all over a stretch of the video. None if they show no dots."""
    median = _ranked(pictures)[len(pictures) // 2]
    found = changing_dots(pictures, median)
    if finder := found and _finder(pictures, median, *found):
        return finder
    found = standing_dots(median)
    return _finder(pictures, median, *found) if found else None


def _finder(pictures: Sequence[Array], median: Array, shade: Shade, radius: float) -> DotFinder | None:
    """From a rough idea of the dots."""
    stays = _staying(pictures, median, shade)
    ground = _without_details(stays, shade.sign, radius)
    discs = _discs(pictures, ground, shade, radius, own_levels=True)
    is_fixation = _is_fixation(discs, len(pictures))
    if is_fixation.all():
        return None
    shade = replace(shade, level=float(np.quantile(discs.peak[~is_fixation], DIM)))
    finder = _bare_finder(pictures, ground, shade, radius)
    return finder and _with_scenery(pictures, finder, stays, discs[is_fixation])


def _ranked(pictures: Sequence[Array]) -> list[Array]:
    """Each pixel's values in rising order. NumPy's sort is slow on millions of short rows."""
    ranked: list[Array] = []
    for picture in pictures:
        for place, other in enumerate(ranked):
            ranked[place], picture = np.minimum(other, picture), np.maximum(other, picture)
        ranked.append(picture)
    return ranked


def _staying(pictures: Sequence[Array], median: Array, shade: Shade) -> Array:
    """What nearly all the pictures show. The median would also hold the dots that move slowly."""
    if not shade.sign:
        return median
    # A title on another ground, or a black lead-in, does not show what is behind the dots.
    unlikeness = [np.median(np.abs(picture[SPARSE] - median[SPARSE].astype(int))) for picture in pictures]
    is_usual = unlikeness <= np.median(unlikeness) + shade.noise
    ranked = _ranked(list(compress(pictures, is_usual)))
    return ranked[:: shade.sign][len(ranked) // 10]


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
        blobs = patches.blobs().largest()
        is_alike = (blobs.radius > radius / 1.5) & (blobs.radius < 1.5 * radius)
        is_clear = blobs.peak >= 2 * shade.noise
        found.append(blobs[blobs.is_disc & is_alike & is_clear & ~blobs.in_text(len(picture))])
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
    """How far a lone dot is from a disc."""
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
    is_dot[is_detail] = (np.mean(covered, axis=0) > OFTEN) & ~_is_near(places, fixations.centre, reach)
    is_dot |= ndimage.maximum_filter(is_dot, 5) & ~is_detail  # its faint fringe
    return replace(bare, scenery=np.where(is_dot, bare.scenery, stays), marks=is_detail & ~is_dot)


def _is_near(places: Array, dots: Array, reach: float) -> Array:
    return np.isfinite(KDTree(dots).query(places, distance_upper_bound=reach)[0])
