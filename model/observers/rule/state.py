"""What adapts while the network watches: the parametric biases of binding and perspective."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from model.arrays import Array, Batch, padded
from model.geometry import euler_matrix
from model.observers.interface import Perspective


@dataclass(frozen=True)
class State(Batch):
    """Leads with an axis of copies: the trials of the gradient observer, or one trial's rival views."""

    bias: Array  # (joints, slots) of the binding
    angles: Array  # (3,) of the rotation, eq. 3.20; a 2D world has only the last
    shift: Array  # (dims,)
    bias_change: Array  # this and the next two: the last step, for the momentum
    angle_change: Array
    shift_change: Array

    # Of the extensions. In the thesis's rule they stay as they start.
    start: Array  # (dims, dims) the rotation from which the angles count
    scale: Array  # ()
    room: Array  # (slots,) of the competition
    anchor: Array  # (slots,) the weights of the dots whose motion the view follows
    depth: Array  # (slots,) of flat dots

    @classmethod
    def blank(cls, view: Perspective, joints: int, slots: int, bias: float) -> Self:
        """Copies that know nothing, each with its view."""
        copies = len(view.scale)
        return cls(
            bias=np.full((copies, joints, slots), bias, np.float32),
            angles=np.zeros((copies, 3)),
            shift=view.translation,
            bias_change=np.zeros((copies, joints, slots), np.float32),
            angle_change=np.zeros((copies, 3)),
            shift_change=np.zeros(view.translation.shape),
            start=view.rotation,
            scale=view.scale,
            room=np.ones((copies, slots), np.float32),
            anchor=np.zeros((copies, slots)),
            depth=np.zeros((copies, slots)),
        )

    @cached_property
    def perspective(self) -> Perspective:
        dims = self.shift.shape[-1]
        rotation = (
            euler_matrix(self.angles)[:, :dims, :dims] @ self.start if self.angles.any() else self.start
        )
        return Perspective(rotation, self.scale, self.shift)

    def with_dots(self, new: Array, bias: float) -> Self:
        """Takes (copies or 1, slots). A new dot starts afresh. A dot that goes dark keeps what it has."""
        if new.shape[-1] == self.room.shape[-1] and not new.any():
            return self

        def renewed(values: Array, first: float) -> Array:
            values = padded(values, (*values.shape[:-1], new.shape[-1]), first)
            return np.where(new if values.ndim == 2 else new[:, None], first, values)

        return replace(
            self,
            bias=renewed(self.bias, bias),
            bias_change=renewed(self.bias_change, 0),
            room=renewed(self.room, 1),
            anchor=renewed(self.anchor, 0),
            depth=renewed(self.depth, 0),
        )


def as_seen(copies: int, dims: int) -> Perspective:
    """The view that changes nothing."""
    return Perspective(np.tile(np.eye(dims), (copies, 1, 1)), np.ones(copies), np.zeros((copies, dims)))
