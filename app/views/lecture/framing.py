"""A camera that stands still. It knows beforehand where the dots will go, but not which is which."""

import numpy as np
from PySide6.QtCore import QRectF

from app.views.stage.camera import Projection, eased
from model.arrays import Array
from model.geometry import in_dims
from model.stimulus.stimulus import Stimulus

SAMPLES = 200  # frames
FILL, SPARSE_FILL = (
    0.94,
    0.76,
)  # of the box; with fewer dots than joints, the model may draw a head above them
WIDEST = 3.5  # the view, in sizes of the usual frame's dots. A longer path is followed
PAN_SECONDS = 0.5
FAR = 1e4  # so that there is no perspective, and depth only says what lies in front


class SteadyFraming:
    """The dots are seen from +z, as in an exported stimulus."""

    def __init__(self, stimulus: Stimulus, hangs: bool = False) -> None:
        """Plays through a stimulus of its own. If that `hangs`, the pivot stays in view too."""
        corners, counts = [], []
        for frame in np.linspace(0, len(stimulus) - 1, min(SAMPLES, len(stimulus))).astype(int).tolist():
            stimulus.seek(frame)
            if len(dots := _flat(stimulus.step().points)):
                corners.append(np.array([dots.min(axis=0), dots.max(axis=0)]))
                counts.append(len(dots))
        self._fill = SPARSE_FILL if counts and np.median(counts) < len(stimulus.joints) else FILL
        low, high = np.swapaxes(corners or [stimulus.playlist.box[:, :2]], 0, 1)  # (frames, 2) each
        self._low, self._high = low.min(axis=0), high.max(axis=0)
        if hangs:
            self._low, self._high = np.minimum(self._low, 0), np.maximum(self._high, 0)
        self._size = self._high - self._low
        if stimulus.dims == 3:  # a flat world stays whole in view
            self._size = np.minimum(self._size, WIDEST * np.median((high - low).max(axis=1)))
        self._middle: Array | None = None  # of the dots, of late

    def project(self, dots: Array, box: QRectF, seconds: float) -> Projection:
        """`seconds` have passed since the last call."""
        sides = np.array([box.width() / box.height(), 1])
        reach = float((self._size / sides).max()) / 2 / self._fill or 1.0
        if len(dots := _flat(dots)):
            middle = np.median(dots, axis=0)
            before = middle if self._middle is None else self._middle
            is_lost = (np.abs(middle - before) > reach * sides).any()  # the clip has begun again
            self._middle = middle if is_lost else before + eased(seconds, PAN_SECONDS) * (middle - before)
        whole = (self._low + self._high) / 2
        slack = np.maximum((self._high - self._low) / 2 - self._fill * reach * sides, 0)  # 0 where all fits
        centre = whole if self._middle is None else np.clip(self._middle, whole - slack, whole + slack)
        return Projection(box, np.eye(3), in_dims(centre, 3), reach, FAR)


def _flat(dots: Array) -> Array:
    return dots[np.isfinite(dots[:, 0]), :2]
