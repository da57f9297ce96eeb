"""A number's control: a slider, a typed value and a reset."""

import math
from functools import cache

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QSlider, QWidget

from app.controls.widgets import packed, plain_label, quiet_button
from app.icons import icon
from app.theme import theme
from model.settings.base import Declaration

LONGEST_SLIDER = 100_000  # a whole number with a wider range, such as a seed, is only typed
SHORT_LABEL = 6  # letters; a longer one gets a line of its own
LOG_STEPS = 240
LOG_DECADES = 4  # that a logarithmic slider spans if its range starts at 0


@cache
def slider_values(low: float, high: float, log: bool, kind: type) -> list[float]:
    """A slider's values: round numbers, in even or in logarithmic steps."""
    if high - low > LONGEST_SLIDER:
        return []
    if log:
        start = low if low > 0 else high / 10**LOG_DECADES
        digits = 2 if high > 100 * start else 3
        steps = (start * (high / start) ** (k / LOG_STEPS) for k in range(LOG_STEPS + 1))
        values = [float(f"{value:.{digits}g}") for value in steps]
    else:
        step = 10.0 ** math.floor(math.log10((high - low) / 50))
        first = math.ceil(low / step)
        last = math.floor(high / step)
        values = [round(k * step, 9) for k in range(first, last + 1)]
    within = [value for value in values if low < value < high]
    return sorted({kind(value) for value in (low, *within, high)})


class ValueBox(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        locale = self.locale()
        text = locale.toString(value, "f", self.decimals())
        text = text.replace(locale.groupSeparator(), "")
        return text.rstrip("0").removesuffix(locale.decimalPoint())


class NumberControl(QWidget):
    edited = Signal(object)

    def __init__(self, declaration: Declaration) -> None:
        super().__init__()
        self._declaration = declaration
        self._low = -1e9 if declaration.low is None else declaration.low
        self._high = 1e9 if declaration.high is None else declaration.high
        self._slider_values = slider_values(self._low, self._high, declaration.log, declaration.kind)
        self.slider = QSlider(Qt.Orientation.Horizontal, self)
        self.slider.setMaximum(len(self._slider_values) - 1)
        self.slider.setHidden(not self._slider_values)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.valueChanged.connect(lambda index: self._edit(self._slider_values[index]))
        self.box = self._make_box()
        self.reset = quiet_button(tip=f"Back to {declaration.default:g}", click=self._reset)
        self.reset.setIcon(icon("reset", theme().muted))
        self.reset.setStyleSheet("padding: 1px")
        policy = self.reset.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.reset.setSizePolicy(policy)
        for part in (self.slider, self.box):
            part.setAccessibleName(declaration.path.replace("_", " "))
            part.installEventFilter(self)
        self._lay_out()

    def show_value(self, value: float) -> None:
        with QSignalBlocker(self.slider), QSignalBlocker(self.box):
            self.box.setValue(value)
            distances = [abs(offered - value) for offered in self._slider_values]
            if distances:
                self.slider.setValue(distances.index(min(distances)))
        self.reset.setVisible(value != self._declaration.default)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Scrolling the sidebar past a control must not change its value."""
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False

    def _make_box(self) -> ValueBox:
        unit = self._declaration.unit
        box = ValueBox()
        box.setDecimals(7)
        box.setRange(self._low, self._high)
        if len(self._slider_values) > 1:
            middle = len(self._slider_values) // 2
            box.setSingleStep(self._slider_values[middle] - self._slider_values[middle - 1])
        box.setSuffix(unit if unit in "°×" else f" {unit}")
        box.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        box.setAlignment(Qt.AlignmentFlag.AlignRight)
        box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        box.setKeyboardTracking(False)
        box.setFixedWidth(box.fontMetrics().horizontalAdvance("-100 cm") + 14)
        box.valueChanged.connect(self._edit)
        box.editingFinished.connect(box.clearFocus)  # gives the keys back to the window
        return box

    def _lay_out(self) -> None:
        grid = packed(QGridLayout(self), 1)
        grid.setHorizontalSpacing(5)
        grid.setColumnStretch(1, 1)
        label = plain_label(self._declaration.label)
        if len(self._declaration.label) <= SHORT_LABEL:
            grid.addWidget(label, 0, 0)
            grid.addWidget(self.slider, 0, 1)
        else:
            label.setWordWrap(True)
            grid.addWidget(label, 0, 0, 1, 2)
            grid.addWidget(self.slider, 1, 0, 1, 3)
        grid.addWidget(self.box, 0, 2)
        grid.addWidget(self.reset, 0, 3)

    def _reset(self) -> None:
        self._edit(self._declaration.default)

    def _edit(self, value: float) -> None:
        self.edited.emit(round(value) if self._declaration.kind is int else value)
