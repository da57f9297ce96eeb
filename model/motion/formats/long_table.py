"""Tables with several rows for each frame: one for each point, or for each person."""

from collections.abc import Sequence
from dataclasses import replace
from unicodedata import normalize

import numpy as np

from model.arrays import Array
from model.motion.formats.capture import Capture, distinct
from model.motion.formats.spelling import words
from model.motion.formats.text import Text, quoted
from model.motion.limits import check_size
from model.output import unescape

VAGUE = ("id", "name", "label", "hand", "side")  # columns that as often say something about a whole frame
CLEARLY = 3  # times nearer to a point's own next row than to the table's


def gathered(
    text: Text, capture: Capture, identities: dict[str, list[str]], candidates: list[list[str]]
) -> Capture:
    """From a capture that has a frame for each row.

    `identities` are columns whose names say that they may tell rows apart. Of the `candidates`, the motion
    must show it.
    """
    rows = len(capture.positions)
    clock = capture.numbers if capture.numbers is not None else capture.time
    telling = _telling(identities, clock)
    if not telling:
        proven = (cells for cells in candidates if _parts_points(cells, capture.positions, clock))
        telling = dict(zip(["point"], proven, strict=False))
    owners = list(map(":".join, zip(*telling.values(), strict=True)))
    if clock is not None and _repeats(clock, capture.positions, bool(telling)):
        if np.isnan(clock).any():
            raise text.error("the row has no frame or time", capture.lines[int(np.isnan(clock).argmax())])
        frame = np.unique(clock, return_inverse=True)[1]
        owners = owners or [f"p{count + 1}" for count in _occurrences(frame)]
    elif _take_turns(owners, telling, clock is None, len(capture.points)):
        frame = _turns(owners)
    else:
        return capture

    owners = _spelled_alike(owners, frame)
    columns = {owner: column for column, owner in enumerate(dict.fromkeys(owners))}
    column = np.fromiter(map(columns.__getitem__, owners), int, rows)
    check_size(text.path, frame.max() + 1, len(columns) * len(capture.points))
    if (twice := np.flatnonzero(_occurrences(frame * len(columns) + column))).size:
        cause = (
            f"the frame has {quoted(owners[twice[0]])} twice; if these are several trials, save each apart"
        )
        raise text.error(cause, capture.lines[twice[0]])
    positions = np.full((frame.max() + 1, len(columns), *capture.positions.shape[1:]), np.nan)
    positions[frame, column] = capture.positions
    first = np.unique(frame, return_index=True)[1]
    return replace(
        capture,
        points=_names(list(map(unescape, columns)), capture.points),
        positions=positions.reshape(len(positions), -1, positions.shape[-1]),
        time=None if capture.time is None else capture.time[first],
        numbers=None
        if capture.numbers is None or len(set(capture.numbers)) == rows
        else capture.numbers[first],
        lines=[capture.lines[row] for row in first],
    )


def _telling(identities: dict[str, list[str]], clock: Array | None) -> dict[str, list[str]]:
    """Without the columns that are constant, that count the rows, or that number what another one names."""
    is_one_frame = clock is not None and (clock == clock[0]).all()
    counts = {name: len(set(cells)) for name, cells in identities.items()}
    telling = {
        name: cells for name, cells in identities.items() if 1 < counts[name] < len(cells) + is_one_frame
    }
    together = len(set(zip(*telling.values(), strict=True)))
    for name, cells in telling.items():
        if counts[name] == together and not cells[0].isdecimal():
            return {name: cells}
    return telling


def _parts_points(cells: list[str], positions: Array, clock: Array | None) -> bool:
    """Whether the rows of each value are one point's path, and those of different values are not."""
    if not 1 < len(set(cells)) <= len(cells) // 2:
        return False
    owner = np.unique(cells, return_inverse=True)[1]
    changes = np.diff(owner) != 0
    if not _mostly(changes):  # one point after the other, each with the clock from its start
        return clock is not None and positions.shape[1] == 1 and (changes == (np.diff(clock) < 0)).all()
    places = np.nan_to_num(positions.reshape(len(positions), -1))
    order = owner.argsort(kind="stable")
    own_steps = _steps(places[order])[np.diff(owner[order]) == 0]
    return bool(CLEARLY * np.median(own_steps) < np.median(_steps(places)))


def _steps(places: Array) -> Array:
    return np.abs(np.diff(places, axis=0)).sum(axis=1)


def _mostly(flags: Array) -> bool:
    return bool(2 * flags.sum() > len(flags))


def _turns(owners: list[str]) -> Array:
    """(rows,) the frame of each. Where some rows are left out, a frame ends when the order starts anew."""
    ranks = {owner: rank for rank, owner in enumerate(dict.fromkeys(owners))}
    rank = np.array([ranks[owner] for owner in owners])
    if np.ptp(np.bincount(rank)) and _mostly(np.diff(rank) != 0):
        return np.cumsum(np.diff(rank, prepend=-1) <= 0)
    return _occurrences(rank)


def _repeats(clock: Array, positions: Array, identified: bool) -> bool:
    """Whether frames have several rows. Without names, these must follow each other and lie far apart."""
    if identified:
        return len(np.unique(clock)) < len(clock)
    is_new = np.diff(clock, prepend=-np.inf) > 0
    if positions.shape[1] > 1 or (np.diff(clock) < 0).any() or 2 * is_new.sum() > len(clock):
        return False
    points = np.nan_to_num(positions[:, 0])
    within = _steps(points)[~is_new[1:]]
    between = _steps(points[is_new])
    # One point's rows under a coarse clock lie nearer to each other than its frames do.
    return not between.size or 2 * np.median(within) > np.median(between)


def _take_turns(owners: list[str], telling: dict[str, list[str]], unclocked: bool, points: int) -> bool:
    """Whether rows that share no frame number or time are still of different points."""
    if not owners or len(set(owners)) == len(owners):
        return False
    is_plain = any(words(name) not in VAGUE for name in telling)
    alternate = 2 * sum(map(str.__ne__, owners, owners[1:])) > len(owners)
    return (alternate or unclocked) if is_plain else (alternate and points == 1)


def _spelled_alike(owners: list[str], frame: Array) -> list[str]:
    """Names that differ in case or encoding alone are one, unless a frame has both."""
    first: dict[str, str] = {}
    usual = {
        name: first.setdefault(normalize("NFKC", name).casefold(), name) for name in dict.fromkeys(owners)
    }
    if len(first) == len(usual):
        return owners
    merged = [usual[name] for name in owners]
    return merged if len(set(zip(merged, frame.tolist(), strict=True))) == len(owners) else owners


def _occurrences(values: Array) -> Array:
    """(rows,) how many earlier rows have the same value."""
    order = values.argsort(kind="stable")
    ranked = values[order]
    counts = np.empty(len(values), int)
    counts[order] = np.arange(len(values)) - ranked.searchsorted(ranked)
    return counts


def _names(owners: Sequence[str], points: Sequence[str]) -> tuple[str, ...]:
    if len(points) == 1:
        return distinct(owners)
    return distinct([f"{owner}:{point}" for owner in owners for point in points])
