"""Finds the dots of one picture, once it is known how they look and what lies behind them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from model.arrays import Array
from model.motion.video.blobs import FAINT, HOLLOW, MOST_BLOBS, Blobs, Patches
from model.motion.video.discs import MOST_DISCS, NO_DOTS, Cluster, Shape

SMALLEST = 0.3  # of a small dot's area; less is a speck
LONE = 1.15  # of the usual area, up to which a blob is one dot, even if motion has blurred it
STREAK = 5.0  # the greatest stretch of such a dot; an i or a 1 has more
BUSY = 0.25  # the share of a picture that dots do not fill; it shows another scene
SPARSE = (slice(None, None, 7),) * 2  # enough pixels for a median, and out of step with blocks and grids


@dataclass(frozen=True)
class Shade:
    """How the dots differ from their ground, in grey levels."""

    sign: int  # 1 for light dots, -1 for dark ones, 0 for both
    level: float  # the contrast of a dim dot
    noise: float  # a contrast that the ground does not reach by chance

    @property
    def faint(self) -> float:
        """The contrast below which nothing counts."""
        return max(FAINT * self.level, self.noise)

    def patches(self, contrast: Array) -> Patches:
        return Patches(contrast, self.faint, self.level)

    def contrast(self, grey: Array, behind: Array) -> Array:
        change = difference(grey, behind)
        return change if self.sign > 0 else -change if self.sign else np.abs(change)


@dataclass(frozen=True)
class DotFinder:
    shade: Shade
    shape: Shape
    scenery: Array  # (height, width) the picture without its dots
    marks: Array  # (height, width) where the scenery is as bright as a dot, and would hide one

    def find(self, grey: Array) -> Array:
        """(dots, 2) x and y in pixels, from the middle of the top left one."""
        contrast = self.shade.contrast(grey, self.scenery)
        if np.mean(contrast[SPARSE] > self.shade.faint) > BUSY:
            return NO_DOTS
        hidden, nearest = self._fillers
        contrast.flat[hidden] = contrast.flat[nearest]  # so that a line does not cut a dot in two
        patches = self.shade.patches(contrast)
        if not 0 < patches.count <= MOST_BLOBS:
            return NO_DOTS
        blobs = patches.blobs()
        smallest, _, largest = np.pi * np.square(self.shape.radii)
        blobs = blobs[blobs.area > SMALLEST * smallest]
        blobs = blobs[(blobs.area < MOST_DISCS * largest) & ~blobs.in_text(len(grey), largest)]
        is_cut = np.array([self._is_cut(box) for box in blobs.box.tolist()], bool)
        is_oval = (blobs.fill > HOLLOW) & (blobs.stretch < STREAK)
        is_lone = (blobs.area < LONE * self.shape.area) & is_oval & ~is_cut
        others = (self._separate(patches, blobs[index], is_cut[index]) for index in np.flatnonzero(~is_lone))
        return np.concatenate([blobs.centre[is_lone], *others])

    def cluster(self, patches: Patches, blob: Blobs) -> Cluster:
        rows, columns, cover = patches.cover(blob)
        return Cluster(rows, columns, cover, ~self.marks[rows[:, None], columns], self.shape)

    def _separate(self, patches: Patches, blob: Blobs, is_cut: bool) -> Array:
        cluster = self.cluster(patches, blob)
        return cluster.separate(None if is_cut else cluster.disc(blob.centre, float(blob.radius)))

    def _is_cut(self, box: list[int]) -> bool:
        """By the picture's edge or by a mark."""
        left, top, right, bottom = box
        height, width = self.marks.shape
        if min(left, top, width - right, height - bottom) == 0:
            return True
        return bool(self.marks[top:bottom, left:right].any())

    @cached_property
    def _fillers(self) -> tuple[Array, Array]:
        """The flat indices of the marks' pixels, and of the nearest other pixel to each."""
        hidden = np.argwhere(self.marks)
        if not len(hidden):
            return np.empty(0, int), np.empty(0, int)
        beside = np.argwhere(ndimage.maximum_filter(self.marks, 3) & ~self.marks)
        nearest = beside[KDTree(beside).query(hidden)[1]]
        strides = [self.marks.shape[1], 1]
        return hidden @ strides, nearest @ strides


def difference(grey: Array, behind: Array) -> Array:
    """Apart from a change of the whole picture, as in a fade or a flicker."""
    change = np.subtract(grey, behind, dtype=np.int16)
    if offset := int(np.median(change[SPARSE])):
        change -= offset
    return change
