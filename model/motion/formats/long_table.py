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


def gathered(text: Text, capture: Capture, identities: dict[str, list[str]]) -> Capture:
    """From a capture that has a frame for each row. `identities` are columns that may tell rows apart."""
    rows = len(capture.positions)
    telling = {name: cells for name, cells in identities.items() if len(set(cells)) > 1}
    owners = list(map(":".join, zip(*telling.values(), strict=True)))
    clock = capture.numbers if capture.numbers is not None else capture.time
    if clock is not None and _repeats(clock, capture.positions, bool(telling)):
        if np.isnan(clock).any():
            raise text.error("the row has no frame or time", capture.lines[int(np.isnan(clock).argmax())])
        frame = np.unique(clock, return_inverse=True)[1]
        owners = owners or [f"p{count + 1}" for count in _occurrences(frame)]
    elif _take_turns(owners, telling, clock is None, len(capture.points)):
        frame = _occurrences(np.unique(owners, return_inverse=True)[1])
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


def _repeats(clock: Array, positions: Array, identified: bool) -> bool:
    """Whether frames have several rows. Without names, these must follow each other and lie far apart."""
    if identified:
        return len(np.unique(clock)) < len(clock)
    is_new = np.diff(clock, prepend=-np.inf) > 0
    if positions.shape[1] > 1 or (np.diff(clock) < 0).any() or 2 * is_new.sum() > len(clock):
        return False
    points = np.nan_to_num(positions[:, 0])
    within = np.abs(np.diff(points, axis=0))[~is_new[1:]].sum(axis=1)
    between = np.abs(np.diff(points[is_new], axis=0)).sum(axis=1)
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
