"""Small line icons, in the theme's colour."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from app.theme import theme

_PATHS = {  # on a square of 16
    "play": "M5 3v10l8-5z",
    "pause": "M5.5 3.5v9M10.5 3.5v9",
    "back": "M4 4v8M12 4v8l-5.5-4z",
    "forward": "M12 4v8M4 4v8l5.5-4z",
    "reset": "M3.5 9a4.6 4.6 0 1 0 1.2-4.2L3 6.5M3 3v3.5h3.5",
    "shuffle": "M2 4.5h2.5l6 7H14M2 11.5h2.5l6-7H14M12.5 2.5l2 2-2 2M12.5 9.5l2 2-2 2",
    "bone": "M5.3 10.7l5.4-5.4M4 13.7a1.7 1.7 0 1 1 .1 0zM12 5.7a1.7 1.7 0 1 1 .1 0z",
    "left": "M13 8H3M7 4L3 8l4 4",
    "right": "M3 8h10M9 4l4 4-4 4",
    "up": "M8 13V3M4 7l4-4 4 4",
    "close": "M4.5 4.5l7 7M11.5 4.5l-7 7",
    "open": "M4.5 6.5L8 10l3.5-3.5",
    "shut": "M6.5 4.5L10 8l-3.5 3.5",
}
_SVG = (
    '<svg viewBox="0 0 16 16"><path d="{path}" fill="none" stroke="{colour}" stroke-width="1.5" '
    'stroke-linecap="round" stroke-linejoin="round"/></svg>'
)


def icon(name: str, colour: str = "") -> QIcon:
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    drawing = _SVG.format(path=_PATHS[name], colour=colour or theme().text)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(drawing.encode())).render(painter)
    return QIcon(pixmap)
