"""Attention among the dots, with each pair's features in both the weights and the values.

A flat body and its mirror image in depth cast the same dots, so no answer names left or right.
"""

from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn

from model.gestalt.proposer.features import OF_A_DOT, OF_A_PAIR, Features
from model.motion.joints import JOINTS, mirror_order

WIDTH = 128
PAIR_HIDDEN = 32
PAIR_WIDTH = 16
HEADS = 4
LAYERS = 6

_TWINS = np.array(mirror_order(JOINTS))
KIND = np.minimum(_TWINS, np.arange(len(JOINTS)))  # (joints,) twins are of one kind
SIDE = np.sign(_TWINS - np.arange(len(JOINTS)))  # (joints,) 1 on the left, -1 on the right, else 0
NO_JOINT = int(KIND.max()) + 1  # the kind of a dot that is no joint


class Answer(NamedTuple):
    kind: Tensor  # (displays, dots, kinds + 1) logits
    depth: Tensor  # (displays, dots) before the hips, if it is a left joint; in the features' unit
    same_body: Tensor  # (displays, dots, dots) log odds, if both are joints
    same_side: Tensor  # (displays, dots, dots) log odds, if both are of one body's limbs


class Proposer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.of_dots = nn.Sequential(nn.Linear(OF_A_DOT, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH))
        self.of_pairs = nn.Sequential(
            nn.Linear(OF_A_PAIR, PAIR_HIDDEN),
            nn.ReLU(inplace=True),
            nn.Linear(PAIR_HIDDEN, PAIR_HIDDEN),
            nn.ReLU(inplace=True),
        )
        self.pair_values = nn.Linear(PAIR_HIDDEN, PAIR_WIDTH, bias=False)
        self.pair_logits = nn.Parameter(torch.empty(LAYERS * HEADS, PAIR_HIDDEN))
        if not self.pair_logits.is_meta:  # there, drawing would import SymPy, for half a second
            nn.init.normal_(self.pair_logits)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.norm = nn.LayerNorm(WIDTH)
        self.own = nn.Linear(WIDTH, NO_JOINT + 2)
        self.relations = nn.Linear(WIDTH, 2 * 3 * PAIR_WIDTH)

    @classmethod
    def from_tensors(cls, tensors: dict[str, Tensor]) -> Self:
        with torch.device("meta"):
            network = cls()
        network.load_state_dict({name: values.float() for name, values in tensors.items()}, assign=True)
        return network.requires_grad_(False)

    def tensors(self) -> dict[str, Tensor]:
        return {name: values.half() for name, values in self.state_dict().items()}

    def forward(self, features: Features) -> Answer:
        displays, count = features.present.shape
        dots = self.of_dots(features.dots)  # (displays, dots, WIDTH)
        hidden = self.of_pairs(features.pairs.to(dots.dtype, memory_format=torch.contiguous_format))
        pairs = 3 * self.pair_values(hidden)  # (displays, dots, dots, PAIR_WIDTH)
        logits = self.pair_logits.expand(displays, -1, -1) @ hidden.flatten(1, 2).mT
        logits = logits.view(displays, LAYERS, HEADS, count, count)
        if not features.present.all():
            logits = logits + torch.where(features.present, 0, -1e4).to(dots.dtype)[:, None, None, None]
        for layer, own_logits in zip(self.layers, logits.unbind(dim=1), strict=True):
            dots = layer(dots, pairs, own_logits)
        return self._answer(self.norm(dots), pairs)

    def _answer(self, dots: Tensor, pairs: Tensor) -> Answer:
        own = self.own(dots).float()
        query, key, pair_query = self.relations(dots).unflatten(2, (3, 2, PAIR_WIDTH)).unbind(dim=2)
        by_dots = query.transpose(1, 2) @ key.permute(0, 2, 3, 1)  # (displays, 2, dots, dots)
        by_pairs = (pair_query @ pairs.mT).transpose(1, 2)
        odds = (by_dots + by_pairs).float() / 4
        return Answer(own[..., :-1], own[..., -1], *(odds + odds.mT).unbind(dim=1))


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.project = nn.Linear(WIDTH, 3 * WIDTH, bias=False)
        self.merge = nn.Linear(WIDTH + HEADS * PAIR_WIDTH, WIDTH)
        self.mix = nn.Sequential(
            nn.LayerNorm(WIDTH),
            nn.Linear(WIDTH, 2 * WIDTH),
            nn.ReLU(inplace=True),
            nn.Linear(2 * WIDTH, WIDTH),
        )

    def forward(self, dots: Tensor, pairs: Tensor, logits: Tensor) -> Tensor:
        projected = self.project(self.norm(dots)).unflatten(2, (3, HEADS, -1))
        query, key, value = projected.permute(2, 0, 3, 1, 4).contiguous()  # (displays, heads, dots, ·) each
        logits = torch.add(logits, query @ key.mT, alpha=(WIDTH / HEADS) ** -0.5)
        weights = logits.softmax(dim=3)  # (displays, heads, dots, dots)
        of_dots = (weights @ value).transpose(1, 2)  # (displays, dots, heads, ·)
        of_pairs = weights.transpose(1, 2) @ pairs  # (displays, dots, heads, PAIR_WIDTH)
        dots = dots + self.merge(torch.cat([of_dots, of_pairs], dim=3).flatten(2))
        return dots + self.mix(dots)
