"""The behaviour module (thesis 3.4, 3.5): a VAE over the whole Gestalt, and an LSTM that predicts its code.

Actions are numbered as in the model. One more number, the last, stands for any other motion.
"""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Self

import torch
from torch import Tensor, nn

from model.gestalt.codes import Gestalt
from model.gestalt.vae import Vae

TICK = 1 / 15  # seconds a step. From one frame to the next, too little happens for the action to matter
LEAK = math.exp(-TICK / 0.8)  # prediction errors are remembered for about 0.8 s
GAIN = 2.0  # nats of evidence against an action, for each tick at which its error is e times as large
CUE = 3.0  # the height of the one-hot inputs, so that they count beside the many latents

State = tuple[Tensor, Tensor]  # the LSTM's outputs and cells, (rows, cells) each


class Behaviour(nn.Module):
    def __init__(
        self, points: int, dims: int, width: int, actions: int, hidden: int, latent: int, cells: int
    ) -> None:
        super().__init__()
        self.vae = Vae(points, width, hidden, latent)
        self.body_mean = nn.Parameter(torch.zeros(points, dims), requires_grad=False)
        self.body_weights = nn.Parameter(torch.zeros(latent, points * dims), requires_grad=False)
        # Beside the code and the one-hot action, one input says whether the code is seen or imagined.
        self.lstm = nn.LSTM(latent + actions + 2, cells)
        self.output = nn.Linear(cells, latent)
        self.hypotheses = actions + 1
        self.latent = latent

    def tensors(self) -> dict[str, Tensor]:
        return dict(self.state_dict())

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, Tensor]) -> Self:
        points, dims = tensors["body_mean"].shape
        hidden, inputs = tensors["vae.encoder.0.weight"].shape
        latent, cells = tensors["output.weight"].shape
        actions = tensors["lstm.weight_ih_l0"].shape[1] - latent - 2
        with torch.device("meta"):  # takes no memory, whatever sizes a damaged file implies
            behaviour = cls(points, dims, inputs // max(points, 1), actions, hidden, latent, cells)
        behaviour.load_state_dict({name: values.float() for name, values in tensors.items()}, assign=True)
        return behaviour.requires_grad_(False)

    @cached_property
    def _cues(self) -> Tensor:
        return CUE * torch.eye(self.hypotheses + 1)

    def encode(self, gestalt: Gestalt) -> Tensor:
        """The code Z, (..., latent)."""
        return self.vae.encode(whole(gestalt))[0]

    def decode(self, code: Tensor, cells: Mapping[str, int]) -> Gestalt:
        parts = self.vae.decode(code).split(list(cells.values()), -1)  # (..., points, cells) each
        return dict(zip(cells, parts, strict=True))

    def body(self, code: Tensor) -> Tensor:
        """(..., points, dims) read linearly off the code, which is sharper than off the decoded posture."""
        return self.body_mean + (code @ self.body_weights).unflatten(-1, self.body_mean.shape)

    def zero_state(self, *rows: int) -> State:
        return torch.zeros(*rows, self.lstm.hidden_size), torch.zeros(*rows, self.lstm.hidden_size)

    def predict(self, codes: Tensor, state: State) -> tuple[Tensor, State]:
        """Open loop, under every action: (ticks, trials, latent) to the next codes, (ticks, trials,
        hypotheses, latent). The state is (trials, hypotheses, cells)."""
        ticks, trials, _ = codes.shape
        rows = (trials, self.hypotheses, -1)
        codes = codes[:, :, None].expand(ticks, *rows)
        cues = self._cues[:-1].expand(ticks, *rows)
        inputs = torch.cat([codes, cues], -1).flatten(1, 2)  # (ticks, trials · hypotheses, inputs)
        flat_state = tuple(part.flatten(0, 1)[None] for part in state)  # (1, trials · hypotheses, cells)
        outputs, (last, cells) = self.lstm(inputs, flat_state)
        predicted = self.output(outputs).view(ticks, *rows)
        return predicted, (last.view(rows), cells.view(rows))

    def imagine(self, code: Tensor, action: Tensor, state: State) -> tuple[Tensor, State]:
        """Closed loop, one tick: (rows, latent) and (rows,) actions to the next codes."""
        cues = self._cues[action] + self._cues[-1]  # the action, and "imagined"
        inputs = torch.cat([code, cues], -1)
        outputs, cells = torch.lstm_cell(inputs, state, *self.lstm.parameters())
        return self.output(outputs), (outputs, cells)


def whole(gestalt: Gestalt) -> Tensor:
    """Eq. 3.27."""
    return torch.cat(list(gestalt.values()), -1)


def prediction_error(predicted: Tensor, code: Tensor) -> Tensor:
    return (predicted - code).square().sum(-1)


def support(error: Tensor) -> Tensor:
    """What one tick adds to an action's evidence. The logarithm keeps a single jump from deciding."""
    return -GAIN * (error + 0.1).log()
