"""Which files are videos, and what a motion keeps of the one in which its dots were found."""

from dataclasses import dataclass
from pathlib import Path

from model.arrays import Array

SUFFIXES = (".mp4", ".m4v", ".mov", ".avi", ".webm", ".mkv", ".mpg", ".mpeg", ".wmv", ".ogv", ".flv", ".apng")
MAYBE_ANIMATED = (".gif", ".png", ".webp")


@dataclass(frozen=True, eq=False)
class Video:
    """No picture is kept. A view decodes them anew."""

    path: Path
    size: tuple[int, int]  # width and height as a player shows them: upright, in square pixels
    stamps: Array | None  # (frames,) by which the file's frames can be sought; none if they must be counted
    first: int = 0  # the file's frame that is the motion's first


def is_video(path: Path) -> bool:
    """By its name. A picture is one if it has a second frame."""
    if path.suffix.lower() not in MAYBE_ANIMATED:
        return path.suffix.lower() in SUFFIXES
    from PIL import Image

    try:
        with Image.open(path, formats=["GIF", "PNG", "WEBP"]) as picture:
            return bool(getattr(picture, "is_animated", False))
    except Exception:  # Pillow has no common error for damage; the reader of pictures names the cause
        return False
