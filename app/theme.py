"""Colours, in light and dark. Widgets read `theme()` when they are built, and are rebuilt when it changes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from model.arrays import Array
from model.assets import ASSETS


@dataclass(frozen=True)
class Theme:
    """Left is blue and right is orange, which all common kinds of colour blindness keep apart."""

    dark: bool
    window: str  # around the views
    background: str  # of the views
    control: str
    grid: str
    muted: str
    text: str
    accent: str
    left: str
    right: str
    centre: str
    wrong: str  # never alone: what is wrong is also dashed or ringed
    series: tuple[str, ...]  # for curves, apart from left, right and wrong

    def side(self, side: str) -> str:
        return {"left": self.left, "right": self.right}.get(side, self.centre)

    def observer(self, place: int) -> str:
        """By its place among those that run."""
        return self.series[place]

    def body(self, place: int) -> str:
        """By its place among a percept's."""
        return self.series[(0, 1, 3, 5, 2, 4)[place]]  # pink, which is like wrong, and grey come last

    @cached_property
    def heat(self) -> Array:
        """(256, 3) a lookup table of bytes that rises from the views' background."""
        stops = [rgb(colour) for colour in (self.background, self.accent, self.text)]
        levels = np.linspace(0, 1, 256)
        table = [np.interp(levels, [0, 0.85, 1.6], channel) for channel in np.transpose(stops)]
        return np.rint(255 * np.transpose(table)).astype(np.uint8)


DARK = Theme(
    dark=True,
    window="#1d2129",
    background="#13161c",
    control="#2c323d",
    grid="#343b48",
    muted="#939dad",
    text="#e6eaf0",
    accent="#3ecfb2",
    left="#56b4f5",
    right="#f5a742",
    centre="#cdd4de",
    wrong="#ff5c8a",
    series=("#3ecfb2", "#b79bff", "#e59bc8", "#e8d95b", "#939dad", "#8fd14f"),
)
LIGHT = Theme(
    dark=False,
    window="#f1f3f6",
    background="#ffffff",
    control="#e0e4ea",
    grid="#d3d8e0",
    muted="#5f6979",
    text="#1c222b",
    accent="#0b8a75",
    left="#1474c4",
    right="#dd7d00",
    centre="#4a5463",
    wrong="#d81b60",
    series=("#0b8a75", "#7a4fd6", "#b5528f", "#a08a00", "#7b8594", "#4f9415"),
)

_STYLE = """
QToolTip {{ background: {control}; color: {text}; border: 1px solid {grid}; padding: 5px; }}
QMenu {{ border: 1px solid {grid}; }}
QLabel[muted="true"] {{ color: {muted}; }}
QToolButton[quiet="true"] {{ border: none; border-radius: 5px; padding: 4px 7px; }}
QToolButton[quiet="true"]:hover, QToolButton[quiet="true"]:focus {{ background: {control}; }}
QToolButton[quiet="true"]:checked {{ background: {control}; color: {accent}; }}
QToolButton[quiet="true"]::menu-indicator {{ image: none; }}
QCheckBox::indicator, QAbstractItemView::indicator {{
    width: 12px; height: 12px; border: 1px solid {muted}; border-radius: 3px;
}}
QCheckBox::indicator:checked, QAbstractItemView::indicator:checked {{
    background: {accent}; image: url("{assets}/tick.svg");
}}
QAbstractItemView::indicator:indeterminate {{ background: {muted}; }}
QCheckBox::indicator:disabled {{ border-color: {grid}; }}
QCheckBox::indicator:focus {{ border-color: {text}; }}
Choice {{ background: {control}; border: 1px solid {control}; border-radius: 4px; padding: 3px 0 3px 7px; }}
Choice {{ combobox-popup: 0; }}
Choice QAbstractItemView {{ background: {control}; border: 1px solid {muted}; padding: 3px; outline: none; }}
Choice {{ selection-background-color: {accent}; selection-color: {background}; }}
Choice:hover, Choice:focus {{ border-color: {muted}; }}
Choice::drop-down {{ border: none; width: 20px; }}
Choice::down-arrow {{ image: url("{assets}/arrow.svg"); }}
QSlider:horizontal {{ min-height: 18px; min-width: 40px; }}
QSlider::groove:horizontal {{ height: 4px; border-radius: 2px; background: {grid}; }}
QSlider::handle:horizontal {{ width: 12px; margin: -4px 0; border-radius: 6px; background: {accent}; }}
QSlider::handle:horizontal:hover, QSlider::handle:horizontal:focus {{ background: {text}; }}
QSlider::handle:horizontal:disabled {{ background: {grid}; }}
QSplitter::handle {{ background: {window}; }}
QScrollBar:vertical {{ width: 8px; border: none; background: {window}; }}
QScrollBar::handle:vertical {{ min-height: 30px; border-radius: 3px; margin: 1px; background: {grid}; }}
QScrollBar::add-line:vertical, QScrollBar::sub-line:vertical {{ height: 0; border: none; }}
QScrollBar::add-page:vertical, QScrollBar::sub-page:vertical {{ background: none; }}
"""

_current = DARK


def theme() -> Theme:
    return _current


@contextmanager
def borrowed(other: Theme) -> Iterator[None]:
    """For plots that are built and painted within the block. The application stays dressed as it is."""
    global _current
    before, _current = _current, other
    try:
        yield
    finally:
        _current = before


@cache
def rgb(colour: str) -> tuple[float, float, float]:
    value = QColor(colour)
    return value.redF(), value.greenF(), value.blueF()


def use_theme(new: Theme) -> None:
    """Dresses the whole application."""
    global _current
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if not application.styleSheet():
        application.setStyle("Fusion")
    elif new is _current:
        return
    _current = new
    application.setPalette(_palette(new))
    application.setStyleSheet(_STYLE.format(**vars(new), assets=ASSETS.as_posix()))


def _palette(colours: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.control if colours.dark else colours.window), QColor(colours.window))
    for roles, colour in (
        ((role.Base, role.HighlightedText), colours.background),
        ((role.AlternateBase,), colours.window),
        ((role.Highlight, role.Accent, role.Link), colours.accent),
        ((role.PlaceholderText,), colours.muted),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(each, QColor(colours.text))
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.muted))
    return palette
