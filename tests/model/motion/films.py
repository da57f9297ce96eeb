"""Point-light videos in many styles, not drawn by the product, with the places of their dots."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import av
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage
from scipy.optimize import linear_sum_assignment

from model.geometry import euler_matrix
from model.motion.canonical import canonical
from model.motion.files import load_clip
from model.motion.joints import JOINTS
from model.motion.resampling import at_rate
from model.settings.source import ClipSettings

FINE = 8  # a dot is drawn this much larger, and reduced


@dataclass(frozen=True)
class Style:
    suffix: str = ".mp4"
    codec: str = "libx264"
    pixels: str = "yuv420p"
    options: tuple = (("crf", "23"), ("preset", "veryfast"))
    size: tuple = (320, 240)
    radius: float = 3.0
    variety: float = 0.0  # by which the radii differ, as a share
    square: bool = False
    ground: tuple = (0, 0, 0)
    colours: tuple = ((255, 255, 255),)
    blur: float = 0.0
    noise: float = 0.0
    scenery: tuple = ()  # names of the functions below


@cache
def _walk(rate):
    return canonical(at_rate(load_clip(ClipSettings()).select(JOINTS).cut(0, 600), rate)).positions


def walker(size=(320, 240), frames=30, turn=50, rate=30):
    """(frames, 15, 2) in pixels from the top left corner. The pelvis stands still."""
    seen = np.resize(_walk(rate), (frames, 15, 3)) @ euler_matrix(np.radians([0, turn, 0])).T
    return seen[..., :2] * [1, -1] * size[1] / 240 + np.multiply(size, [0.503, 0.431])


def picture(dots, style, frame=0):
    image = Image.new("RGB", style.size, style.ground)
    for name in style.scenery:
        SCENERY[name](image, frame, style.colours[0])
    for index, (x, y) in enumerate(dots):
        if np.isfinite(x):
            radius = style.radius * (1 + style.variety * np.cos(2.4 * index))
            _draw_dot(image, x, y, radius, style.colours[index % len(style.colours)], style.square)
    values = np.asarray(image)
    if style.blur:
        values = ndimage.gaussian_filter(values, (style.blur, style.blur, 0))
    if style.noise:
        values = values + np.random.default_rng(frame).normal(0, style.noise, (*values.shape[:2], 1))
    return values.clip(0, 255).astype(np.uint8)


def film(path, dots, style, rate=30, **options):
    """Returns the path, with the style's suffix."""
    pictures = (picture(each, style, frame) for frame, each in enumerate(dots))
    return encode(path.with_suffix(style.suffix), pictures, style, rate, **options)


def encode(path, pictures, style=Style(), rate=30, milliseconds=None, prepare=None):
    with av.open(str(path), "w") as video:
        stream = video.add_stream(style.codec, rate, options=dict(style.options))
        stream.pix_fmt = style.pixels
        if milliseconds is not None:
            stream.codec_context.time_base = Fraction(1, 1000)
        for number, values in enumerate(pictures):
            if not number:
                stream.height, stream.width = values.shape[:2]
                if prepare:
                    prepare(stream)
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(values), "rgb24")
            if milliseconds is not None:
                frame.pts, frame.time_base = milliseconds[number], Fraction(1, 1000)
            video.mux(stream.encode(frame))
        video.mux(stream.encode())
    return path


def compare(motion, dots, radius):
    """For the dots a radius or more from any other, how far the nearest found one is; and the strays.

    A stray is a found dot that cannot have a true one of its own within a radius.
    """
    found = motion.positions * [1, -1]
    gaps = np.nan_to_num(np.linalg.norm(dots[:, :, None] - found[:, None], axis=-1), nan=np.inf)
    others = np.linalg.norm(dots[:, :, None] - dots[:, None], axis=-1) + 1e9 * np.eye(dots.shape[1])
    apart = np.fmin.reduce(others, axis=2) >= radius
    paired = sum(near[linear_sum_assignment(near, maximize=True)].sum() for near in gaps < radius)
    return gaps.min(axis=2)[apart], int(motion.visible.sum() - paired)


