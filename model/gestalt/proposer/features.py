"""What the network is told of each dot and of each pair. Neither the place nor the unit of length matters."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

LAGS = np.array([0, 2, 4, 6, 9, 12, 15, 18, 22, 26, 30, 35]) / 30  # the seconds before now at which it looks
OF_A_DOT = 5 * len(LAGS) + 4
OF_A_PAIR = 2 * len(LAGS) + 8
NEIGHBOUR = 6  # the unit is the usual distance to this neighbour, which far dots do not change


class Features(NamedTuple):
    dots: Tensor  # (displays, dots, OF_A_DOT)
    pairs: Tensor  # (displays, dots, dots, OF_A_PAIR)
    present: Tensor  # (displays, dots) whether the dot is seen now
    unit: Tensor  # (displays,) of length


def features(paths: Tensor) -> Features:
    """Takes (displays, dots, lags, 2), with NaN where a dot was not seen."""
    present = paths[:, :, 0, 0].isfinite()
    seen = (paths[..., 0].isfinite() & present[..., None]).float()  # (displays, dots, lags)
    paths = paths.nan_to_num() * seen[..., None]
    centre = paths.sum(dim=2) / seen.sum(dim=2, keepdim=True).clamp(min=1)  # (displays, dots, 2)
    unit = _unit(paths[:, :, 0], present)
    paths = paths / unit[:, None, None, None]
    centre = centre / unit[:, None, None]

    swing = (paths - centre[:, :, None]) * seen[..., None]  # (displays, dots, lags, 2)
    reach = swing.square().mean(dim=(2, 3)).sqrt()[..., None] + 0.01  # (displays, dots, 1)
    count = present.sum(dim=1)[:, None, None].clamp(min=1)
    place = centre - centre.sum(dim=1, keepdim=True) / count
    of_dots = [
        (3 * swing.flatten(2)).asinh(),
        swing.flatten(2) / reach,
        seen - 1,
        reach.log() + 2.5,
        place.asinh(),
        (count / 30).log().expand_as(reach),
    ]
    return Features(torch.cat(of_dots, dim=2), _of_pairs(paths, swing, seen), present, unit)


def _unit(position: Tensor, present: Tensor) -> Tensor:
    gaps = (position[:, None] - position[:, :, None]).norm(dim=3).masked_fill(~present[:, None], 0)
    nearest = gaps.masked_fill(~present[:, None], torch.inf).topk(
        min(NEIGHBOUR + 1, gaps.shape[1]), largest=False
    )
    farthest = nearest.values.nan_to_num(posinf=0).amax(dim=2)  # (displays, dots)
    return farthest.masked_fill(~present, torch.nan).nanmedian(dim=1).values.nan_to_num().clamp(min=1e-3)


def _of_pairs(paths: Tensor, swing: Tensor, seen: Tensor) -> Tensor:
    """How far apart two dots are and in which direction, how that changes, and how alike they move."""
    x, y = paths.permute(3, 0, 2, 1).contiguous()  # (displays, lags, dots) each
    seen = seen.mT.contiguous()
    both = seen[:, :, None] * seen[..., None]  # (displays, lags, dots, dots)
    across = x[:, :, None] - x[..., None]
    up = y[:, :, None] - y[..., None]
    length = (across * across).addcmul_(up, up).sqrt_()

    def centred(values: Tensor, weights: Tensor) -> tuple[Tensor, Tensor]:
        mean = (values * weights).sum(dim=1, keepdim=True) / weights.sum(dim=1, keepdim=True).clamp(min=1)
        return mean, (values - mean).mul_(weights)

    length, stretch = centred(length, both)
    across, sway = centred(across[:, ::2], both[:, ::2])
    up, rise = centred(up[:, ::2], both[:, ::2])
    nearness = 1 / (length + 0.15)
    shape = swing.permute(0, 3, 1, 2)  # (displays, 2, dots, lags)
    shape = shape / (shape.norm(dim=3, keepdim=True) + 0.02)
    summary = [
        1.5 * across * nearness,
        1.5 * up * nearness,
        (length + 0.05).log(),
        (stretch.square().mean(dim=1, keepdim=True) + 2e-5).log() / 2 + 2.5,
        ((sway * sway).addcmul_(rise, rise).mean(dim=1, keepdim=True) + 2e-5).log() / 2 + 2,
        2 * shape @ shape.mT,
        both.mean(dim=1, keepdim=True) - 1,
    ]
    changes = [change.mul_(4 * nearness) for change in (stretch, sway, rise)]
    return torch.cat([*summary, *changes], dim=1).permute(0, 2, 3, 1)
