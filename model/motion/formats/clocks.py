"""The columns of a table that hold times and frame numbers."""

import re
from dataclasses import dataclass, replace

import numpy as np

from model.arrays import Array
from model.motion.formats.capture import Capture
from model.motion.formats.cells import Cells, Row, is_gap, is_number
from model.motion.formats.spelling import is_frame_number, is_time, time_seconds
from model.motion.formats.text import Text, quoted
from model.motion.questions import rate_question

DAY = 86_400  # seconds
_CLOCK = re.compile(
    r"(?P<date>.{1,30}[ T])??(?:(?P<hours>\d{1,4}):)?(?P<minutes>\d{1,4}):(?P<seconds>\d\d?(?:[.,]\d+)?)"
    r" ?(?P<half>[AP]M)? ?(?:Z|UTC|[-+]\d\d:?\d\d)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Clocks:
    frames: list[int]  # the column of frame numbers, if there is one
    times: dict[int, float | None]  # column -> its unit in seconds
    worded: list[int]  # those of the times that are written like 12:30:01.25

    @property
    def columns(self) -> list[int]:
        return [*self.frames, *self.times]

    @property
    def numeric(self) -> list[int]:
        return [column for column in self.columns if column not in self.worded]

    def timed(self, text: Text, cells: Cells, capture: Capture) -> Capture:
        """Of several times, the first that advances most often: a coarse or a constant one is no clock."""
        if self.frames:
            capture = replace(capture, numbers=cells.column(self.frames[0]))
        times = {
            column: _seconds(text, cells, column) if column in self.worded else cells.column(column)
            for column in self.times
        }
        if not times:
            return capture
        best = max(times, key=lambda column: ((np.diff(times[column]) > 0).sum(), bool(self.times[column])))
        return replace(capture, time=times[best], time_unit=self.times[best])


def find_clocks(text: Text, names: dict[int, str], example: Row, *, needed: bool) -> Clocks:
    """By the columns' names and the cells of one row. Times are not `needed` where the user gave a rate."""
    line, cells = example
    frames, times, worded, unreadable = [], dict[int, float | None](), [], []
    for column, name in names.items():
        cell = cells[column].strip()
        if is_frame_number(name) and is_number(cell):
            frames.append(column)
        elif not is_time(name):
            continue
        elif is_number(cell) or is_gap(cell):
            times[column] = time_seconds(name)
        elif _CLOCK.fullmatch(cell):
            times[column] = 1.0
            worded.append(column)
        else:
            unreadable.append(column)
    if needed and unreadable and not times:
        raise rate_question(text.path, _no_time(cells[unreadable[0]], unreadable[0]), line)
    return Clocks(frames[:1], times, worded)


def _seconds(text: Text, cells: Cells, column: int) -> Array:
    """From times of day or durations. A date, however it is written, counts only where it changes."""
    seconds = np.full(len(cells.lines), np.nan)
    dates: dict[str, int] = {}
    for row, stamp in enumerate(cells.words[column]):
        if match := _CLOCK.fullmatch(stamp):
            seconds[row] = DAY * dates.setdefault(match["date"], len(dates)) + _of_the_day(match)
        elif not is_gap(stamp):
            raise text.error(_no_time(stamp, column), cells.lines[row])
    return seconds


def _of_the_day(match: re.Match[str]) -> float:
    hours = int(match["hours"] or 0)
    if match["half"]:
        hours = hours % 12 + 12 * (match["half"].upper() == "PM")
    return (hours * 60 + int(match["minutes"])) * 60 + float(match["seconds"].replace(",", "."))


def _no_time(cell: str, column: int) -> str:
    return f"{quoted(cell)} in column {column + 1} is not a time"
