"""Where frames come from, and what only the scores and the views may know of them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np

from model.arrays import Array, Batch
from model.tracking.dots import Frame


@dataclass(frozen=True)
class Whereabouts(Batch):
    """Of one person, as in Truth."""

    assignment: Array
    rotation: Array
    translation: Array


@dataclass(frozen=True)
class Truth(Batch):
    """Goes from the source to the metrics and the views, past the tracker and the observers."""

    known: Array  # () whether the source says which point is which; if not, only `source` holds
    assignment: Array  # (joints,) the slot that shows each joint; -1 where none does
    source: Array  # (slots,) index into Stimulus.labels, which has the joints first; -1 for a dark slot
    rotation: Array  # (dims, dims) this and the next two: canonical = scale · rotation · seen + translation
    scale: Array  # ()
    translation: Array  # (dims,)
    body: Array  # (joints, dims) in the canonical frame
    action: Array  # () its name, or empty
    picture: Array  # (3, 2) where a video's top left, top right and bottom left corners are seen; else NaN
    others: tuple[Whereabouts, ...] = ()  # the fields above are the first person's

    @classmethod
    def unknown(cls, joints: int, dims: int, slots: int) -> Self:
        return cls(
            known=np.array(False),
            assignment=np.full(joints, -1),
            source=np.full(slots, -1),
            rotation=np.full((dims, dims), np.nan),
            scale=np.array(np.nan),
            translation=np.full(dims, np.nan),
            body=np.full((joints, dims), np.nan),
            action=np.array(""),
            picture=np.full((3, 2), np.nan),
        )

    def columns(self, labels: int) -> Array:
        """(slots, labels) of 0 and 1: a product with it sorts slots back into the order of the labels."""
        return (self.source[..., None] == np.arange(labels)).astype(np.float32)


class Source(ABC):
    """Gives what a camera would. Only `step` is needed."""

    frame = 0  # the number of the next frame

    @abstractmethod
    def step(self) -> Frame: ...

    def reset(self) -> None:  # noqa: B027 - a camera just goes on
        """Starts again."""

    def truth(self, slot_of_point: Array, slots: int) -> Truth | None:
        """Of the last frame, given the slot into which each of its points has gone."""
        return None
