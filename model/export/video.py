"""MP4 and GIF files, encoded frame by frame, so that memory does not grow with their length."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from model.arrays import Array
from model.errors import FileError
from model.output import atomic

SUFFIXES = (".mp4", ".gif")
GIF_RATES = (50, 25, 20, 10, 5, 4, 2, 1)  # GIF counts in hundredths of a second, and players ignore just one
BT709 = 1  # FFmpeg's number for these colours


def check_video(path: Path, size: tuple[int, int], rate: float) -> None:
    if _is_gif(path) and rate not in GIF_RATES:
        rates = ", ".join(map(str, GIF_RATES))
        raise FileError(path, f"a GIF cannot keep {rate:g} frames a second, only one of {rates}")
    if not _is_gif(path) and (size[0] % 2 or size[1] % 2):
        raise FileError(path, "an MP4 needs an even width and height")


@contextmanager
def video_file(
    path: Path, size: tuple[int, int], rate: float, palette: Array
) -> Iterator[Callable[[Array], None]]:
    """Gives a function that adds a grey or RGB picture. A GIF keeps to the palette, of up to 255 colours."""
    check_video(path, size, rate)
    import av

    gif = _is_gif(path)
    # By its name: through a Python file, PyAV would hide a full disk and Ctrl+C behind an error of its own.
    with atomic(path) as draft, av.open(str(draft), "w", "gif" if gif else "mp4") as video:
        stream: Any = video.add_stream("gif" if gif else "libx264", Fraction(rate).limit_denominator(1001))
        stream.width, stream.height = size
        convert = _set_up_gif(stream, palette) if gif else _set_up_mp4(stream)
        yield lambda picture: video.mux(stream.encode(convert(picture)))
        video.mux(stream.encode())


def _is_gif(path: Path) -> bool:
    return path.suffix.lower() == ".gif"


def _set_up_mp4(stream: Any) -> Callable[[Array], Any]:
    from av import VideoFrame
    from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

    stream.pix_fmt = "yuv420p"  # the one layout that every player knows
    stream.options = {"crf": "16", "preset": "veryfast"}
    codec = stream.codec_context
    codec.colorspace = codec.color_primaries = codec.color_trc = BT709
    reformatter = VideoReformatter()

    def convert(picture: Array) -> Any:
        frame = VideoFrame.from_ndarray(picture, "gray" if picture.ndim == 2 else "rgb24")
        return reformatter.reformat(
            frame, format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
        )

    return convert


def _set_up_gif(stream: Any, palette: Array) -> Callable[[Array], Any]:
    """With one palette for all frames nothing flickers, and only what changes is stored."""
    from av import VideoFrame
    from PIL import Image

    stream.pix_fmt = "pal8"
    colours = Image.new("P", (1, 1))
    colours.putpalette(palette.astype(np.uint8).tobytes())
    argb = np.zeros((256, 4), np.uint8)  # the entries left clear mark pixels that do not change
    argb[: len(palette), 0] = 255
    argb[: len(palette), 1:] = palette

    def convert(picture: Array) -> Any:
        image = Image.fromarray(picture).convert("RGB")
        indices = image.quantize(palette=colours, dither=Image.Dither.NONE)
        return VideoFrame.from_ndarray((np.asarray(indices), argb), "pal8")  # type: ignore[arg-type]

    return convert
