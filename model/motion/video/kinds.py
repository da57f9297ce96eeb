"""Which files are videos."""

from pathlib import Path

VIDEO_SUFFIXES = (
    ".mp4",
    ".m4v",
    ".mov",
    ".avi",
    ".webm",
    ".mkv",
    ".mpg",
    ".mpeg",
    ".wmv",
    ".ogv",
    ".flv",
    ".apng",
)
MAYBE_ANIMATED = (".gif", ".png", ".webp")


def is_video(path: Path) -> bool:
    """By its name. A picture is one if it has a second frame."""
    if path.suffix.lower() not in MAYBE_ANIMATED:
        return path.suffix.lower() in VIDEO_SUFFIXES
    from PIL import Image

    try:
        with Image.open(path, formats=["GIF", "PNG", "WEBP"]) as picture:
            return bool(getattr(picture, "is_animated", False))
    except Exception:  # Pillow has no common error for damage; the reader of pictures names the cause
        return False
