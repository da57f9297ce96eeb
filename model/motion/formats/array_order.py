"""Which way the frames run in an array of bare numbers, and whether it holds confidences."""

from itertools import permutations
from pathlib import Path

import numpy as np

from model.arrays import Array
from model.errors import FileError
from model.motion.formats.capture import LEAST_CONFIDENCE
from model.motion.questions import Question
from model.settings.source import ClipSettings

USUAL = ("frame", "point", "axis")
SAMPLE = 200  # along each dimension
ENOUGH = 30  # frames that show a smooth motion
CLEARLY = 3  # times smoother
PIXELS = 50  # an image is larger than this, and a confidence is not


def table_by_frames(path: Path, values: Array, settings: ClipSettings) -> Array:
    """(frames, columns) from a table that may have a column for each frame."""
    if settings.order.endswith("frame"):
        return values.T
    if "-frame-" in settings.order:
        raise FileError(path, f"the order {settings.order} is for arrays of three dimensions")
    is_open = settings.order == "auto" and not settings.frame_rows
    # Every third row is of the same axis, where a frame has a row for each.
    if is_open and _is_smoother(values.T, values) and _is_smoother(values.T, values[::3]):
        raise order_question(path, "its columns follow each other as frames do", "point-axis-frame")
    return values


def array_by_frames(path: Path, values: Array, order: str) -> Array:
    """(frames, points, 2 to 4) from three dimensions in any order."""
    turned = {"-".join(names): values.transpose([*map(names.index, USUAL)]) for names in permutations(USUAL)}
    fitting = {name: array for name, array in turned.items() if 2 <= array.shape[2] <= 4}
    if order in fitting:
        return fitting[order]
    if order != "auto" or not fitting:
        raise FileError(path, f"an array of shape {values.shape} makes no points in 2D or 3D in that order")
    first, *others = fitting
    likely = first
    for other in others:
        if _is_smoother(fitting[other], fitting[likely]):
            likely = other
    if likely == "-".join(USUAL):
        return values
    raise order_question(path, f"its shape {values.shape} does not look like frames, points and axes", likely)


def order_question(path: Path, doubt: str, likely: str) -> Question:
    advice = f"give --order {likely}, or whichever is true (the usual is {'-'.join(USUAL)})"
    return Question(path, doubt, advice, {"order": likely})


def are_shares(values: Array) -> bool:
    """Whether all lie between 0 and 1."""
    return not ((values < 0) | (values > 1)).any()


def are_rated_pixels(points: Array) -> bool:
    """Pose estimators save x, y and a confidence, in the same shape as x, y and z."""
    x, y, last = np.moveaxis(points, -1, 0)
    return are_shares(last) and bool((last > 0).any() and (x > PIXELS).any() and (y > PIXELS).any())


def confidence_question(path: Path, dims: int) -> Question:
    doubt = f"each point's {('third', 'fourth')[dims - 2]} number stays between 0 and 1, as a confidence does"
    advice = f"give --dims {dims} if it is one, or else --dims {5 - dims}"
    return Question(path, doubt, advice, {"dims": str(dims)})


def confident(points: Array, settings: ClipSettings) -> Array:
    """The coordinates of points that end in a confidence, hidden where that is low."""
    is_low = points[..., -1:] < (settings.least_confidence or LEAST_CONFIDENCE)
    return np.where(is_low, np.nan, points[..., :-1])


def _is_smoother(one: Array, other: Array) -> bool:
    """Along their first dimensions, both in their steps and in the changes of those."""
    if len(one) < ENOUGH or len(other) < 3:
        return False
    return all(CLEARLY * _difference(one, order) + 1e-9 < _difference(other, order) for order in (1, 2))


def _difference(values: Array, order: int) -> float:
    sample = values[(slice(SAMPLE),) * values.ndim]
    differences = np.abs(np.diff(sample, order, axis=0))
    known = differences[np.isfinite(differences)]
    return float(np.median(known)) if known.size else np.nan
