"""Whatever a QPainter draws, as a PDF or an SVG with shapes and real text."""

import re
from collections.abc import Callable

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QColor, QFont, QFontInfo, QGuiApplication, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

KINDS = {".pdf": "PDF", ".svg": "SVG"}
POINTS_A_PIXEL = 0.6  # so that the usual small type, of 10 pixels, is printed at 6 points
MAKER = "Gestalt Viewer"


def encoded(suffix: str, size: QSizeF, paint: Callable[[QPainter], None]) -> bytes:
    """On white. `paint` draws in pixels, of which the page has that many."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    # Fonts in points are laid out for the screen's resolution.
    dpi = round(QGuiApplication.primaryScreen().logicalDotsPerInch())
    is_pdf = suffix == ".pdf"
    device = _pdf(buffer, size, dpi) if is_pdf else _svg(buffer, size, dpi)
    with QPainter(device) as painter:
        if is_pdf:
            painter.scale(*[POINTS_A_PIXEL * dpi / 72] * 2)
        painter.fillRect(QRectF(0, 0, size.width(), size.height()), QColor("white"))
        paint(painter)
    content = bytes(buffer.data().data())
    return content if is_pdf else _portable(content.decode()).encode()


def _pdf(buffer: QBuffer, size: QSizeF, dpi: int) -> QPdfWriter:
    writer = QPdfWriter(buffer)
    writer.setCreator(MAKER)
    writer.setResolution(dpi)
    exactly = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(size * POINTS_A_PIXEL, QPageSize.Unit.Point, "", exactly))
    writer.setPageMargins(QMarginsF())
    return writer


def _svg(buffer: QBuffer, size: QSizeF, dpi: int) -> QSvgGenerator:
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # Qt's default, SVG Tiny, cannot clip
    generator.setOutputDevice(buffer)
    generator.setResolution(dpi)
    generator.setSize((size * POINTS_A_PIXEL * dpi / 72).toSize())
    generator.setViewBox(QRectF(0, 0, size.width(), size.height()))
    generator.setTitle("")
    generator.setDescription(f"Drawn by {MAKER}")
    return generator


def _portable(svg: str) -> str:
    """Qt names a font by an alias that only this system knows, and passes on characters that XML forbids."""
    svg = re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "", svg)
    family = f"'{QFontInfo(QFont()).family()}', sans-serif"
    return re.sub(r'font-family="[^"]*"', lambda _: f'font-family="{family}"', svg)
