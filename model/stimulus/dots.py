"""What the observer is shown, and what it is not."""

from dataclasses import dataclass

import numpy as np

from model.arrays import Array, Batch


@dataclass(frozen=True)
class Dots(Batch):
    """One frame. During a run the number of slots may grow, at the end; it never shrinks."""

    position: Array  # (slots, dims) in the model's dims; NaN where the slot shows nothing
    velocity: Array  # (slots, dims) in cm/s, free of jumps of the view or the clip; 0 where unknown
    seconds: Array  # () since the frame before
    flat: Array  # () whether the depth is missing; z is then 0

    @property
    def visible(self) -> Array:
        return np.isfinite(self.position[..., 0])


@dataclass(frozen=True)
class Truth(Batch):
    """Goes from the stimulus to the metrics and the views, past the observer."""

    known: Array  # () whether the recording says which point is which; if not, only `source` holds
    assignment: Array  # (joints,) the slot that shows each joint; -1 where none does
    source: Array  # (slots,) index into Stimulus.labels, which has the joints first; -1 for an unused slot
    rotation: Array  # (dims, dims) this and the next two: canonical = scale · rotation · seen + translation
    scale: Array  # ()
    translation: Array  # (dims,)
    body: Array  # (joints, dims) in the canonical frame
    action: Array  # () its name, or empty
