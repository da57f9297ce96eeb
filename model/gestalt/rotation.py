"""The rotation that gradients flow through (thesis 3.3)."""

import torch
from torch import Tensor

# The generator K of each axis: a turn by α is I + sin α K + (1 - cos α) K², eqs. 3.21 to 3.23.
_GENERATORS = {
    1: torch.tensor([[[0.0, -1], [1, 0]]]),
    3: torch.tensor(
        [
            [[0.0, 0, 0], [0, 0, -1], [0, 1, 0]],
            [[0.0, 0, 1], [0, 0, 0], [-1, 0, 0]],
            [[0.0, -1, 0], [1, 0, 0], [0, 0, 0]],
        ]
    ),
}


def rotation_matrix(radians: Tensor) -> Tensor:
    """(..., 3) Euler angles to R = Rx·Ry·Rz (eq. 3.20), or (..., 1) to a turn of the plane."""
    generator = _GENERATORS[radians.shape[-1]]  # (axes, dims, dims)
    identity = torch.eye(generator.shape[-1])
    angle = radians[..., None, None]  # (..., axes, 1, 1)
    turns = identity + angle.sin() * generator + (1 - angle.cos()) * (generator @ generator)
    rotation, *others = turns.unbind(-3)
    for other in others:
        rotation = rotation @ other
    return rotation
