"""The one optimisation loop of all training."""

import math
from collections.abc import Callable, Iterable, Sequence

import torch
from torch import Tensor

from model.errors import GestaltError
from model.progress import Progress

# Name -> the loss after every update. Training only appends, so another thread may plot it meanwhile.
Losses = dict[str, list[float]]

COOLING = 0.3  # the last share of the steps, over which the rate falls to zero
DECAY = 0.05  # of Muon's weights


def descend(
    name: str,
    parameters: Iterable[Tensor],
    loss_of_a_batch: Callable[[], Tensor],
    steps: int,
    rate: float,
    progress: Progress,
    losses: Losses,
    matrices: Sequence[Tensor] = (),
) -> None:
    """Minimises with Adam. `matrices` are further parameters, for Muon: it takes fewer, dearer steps."""
    optimisers: list[torch.optim.Optimizer] = [torch.optim.Adam(parameters, rate, fused=True)]
    if matrices:
        optimisers.append(torch.optim.Muon(matrices, rate, DECAY, adjust_lr_fn="match_rms_adamw"))
    history = losses.setdefault(name, [])
    for step in range(steps):
        if step % 10 == 0:
            progress(step / steps, f"Learning {name}")
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min(1, (1 - step / steps) / COOLING)
            optimiser.zero_grad()
        loss = loss_of_a_batch()
        if not math.isfinite(loss.item()):
            raise GestaltError(f"Learning {name} diverged. Lower its learning rate.")
        loss.backward()
        for optimiser in optimisers:
            optimiser.step()
        history.append(loss.item())