def _draw_dot(image, x, y, radius, colour, square):
    side = 2 * int(radius) + 4
    left, top = int(x) - side // 2, int(y) - side // 2
    rows, columns = (np.indices((FINE * side, FINE * side)) + 0.5) / FINE
    across, down = np.abs(columns + left - x), np.abs(rows + top - y)
    inside = (np.maximum(across, down) if square else np.hypot(across, down)) < radius
    image.paste(colour, (left, top), Image.fromarray(255 * inside.astype(np.uint8)).reduce(FINE))


def _write(image, place, text, colour, share=0.06, **options):
    font = ImageFont.load_default(share * image.height)
    ImageDraw.Draw(image).text(np.multiply(place, image.size).tolist(), text, colour, font, **options)


def _cross(image, frame, colour):
    """Where a hand and a hip pass."""
    x, y, arm = 0.55 * image.width, 0.45 * image.height, 0.03 * image.height
    for ends in ((x - arm, y, x + arm, y), (x, y - arm, x, y + arm)):
        ImageDraw.Draw(image).line(ends, colour, max(1, image.height // 200))


def _border(image, frame, colour):
    ImageDraw.Draw(image).rectangle((0, 0, image.width // 8, image.height), (90, 90, 90))
    ImageDraw.Draw(image).rectangle((3, 3, image.width - 4, image.height - 4), None, colour, 2)


def _texture(image, frame, colour):
    coarse = np.random.default_rng(0).integers(20, 100, (9, 12, 3), np.uint8)
    image.paste(Image.fromarray(coarse).resize(image.size, Image.Resampling.BICUBIC))


SCENERY = {
    "caption": lambda image, frame, colour: _write(image, (0.05, 0.02), "Fig. 1: biological motion.", colour),
    "bold": lambda image, frame, colour: _write(
        image, (0.1, 0.86), "Trial 8: go!", colour, 0.1, stroke_width=1
    ),
    "counter": lambda image, frame, colour: _write(image, (0.72, 0.5), f"t = {frame / 30:.2f} s", colour),
    "subtitles": lambda image, frame, colour: _write(
        image, (0.2, 0.9), ("Is it a girl, or a boy?", "", "It is walking. Look...")[frame // 8 % 3], colour
    ),
    "fixation": lambda image, frame, colour: _draw_dot(
        image, 0.3 * image.width, 0.5 * image.height, image.height / 80, (0, 255, 0), False
    ),
    "cross": _cross,
    "border": _border,
    "texture": _texture,
}

WHITE, BLACK, GREY = (255, 255, 255), (0, 0, 0), (128, 128, 128)
STYLES = {
    "plain": Style(),
    "dark on light": Style(ground=WHITE, colours=(BLACK,)),
    "both on grey": Style(ground=GREY, colours=(WHITE, BLACK)),
    "faint": Style(ground=GREY, colours=((165, 165, 165),)),
    "coloured": Style(colours=((255, 0, 0), (0, 255, 0), WHITE)),
    "tiny": Style(radius=1.2),
    "large": Style(size=(640, 480), radius=12),
    "square": Style(square=True),
    "of many sizes": Style(size=(480, 360), radius=5, variety=0.25),
    "glowing": Style(blur=1.5),
    "noisy": Style(ground=(40, 40, 40), colours=((220, 220, 220),), noise=8),
    "much compressed": Style(options=(("crf", "36"),)),
    "captions": Style(scenery=("caption", "bold", "border")),
    "changing captions": Style(scenery=("counter", "subtitles")),
    "dark captions": Style(ground=WHITE, colours=(BLACK,), scenery=("caption", "counter", "border")),
    "fixation marks": Style(scenery=("cross", "fixation")),
    "on a picture": Style(scenery=("texture",)),
    "gif": Style(".gif", "gif", "rgb8", ()),
    "apng": Style(".apng", "apng", "rgb24", ()),
    "avi": Style(".avi", "mpeg4", options=(("b", "150k"), ("bf", "2"))),
    "mov": Style(".mov", "mjpeg", "yuvj420p", (("b", "600k"),)),
    "webm": Style(".webm", "libvpx", options=(("b", "200k"), ("deadline", "realtime"))),
    "mkv": Style(".mkv", "ffv1", "yuv420p10le", ()),
    "mpg": Style(".mpg", "mpeg2video", options=(("b", "400k"),)),
    "wmv": Style(".wmv", "wmv2", options=(("b", "300k"),)),
    "flv": Style(".flv", "flv", options=(("b", "300k"),)),
}
