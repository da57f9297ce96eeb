"""Which columns of a bare row are clocks, and whether the others make points in 2D or in 3D."""

from pathlib import Path

import numpy as np

from model.arrays import Array
from model.geometry import distances
from model.motion.axes import BODY_POINTS
from model.motion.formats.array_order import (
    are_rated_pixels,
    are_shares,
    confidence_question,
    confident,
    order_question,
)
from model.motion.formats.capture import Capture, distinct
from model.motion.limits import check_size
from model.motion.questions import Question
from model.settings.source import ClipSettings

MOST_LEADING = 2  # such as frame and time, or frame and subframe
CLEARLY = 2  # times more rigid in one reading than in any other
DOUBTFUL = 1.2  # times more rigid in 3D with columns left over, which a flat body hardly ever is
FEW_FRAMES = 20  # in which a distance may be steady by chance

Reading = tuple[int, int]  # leading columns, and coordinates of a point


def as_points(path: Path, values: Array, settings: ClipSettings, ends_empty: bool) -> Capture:
    """(frames, columns) to points, with the times of a column that holds them.

    If the file `ends_empty`, its rows have a last delimiter, or else a coordinate has been lost.
    """
    if settings.skip_columns == "auto" and _ends_in_clock(values):
        values = np.roll(values, 1, axis=1)
    rated = _with_confidences(path, values, settings)
    leading, positions = rated or _coordinates(path, values, settings, ends_empty)
    count = positions.shape[1]
    check_size(path, len(positions), count)
    clocks = [column for column in values.T[:leading] if not (np.diff(column) == 1).all()]
    times = [column for column in clocks if _is_even(column) or settings.time_unit != "auto"]
    points = (path.stem,) if count == 1 else distinct([""] * count)
    return Capture(points, positions, time=times[-1] if times else None)


def _ends_in_clock(values: Array) -> bool:
    """Whether the last column is left over by a body's points in 3D, and rises as no joint does."""
    points, spare = divmod(values.shape[1], 3)
    return points >= BODY_POINTS and spare == 1 and _is_even(values[:, -1]) and not _is_even(values[:, 0])


def _with_confidences(path: Path, values: Array, settings: ClipSettings) -> tuple[int, Array] | None:
    """The leading columns and the positions, if each of a body's points ends in a confidence."""
    for dims in (2, 3):
        count, leading = divmod(values.shape[1], dims + 1)
        if count < BODY_POINTS or settings.dims not in ("auto", str(dims)):
            continue
        points = _positions(values, leading, dims + 1)
        shares = [are_shares(points[..., part]) for part in range(dims + 1)]
        if not (are_rated_pixels(points) if dims == 2 else shares == [False, False, False, True]):
            continue
        if settings.dims == "auto":
            raise confidence_question(path, dims)
        return leading, confident(points, settings)
    return None


def _coordinates(path: Path, values: Array, settings: ClipSettings, ends_empty: bool) -> tuple[int, Array]:
    """The leading columns and the positions. Where several readings fit, the limbs must tell."""
    readings = _readings(path, values, settings)
    by_axis = settings.order.find("axis") < settings.order.find("point")
    slack = _slacks(values, readings, by_axis)
    is_body = values.shape[1] >= 3 * BODY_POINTS
    if settings.order == "auto" and is_body and CLEARLY * _slacks(values, readings, True).min() < slack.min():
        doubt = "its points keep their distances best if a row holds every x first, and then every y"
        raise order_question(path, doubt, "frame-axis-point")
    best, *others = np.argsort(slack, kind="stable")
    if others and not CLEARLY * slack[best] < slack[others[0]] < np.inf:
        raise _which(path, values.shape[1], readings, readings[best])
    if settings.dims == "auto" and not by_axis:
        _check_none_lost(path, values, readings[best], ends_empty)
    leading, dims = readings[best]
    return leading, _positions(values, leading, dims, by_axis)


