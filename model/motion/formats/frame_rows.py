"""How many rows of bare numbers make a frame: one, one for each point, or one for each axis."""

from pathlib import Path

import numpy as np

from model.arrays import Array
from model.errors import FileError
from model.motion.formats.capture import distinct
from model.motion.limits import MAX_DOTS, check_size
from model.motion.questions import Question

SAMPLE = (1024, 24)  # rows and columns that show a period
POINT_COLUMNS = 6  # in the row of one point: frame, time, number and coordinates
CLEARLY = 3  # times more alike than neighbouring rows


def rows_as_frames(path: Path, values: Array, frame_rows: int) -> tuple[tuple[str, ...], Array] | None:
    """Names and (frames, points, dims) from (rows, columns), or None where a row is a frame."""
    if not frame_rows and (period := row_period(values)) > 1:
        doubt = f"its rows jump about, but every {period} rows are alike, as if they made one frame"
        likely: dict[str, object] = {"frame_rows": period}
        advice = f"give --frame-rows {period}, or 1 if each row is a frame"
        if period > 3 and values.shape[1] > 3:
            likely["skip_columns"] = str(values.shape[1] - 3)
            advice += ", and --skip-columns for those that number the frame and the point"
        raise Question(path, doubt, advice, likely)
    if frame_rows <= 1:
        return None
    if len(values) % frame_rows:
        cause = f"{len(values)} rows do not make frames of {frame_rows}; the file may be cut short"
        raise FileError(path, cause)
    frames = values.reshape(-1, frame_rows, values.shape[1])
    if frames.shape[2] not in (2, 3):
        frames = frames.mT  # a row for each axis
    if frames.shape[2] not in (2, 3):
        raise FileError(path, f"{frame_rows} rows of {values.shape[1]} columns make no points in 2D or 3D")
    check_size(path, *frames.shape[:2])
    return distinct([""] * frames.shape[1]), frames


def row_period(values: Array) -> int:
    """1 where each row resembles the next, as frames do. Else the fewest rows after which they do so."""
    sample = values[: SAMPLE[0], : SAMPLE[1]]
    sample = sample[:, np.isfinite(sample).any(axis=0)]
    sample = np.where(np.isnan(sample), np.nanmedian(sample, axis=0), sample)
    longest = min(MAX_DOTS if values.shape[1] <= POINT_COLUMNS else 3, len(sample) // 2)
    if longest < 2 or not (np.abs(np.diff(sample, axis=0)).mean(axis=0) > 0.3 * sample.std(axis=0)).any():
        return 1
    steps = np.array([np.abs(sample[lag:] - sample[:-lag]).mean() for lag in range(1, longest + 1)])
    return int(steps.argmin()) + 1 if CLEARLY * steps.min() < steps[0] else 1
