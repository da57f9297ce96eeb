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

Reading = tuple[int, int]  # leading columns, and coordinates of a point


def as_points(path: Path, values: Array, settings: ClipSettings) -> Capture:
    """(frames, columns) to points, with the times of a column that holds them."""
    if settings.skip_columns == "auto" and _ends_in_clock(values):
        values = np.roll(values, 1, axis=1)
    leading, positions = _with_confidences(path, values, settings) or _coordinates(path, values, settings)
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


def _coordinates(path: Path, values: Array, settings: ClipSettings) -> tuple[int, Array]:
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
    leading, dims = readings[best]
    return leading, _positions(values, leading, dims, by_axis)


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
    if by_axis:
        return values[:, leading:].reshape(len(values), dims, -1).mT
    return values[:, leading:].reshape(len(values), -1, dims)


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
