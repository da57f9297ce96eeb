"""A picture of a digit as dots: points spread evenly over its ink (thesis 5.2)."""

from pathlib import Path

import numpy as np

from model.arrays import Array
from model.errors import FileError
from model.motion.motion import DEFAULT_RATE, Motion

SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp")
MOST_PIXELS = 80_000_000
SIDE = 256  # pixels to which a picture is reduced
DOTS = 64
RADIUS_CM = 30.0  # the ink's root mean square distance from its middle, which no turn changes
STILL_FRAMES = 240
LEAST_CONTRAST = 24  # grey levels between ink and paper


def read_picture(path: Path) -> Motion:
    """Dark ink on light paper, or the reverse. The ink keeps its offset from the middle, up to a radius."""
    grey = _grey(path)
    ink = _ink(grey)
    if ink.sum() < 8:
        raise FileError(path, "shows no ink; draw one digit, dark on light or light on dark")
    dots, offset = ink_dots(ink)
    dots += offset / max(1, np.linalg.norm(offset) / RADIUS_CM)
    # Not the model's names for its points, since nobody knows how this digit is turned.
    return still(path.stem, "dot", dots)


def ink_dots(ink: Array) -> tuple[Array, Array]:
    """(rows, columns) booleans to (DOTS, 2) about their middle, and that middle's offset, in cm."""
    pixels = (np.argwhere(ink) - (np.array(ink.shape) - 1) / 2)[:, ::-1] * [1, -1]
    middle = pixels.mean(axis=0)
    pixels -= middle
    scale = RADIUS_CM / np.sqrt(pixels.var(axis=0).sum())
    # Farthest-point sampling divides the ink into even patches; each dot is the middle of one.
    nearest, patch = np.full(len(pixels), np.inf), np.zeros(len(pixels), int)
    seeds = np.zeros((DOTS, 2))
    for index in range(DOTS):
        seeds[index] = pixels[nearest.argmax()]
        distance = np.linalg.norm(pixels - seeds[index], axis=1)
        patch[distance < nearest] = index
        nearest = np.minimum(nearest, distance)
    np.add.at(seeds, patch, pixels)
    return scale * seeds / (np.bincount(patch, minlength=DOTS)[:, None] + 1), scale * middle


def still(name: str, prefix: str, dots: Array) -> Motion:
    """(DOTS, 2) that stand still, or (frames, DOTS, 2) shown in turn."""
    frames = np.tile(dots, (STILL_FRAMES, 1, 1)) if dots.ndim == 2 else dots
    points = tuple(f"{prefix}_{number + 1}" for number in range(DOTS))
    return Motion(name, points, frames, np.arange(len(frames)) / DEFAULT_RATE)


def _grey(path: Path) -> Array:
    from PIL import Image, ImageOps

    too_large = FileError(path, f"has more than the {MOST_PIXELS // 10**6} million pixels that are read")
    try:
        with Image.open(path, formats=["PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP"]) as file:
            if file.width * file.height > MOST_PIXELS:
                raise too_large
            picture = ImageOps.exif_transpose(file)
            if picture.mode.startswith("I;16"):  # converting would clip it at 255
                picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
            picture = picture.convert("LA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError) as error:
        raise FileError(path, getattr(error, "strerror", None) or "not a picture, or a damaged one") from None
    picture.thumbnail((SIDE, SIDE))
    grey, opacity = np.moveaxis(np.asarray(picture, float), -1, 0)
    return opacity if np.median(opacity) < 128 else grey  # on a clear ground, ink is whatever is opaque


def _ink(grey: Array) -> Array:
    """Paper is the commonest shade, and ink is what differs from it by half of the most."""
    contrast = np.abs(grey - np.median(grey))
    return contrast > max(contrast.max() / 2, LEAST_CONTRAST)
