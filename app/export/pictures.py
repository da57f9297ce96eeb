"""Widgets and images as PNG files."""

from pathlib import Path

from PySide6.QtGui import QImage

from model.errors import FileError
from model.output import atomic


def save_image(image: QImage, path: Path) -> None:
    with atomic(path) as draft:
        if not image.save(str(draft), "PNG"):  # type: ignore[call-overload]
            raise FileError(path, "cannot be written")
