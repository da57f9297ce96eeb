"""Trains the proposer on flat displays, drawn anew throughout from varied copies of the clips."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, smooth_l1_loss

from model.gestalt.body.variation import varied
from model.gestalt.descent import Losses, descend
from model.gestalt.proposer.features import LAGS, features
from model.gestalt.proposer.network import KIND, NO_JOINT, SIDE, Proposer
from model.motion.motion import Motion
from model.progress import Progress
from model.stimulus.glimpses.displays import Displays, make_displays
from model.stimulus.glimpses.movements import Movements, Recorded

RATE = 0.003
SWAPPED = {"shoulder": 0.18, "hip": 0.03}  # the share of limbs that move as in another clip
MOVEMENTS = 2048  # that are varied at a time
ROUND = 48  # the updates for which they serve
DEPTH_WEIGHT = 2.0


class Scene(NamedTuple):
    dots: int
    people: int
    displays: int  # in one update
    walks: float = 0.0  # the share of displays that show only walks, as masked ones mostly do


# An update takes the next scene of each row.
SCENES = (
    (Scene(16, 1, 52),),
    (Scene(32, 1, 20), Scene(48, 1, 12), Scene(32, 2, 20, 0.3), Scene(48, 1, 12)),
    (
        *(Scene(48, 1, 12), Scene(80, 1, 6, 0.3), Scene(48, 3, 10), Scene(80, 1, 6, 0.3)),
        *(Scene(112, 1, 4, 0.5), Scene(48, 1, 12), Scene(64, 2, 7, 0.3), Scene(160, 1, 2, 0.7)),
        *(Scene(48, 1, 12), Scene(112, 1, 4, 0.5), Scene(96, 6, 3, 0.3), Scene(80, 1, 6, 0.3)),
    ),
)


def fit_proposer(
    clips: Sequence[Motion], steps: int, seed: int, progress: Progress, losses: Losses
) -> Proposer:
    """Takes clips as recorded, which have the standard joints. Nothing else that is trained changes it."""
    updates = _updates(Recorded(clips, LAGS), np.random.default_rng(seed))
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = Proposer()

    def loss() -> Tensor:
        batches = next(updates)
        total = torch.stack([_loss(network, batch) for batch in batches]).sum()
        return total / sum(len(batch.joint) for batch in batches)

    matrices = [each for each in network.layers.parameters() if each.ndim == 2]
    others = [each for each in network.parameters() if all(each is not matrix for matrix in matrices)]
    descend("proposer", others, loss, steps, RATE, progress, losses, matrices)
    return Proposer.from_tensors(network.tensors())  # as a file keeps it


def _updates(recorded: Recorded, rng: np.random.Generator) -> Iterator[tuple[Displays, ...]]:
    while True:
        movements = _varied(recorded.draw(MOVEMENTS, rng), int(rng.integers(2**63)))
        rows = []
        for row in SCENES:
            batches = [_batches(recorded, movements, scene, ROUND // len(row), rng) for scene in row]
            rows.append([batch for turn in zip(*batches, strict=True) for batch in turn])
        yield from zip(*rows, strict=True)


def _varied(movements: Movements, seed: int) -> Movements:
    """Other people's. One whose clip has not begun stands still meanwhile, since it may lend a limb."""
    bodies, unseen = movements.bodies.copy(), np.isnan(movements.bodies)
    for lag in range(1, len(LAGS)):
        bodies[:, lag] = np.where(unseen[:, lag], bodies[:, lag - 1], bodies[:, lag])
    moments = [varied(each, np.random.default_rng(seed), SWAPPED) for each in bodies.swapaxes(0, 1)]
    return replace(movements, bodies=np.where(unseen, np.nan, np.stack(moments, axis=1)).astype(np.float32))


def _batches(
    recorded: Recorded, movements: Movements, scene: Scene, count: int, rng: np.random.Generator
) -> list[Displays]:
    shape = (count * scene.displays, scene.people)
    chosen = rng.integers(len(movements.clip), size=shape)
    if movements.walk.any():
        walks = rng.choice(np.flatnonzero(movements.walk), shape)
        chosen = np.where(rng.random((len(chosen), 1)) < scene.walks, walks, chosen)
    displays = make_displays(recorded, movements[chosen], scene.dots, rng)
    return [displays[start : start + scene.displays] for start in range(0, len(chosen), scene.displays)]


def _loss(network: Proposer, displays: Displays) -> Tensor:
    """Summed over the displays, each about in nats a joint."""
    seen = features(torch.from_numpy(displays.paths))
    # Where the processor has bfloat16, it is several times as fast.
    with torch.autocast("cpu", torch.bfloat16, enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16"))):
        answer = network(seen)
    kind = torch.from_numpy(np.append(KIND, NO_JOINT)[displays.joint])  # (displays, dots)
    side = torch.from_numpy(np.append(SIDE, 0)[displays.joint]) * seen.present
    person = torch.from_numpy(displays.person)
    depth = torch.from_numpy(displays.depth) / seen.unit[:, None] * side

    of_dots = cross_entropy(answer.kind.mT, kind, reduction="none") * seen.present
    of_dots += DEPTH_WEIGHT * smooth_l1_loss(answer.depth, depth, reduction="none", beta=0.1) * side.abs()
    joint = (kind != NO_JOINT) & seen.present
    together = person[:, None] == person[..., None]  # (displays, dots, dots)
    sides = side[:, None] * side[..., None]
    of_bodies = _surprise(answer.same_body, together, joint[:, None] & joint[..., None])
    of_sides = _surprise(answer.same_side, sides > 0, together & (sides != 0))
    return (of_dots.sum() + (of_bodies / 2 + of_sides) / 6) / len(KIND)


def _surprise(odds: Tensor, truth: Tensor, counted: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(odds[counted], truth[counted].float(), reduction="sum")
