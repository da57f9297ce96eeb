"""The digits, drawn by code in many hands."""

import numpy as np

from model.arrays import Array
from model.motion.motion import Motion
from model.motion.worlds.picture import ink_dots, still

SIDE = 96  # pixels


def _arc(x: float, y: float, width: float, height: float, start: float, stop: float) -> list[complex]:
    angles = np.radians(np.linspace(start, stop, 24))
    return list(x + width * np.cos(angles) + 1j * (y + height * np.sin(angles)))


# Each digit's forms; each form is one stroke through places x + iy, from -1 to 1 in height.
FORMS: tuple[list[list[complex]], ...] = (
    [_arc(0, 0, 0.58, 1, 0, 360)],
    [[-0.4 + 0.6j, 1j, -1j], [1j, -1j], [-0.45 + 0.7j, 1j, -1j, -0.5 - 1j, 0.5 - 1j]],
    [[*_arc(0, 0.5, 0.55, 0.5, 165, -35), -0.6 - 1j, 0.62 - 1j]],
    [[*_arc(-0.03, 0.53, 0.53, 0.47, 155, -90), *_arc(-0.03, -0.47, 0.6, 0.53, 90, -155)]],
    [
        [0.3 - 1j, 0.3 + 1j, -0.68 - 0.42j, 0.68 - 0.42j],
        [-0.4 + 1j, -0.6 - 0.2j, 0.65 - 0.2j, 0.35 - 0.2j, 0.35 + 0.7j, 0.35 - 1j],
    ],
    [[0.5 + 1j, -0.4 + 1j, *_arc(-0.06, -0.37, 0.64, 0.63, 132, -148)]],
    [[*_arc(0.15, -0.15, 0.73, 1.15, 65, 190), *_arc(0, -0.4, 0.58, 0.6, 180, -180)]],
    [[-0.6 + 1j, 0.6 + 1j, -0.2 - 1j], [-0.6 + 1j, 0.6 + 1j, 0.2, 0.6, -0.25, 0.2, -0.2 - 1j]],
    [[*_arc(0, 0.55, 0.48, 0.45, -90, 270), *_arc(0, -0.45, 0.58, 0.55, 90, -270)]],
    [[*_arc(-0.15, 0.15, 0.73, 1.15, -115, 10), *_arc(0, 0.4, 0.58, 0.6, 0, -360)]],
)


def digit(value: int, seed: int = 0) -> Motion:
    return still(f"digit{value}", "ink", ink_dots(drawn(value, np.random.default_rng([seed, value])))[0])


def handwriting(seed: int, hands: int = 100) -> Motion:
    """Every digit in that many hands, one a frame."""
    rng = np.random.default_rng([seed, len(FORMS)])
    frames = [ink_dots(drawn(value, rng))[0] for _ in range(hands) for value in range(len(FORMS))]
    return still("digits", "ink", np.array(frames))


def drawn(value: int, rng: np.random.Generator) -> Array:
    """(SIDE, SIDE) booleans: the digit with a random form, width, pen and gentle warp."""
    from PIL import Image, ImageDraw

    stroke = np.array(FORMS[value][rng.integers(len(FORMS[value]))], complex)
    x, y = stroke.real, stroke.imag
    warp = rng.normal(0, 0.05, 4)
    x, y = x * (rng.uniform(0.8, 1.25) + warp[0] * y) + warp[1] * y**2, y + warp[2] * y**2 + warp[3] * x**2
    pixels = SIDE / 2 + SIDE / 3 * np.stack([x, -y], axis=1)
    picture = Image.new("1", (SIDE, SIDE))
    ImageDraw.Draw(picture).line(pixels.ravel().tolist(), 1, int(rng.integers(3, 12)), joint="curve")
    return np.asarray(picture)
