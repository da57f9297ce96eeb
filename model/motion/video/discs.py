"""Explains a blob by the fewest discs, so that dots which touch or overlap come apart."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import ndimage
from scipy.special import expit

from model.arrays import Array

MOST_DISCS = 8  # in one blob
STEPS = 6  # of Gauss and Newton, at most
SETTLED = 0.05  # pixels; a smaller step is the last
DAMPING = 0.3  # keeps a disc in place where the others hide it
THIN = 0.6  # of a dot's radius; a blob with no such depth is a stroke
WORST = 0.1  # the squared misfit, as a share of its area, beyond which a blob is something else
PRICE = 0.02  # the misfit that a further disc must take away, as a share of a dot's area
NO_DOTS = np.empty((0, 2))


@dataclass(frozen=True)
class Shape:
    """Of a video's dots, in pixels."""

    radii: tuple[float, float, float]  # a small one, the usual one and a large one
    softness: float  # the scale of the logistic edge
    misfit: float = 0.0  # that a lone dot leaves, through its corners or the compression

    @property
    def radius(self) -> float:
        return self.radii[1]

    @property
    def area(self) -> float:
        return np.pi * self.radius**2


class Fit(NamedTuple):
    centres: Array  # (discs, 2) x and y
    misfit: float  # the sum of the squared errors of the cover


class Cluster:
    """The pixels of one blob, apart from those that a mark hides."""

    def __init__(self, rows: Array, columns: Array, cover: Array, known: Array, shape: Shape) -> None:
        self.shape = shape
        self.area = float(cover.sum())
        self._price = PRICE * shape.area + shape.misfit
        self._inside = cover > 0.5
        self._corner = np.array([columns[0], rows[0]])
        row, column = np.nonzero(known)
        self._pixels = np.array([columns[column], rows[row]], float)  # (2, pixels)
        self._cover = cover[known]

    def disc(self, centre: Array, radius: float) -> Fit:
        """How well that one disc explains it."""
        distance = np.hypot(*(self._pixels - centre[:, None]))
        error = self._cover - expit((radius - distance) / self.shape.softness)
        return Fit(centre[None], float(error @ error))

    def separate(self, whole: Fit | None) -> Array:
        """(dots, 2); none if it is not made of dots. `whole` is one disc of any size, if none is hidden."""
        shape = self.shape
        if whole and whole.misfit < 2 * shape.misfit * np.sqrt(self.area / shape.area):
            return whole.centres
        cores = self._cores(is_cut=whole is None)
        if not len(cores):
            return NO_DOTS
        fewest = int(np.ceil(0.9 * self._cover.sum() / (np.pi * shape.radii[2] ** 2)))
        best = whole or Fit(NO_DOTS, np.inf)
        for count in range(max(fewest, 2 if whole else 1), MOST_DISCS + 1):
            cannot_pay = self._cost(best) < self._price * (count + 1 / 2)  # no fit is without any error
            tries_in_vain = count - 1 - max(fewest, len(best.centres))
            is_poor = best.misfit > WORST * self.area / 2  # then one more is allowed
            if cannot_pay or tries_in_vain > is_poor:
                break
            best = min(best, self._fit(_spread(cores, count)), key=self._cost)
        return best.centres if best.misfit < WORST * self.area + shape.misfit else NO_DOTS

    def _cost(self, fit: Fit) -> float:
        return fit.misfit + self._price * len(fit.centres)

    def _cores(self, is_cut: bool) -> Array:
        """(places, 2) the pixels that lie deep enough to be a dot's centre."""
        depth = ndimage.distance_transform_edt(self._inside)
        deepest = depth.max()
        if not deepest or (deepest < THIN * self.shape.radii[0] and not is_cut):
            return NO_DOTS
        return np.argwhere(depth > min(deepest, self.shape.radii[0]) - 0.75)[:, ::-1] + self._corner

    def _fit(self, centres: Array) -> Fit:
        """Least squares, from those centres. Each pixel belongs to the disc that covers it most."""
        smallest, usual, largest = self.shape.radii
        variety = (largest - smallest) / usual  # scales the radius's steps, so dots of one size keep it
        count = len(centres)
        discs = np.column_stack([centres, np.full(count, usual)])  # (discs, 3) x, y and the radius
        pixels = np.arange(len(self._cover))
        moved = np.inf
        for steps_left in range(STEPS, -1, -1):
            offsets = self._pixels - discs[:, :2, None]  # (discs, 2, pixels)
            distance = np.sqrt(offsets[:, 0] ** 2 + offsets[:, 1] ** 2) + 1e-9
            depth = discs[:, 2:] - distance
            owner = depth.argmax(axis=0)
            cover = expit(depth[owner, pixels] / self.shape.softness)
            error = self._cover - cover
            if moved < SETTLED or not steps_left:
                break
            slope = cover * (1 - cover) / self.shape.softness
            jacobian = np.zeros((len(pixels), count, 3))
            outward = offsets[owner, :, pixels] / distance[owner, pixels, None]  # (pixels, 2)
            jacobian[pixels, owner, :2] = slope[:, None] * outward
            jacobian[pixels, owner, 2] = slope * variety
            slopes = jacobian.reshape(len(pixels), 3 * count)
            normal = slopes.T @ slopes + DAMPING * np.eye(3 * count)
            step = np.linalg.solve(normal, slopes.T @ error).reshape(count, 3)
            step[:, 2] *= variety
            discs += step.clip(-usual / 2, usual / 2)
            discs[:, 2] = discs[:, 2].clip(smallest, largest)
            moved = np.abs(step[:, :2]).max()
        return Fit(discs[:, :2], float(error @ error))


def _spread(places: Array, count: int) -> Array:
    """That many of the places, each as far as can be from those before. A single one is their middle."""
    middle = places.mean(axis=0)
    if count == 1:
        return middle[None]
    chosen = [places[np.linalg.norm(places - middle, axis=1).argmax()]]
    nearest = np.full(len(places), np.inf)
    while len(chosen) < count:
        nearest = np.minimum(nearest, np.linalg.norm(places - chosen[-1], axis=1))
        chosen.append(places[nearest.argmax()])
    return np.array(chosen, float)