def _check_none_lost(path: Path, values: Array, reading: Reading, ends_empty: bool) -> None:
    """With one column less or more, points in 3D may come out even in 2D, and the other way round."""
    leading, dims = reading
    width, other = values.shape[1], 5 - dims
    rivals = [(skip, other) for skip in range(MOST_LEADING + 1)]
    lacks_last_z = ends_empty and dims == 2 and (width - leading) % 3 == 2
    if width - leading < (2 * other if lacks_last_z else 2 * BODY_POINTS):
        return
    own, *slack = _slacks(values, [reading, *rivals], False)
    skip, _ = rivals[np.argmin(slack)]
    margin = DOUBTFUL if dims == 2 and len(values) > FEW_FRAMES else 1.5 * CLEARLY
    if lacks_last_z and own * DOUBTFUL > min(slack):
        doubt = "its last column is empty, and may be the last z of points in 3D"
    elif own > margin * min(slack):
        doubt = f"its {width} columns fit {dims}D, but its points keep their distances better in {other}D"
    else:
        return
    if skip and (width - skip) % other == 0:
        advice = f"give --skip-columns {skip} --dims {other}, or else --dims {dims}"
        raise Question(path, doubt, advice, {"skip_columns": str(skip), "dims": str(other)})
    advice = f"see that each point has all its columns and no other follows, or give --dims {dims}"
    raise Question(path, doubt, advice, {"dims": str(dims)})


def _readings(path: Path, values: Array, settings: ClipSettings) -> list[Reading]:
    """A first column that rises evenly is a clock. One that only never falls may be a clock or an x."""
    width = values.shape[1]
    if settings.skip_columns != "auto":
        fewest = most = int(settings.skip_columns)
    else:
        first = values.T[: min(MOST_LEADING, width - 2)]
        fewest = int(np.cumprod([_is_even(column) for column in first]).sum())
        most = int(np.cumprod([(np.diff(column) >= 0).all() for column in first]).sum())
    tried = (3, 2) if settings.dims == "auto" else (int(settings.dims),)
    fits = [(skip, dims) for skip in range(fewest, most + 1) for dims in tried if (width - skip) % dims == 0]
    if len(fits) > 1 or (fits and fits[0][0] == fewest):
        return fits
    skip, dims = fits[0] if fits else ((width - fewest) % tried[0] + fewest, tried[0])
    doubt = f"{width - fewest} columns make no points of {' or '.join(map(str, sorted(tried)))} coordinates"
    first_ones = "column holds" if skip == 1 else f"{skip} columns hold"
    advice = f"if the first {first_ones} something else, such as frame numbers, give --skip-columns {skip}"
    raise Question(path, doubt, advice, {"skip_columns": str(min(skip, 4)), "dims": str(dims)})


def _which(path: Path, width: int, readings: list[Reading], likely: Reading) -> Question:
    choices = [
        f"{(width - leading) // dims} in {dims}D" + f" after skipping {leading}" * bool(leading)
        for leading, dims in readings
    ]
    answers = {"dims": str(likely[1])}
    if len({leading for leading, _ in readings}) > 1:
        answers["skip_columns"] = str(likely[0])
    options = " and ".join(f"--{name.replace('_', '-')}" for name in answers)
    doubt = f"its {width} columns may make these points: {', or '.join(choices)}"
    return Question(path, doubt, f"add a header, or give {options}", answers)


def _positions(values: Array, leading: int, dims: int, by_axis: bool = False) -> Array:
    """Without the last columns, if they make no whole point."""
    count = (values.shape[1] - leading) // dims
    coordinates = values[:, leading : leading + count * dims]
    if by_axis:
        return coordinates.reshape(len(values), dims, count).mT
    return coordinates.reshape(len(values), count, dims)


def _is_even(column: Array) -> bool:
    """Whether it rises in even steps, give or take their rounding."""
    steps = np.diff(column)
    if len(steps) < 2 or not (steps.min() > 0 and column[0] >= 0):
        return False
    return bool(np.abs(column - np.linspace(column[0], column[-1], len(column))).max() < 0.15 * steps.mean())


def _slacks(values: Array, readings: list[Reading], by_axis: bool) -> Array:
    """(readings,) never 0, so that rounding tells none apart."""
    sample = values[:: len(values) // 50 + 1]
    slacks = [_slack(_positions(sample, *reading, by_axis)[:, :60]) for reading in readings]
    return np.nan_to_num(slacks, nan=np.inf) + 1e-9


def _slack(positions: Array) -> float:
    """How much a point's steadiest distance to another varies: next to nothing, if limbs join them."""
    with np.errstate(all="ignore"):
        spans = distances(positions)
        seen = np.isfinite(spans).sum(axis=0)
        mean = np.nansum(spans, axis=0) / seen
        variation = np.sqrt(np.nansum((spans - mean) ** 2, axis=0) / (seen - 1))
    np.fill_diagonal(variation, np.nan)
    return float(np.mean(np.fmin.reduce(variation, axis=1)))
