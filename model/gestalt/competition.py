"""Competition among joints for a dot, and among dots for a joint."""

from model.arrays import Array

ROUNDS = 3


def compete(claims: Array, room: Array, rounds: int = ROUNDS) -> tuple[Array, Array]:
    """Scales rows and columns in turn (Sinkhorn), until neither a joint nor a dot has more than 1 in all.

    `claims` is (..., joints, dots), in odds against the joint being hidden and the dot being a distractor.
    `room` is (..., dots): each column's factor, from 1 at first. Returns the binding, and the new factors.
    """
    column = room[..., None]  # (..., dots, 1)
    for _ in range(rounds):
        row = 1 / (1 + claims @ column)  # (..., joints, 1)
        column = 1 / (1 + claims.mT @ row)
    row = 1 / (1 + claims @ column)
    binding = row * claims * column.mT
    return binding / binding.sum(axis=-2, keepdims=True).clip(min=1), column[..., 0]
