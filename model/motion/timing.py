"""When each frame was recorded: by the user's word, else by the file's. No rate is invented."""

from pathlib import Path

import numpy as np

from model.arrays import Array
from model.motion.formats.capture import Capture
from model.motion.questions import Question, rate_question
from model.settings.source import MAX_RATE, ClipSettings

SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
ROUNDING = 0.0101  # seconds by which exporters' times may miss their stated rate


def frame_times(path: Path, capture: Capture, settings: ClipSettings) -> Array:
    """(frames,) in seconds from 0."""
    if settings.rate:
        return _rows_apart(capture) / settings.rate
    if capture.time is not None:
        return _by_times(path, capture, capture.time, settings.time_unit)
    if capture.rate and capture.numbers is not None:
        _check_rising(path, capture, capture.numbers)
        return (capture.numbers - capture.numbers[0]) / capture.rate
    if rate := capture.rate or settings.fallback_rate:
        return _rows_apart(capture) / rate
    frames, points, dims = capture.positions.shape
    found = f"{_counted(frames, 'frame')} of {_counted(points, 'point')} in {dims}D"
    raise rate_question(path, f"it has {found}, but states no times and no rate")


def _rows_apart(capture: Capture) -> Array:
    """0, 1, 2 and so on, but with a leap where the file's frame numbers show that frames were dropped."""
    numbers = capture.numbers
    if numbers is None or len(numbers) < 2 or not (np.diff(numbers) >= 1).all():
        return np.arange(len(capture.positions))
    return (numbers - numbers[0]) / np.diff(numbers).min()


def _by_times(path: Path, capture: Capture, time: Array, unit: str) -> Array:
    stated = SECONDS.get(unit, capture.time_unit)
    seconds = (time - time[0]) * (stated or 1)
    if capture.rate:
        regular = np.arange(len(time)) / capture.rate
        if not (np.abs(seconds - regular) > ROUNDING).any():
            return regular  # the times are rounded, and the rate is not
    _check_rising(path, capture, seconds)
    step = float(np.median(np.diff(time))) if len(time) > 1 else 0.5
    if stated is None and not 1 / MAX_RATE <= step < 1:
        likely = next((name for name, size in SECONDS.items() if step * size < 1), "ns")
        doubt = f"its times rise by {step:.6g} a frame, in a unit that it does not state"
        raise Question(path, doubt, "give --time-unit (s, ms, us or ns) or --rate", {"time_unit": likely})
    return seconds


def _check_rising(path: Path, capture: Capture, time: Array) -> None:
    if (faults := np.flatnonzero(~(np.diff(time, prepend=-np.inf) > 1e-9))).size:
        frame = faults[0]
        doubt = "has no time" if np.isnan(time[frame]) else "is no later than the one before it"
        raise rate_question(path, f"the frame {doubt}", capture.lines[frame])


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"
