"""The largest recording that is read. Anything beyond is refused before it costs time or memory."""

from pathlib import Path

from model.errors import FileError

MAX_BYTES = 500_000_000
MAX_FRAMES = 1_000_000
MAX_POINTS = 5_000  # a raw capture starts a new point after every gap
MAX_DOTS = 256  # visible at once, in a clip that is shown
MAX_SAMPLES = 50_000_000  # frames times points
MAX_DEPTH = 200  # of a skeleton
MAX_VALUE = 1e15  # larger numbers are damage, and their squares would overflow single precision
MAX_NUMBER = 1e19  # in a text file, where a time may be in nanoseconds since 1970


def check_file(path: Path) -> None:
    if not path.is_file():
        raise FileError(path, "this is a folder, not a file" if path.is_dir() else "no such file")
    size = path.stat().st_size
    if size == 0:
        raise FileError(path, "the file is empty")
    if size > MAX_BYTES:
        raise FileError(path, f"{size / 1e6:,.0f} MB is over the limit of {MAX_BYTES / 1e6:,.0f} MB")


def check_size(path: Path, frames: int, points: int, line: int | None = None) -> None:
    for count, limit, what in (
        (frames, MAX_FRAMES, "frames"),
        (points, MAX_POINTS, "points"),
        (frames * points, MAX_SAMPLES, "samples (frames times points)"),
    ):
        if count > limit:
            raise FileError(path, f"over the limit of {limit:,} {what}", line)
