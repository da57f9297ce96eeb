"""The one optimisation loop of all training."""

import math
from collections.abc import Callable, Iterable

import torch
from torch import Tensor

from model.errors import GestaltError
from model.progress import Progress

# Name -> the loss after every update. Training only appends, so another thread may plot it meanwhile.
Losses = dict[str, list[float]]

COOLING = 0.3  # the last share of the steps, over which the rate falls to zero


def descend(
    name: str,
    parameters: Iterable[Tensor],
    loss_of_a_batch: Callable[[], Tensor],
    steps: int,
    rate: float,
    progress: Progress,
    losses: Losses,
) -> None:
    """Minimises with Adam."""
    optimiser = torch.optim.Adam(parameters, rate, fused=True)
    history = losses.setdefault(name, [])
    for step in range(steps):
        if step % 10 == 0:
            progress(step / steps, f"Learning {name}")
        optimiser.param_groups[0]["lr"] = rate * min(1, (1 - step / steps) / COOLING)
        optimiser.zero_grad()
        loss = loss_of_a_batch()
        if not math.isfinite(loss.item()):
            raise GestaltError(f"Learning {name} diverged. Lower its learning rate.")
        loss.backward()
        optimiser.step()
        history.append(loss.item())
