"""The thesis's observer: binding and perspective descend the prediction error (thesis 3.2 and 3.3)."""

import numpy as np
import torch
from torch import Tensor

from model.arrays import Array
from model.gestalt.codes import Gestalt, tensor
from model.gestalt.model import GestaltModel
from model.gestalt.rotation import rotation_matrix
from model.observers.interface import Given, Percept, Perspective
from model.observers.interpreter import Interpreter
from model.settings.observer import ObserverSettings
from model.stimulus.dots import Dots

STEP_SECONDS = 1 / 120  # the thesis's time step, to which all rates refer
MOST_STEPS = 8  # in one frame, however long it lasts
BOUND = 0.2  # a weaker binding names no dot


class Biases:
    """Parametric bias neurons, adapted by gradient descent with momentum (eqs. 3.16, 3.19 and 3.24)."""

    def __init__(self, *shape: int) -> None:
        self.value, self.change = torch.zeros(shape, requires_grad=True), torch.zeros(shape)

    def descend(self, rate: float, momentum: float, share: Tensor, limit: float = 1e6) -> None:
        """Takes each trial's share, 0 to 1, of a step."""
        if self.value.grad is not None:
            share = share.view(-1, *[1] * (self.value.ndim - 1))
            self.change = momentum**share * self.change - rate * share * self.value.grad.nan_to_num(0, 0, 0)
            self.value = (self.value.detach() + share * self.change).clamp(-limit, limit).requires_grad_()

    def widen(self, width: int, value: float) -> None:
        if added := width - self.value.shape[-1]:
            self.value = torch.nn.functional.pad(
                self.value.detach(), (0, added), value=value
            ).requires_grad_()
            self.change = torch.nn.functional.pad(self.change, (0, added))


class GradientObserver:
    def __init__(self, model: GestaltModel, settings: ObserverSettings, trials: int) -> None:
        self.model, self.settings = model, settings
        self.interpreter = Interpreter(model, trials)
        self.binding = Biases(trials, len(model.points), 0)  # joints x slots
        self.angles = Biases(trials, 1 if model.dims == 2 else 3)
        self.shift = Biases(trials, model.dims)

    @torch.enable_grad()
    def step(self, dots: Dots, given: Given) -> Percept:
        self.binding.widen(dots.position.shape[1], self.settings.gradient.initial_bias)
        weights, perspective, seen = self._perceive(dots, given)
        present = dots.visible.any(axis=-1)
        reading, target, body = self.interpreter.read_codes(
            seen, present, dots.seconds, self.settings.behaviour
        )

        if given.assignment is None or given.perspective is None:
            # A long frame holds several steps, and a short one part of a step.
            due = tensor(np.minimum(dots.seconds / STEP_SECONDS, MOST_STEPS) * present)
            steps = (due - 0.01).ceil().clamp(min=1)
            for step in range(int(steps.max())):
                seen = self._perceive(dots, given)[2] if step else seen
                self._adapt(seen, target, due / steps * (step < steps))

        binding = weights.detach().numpy()
        assignment = _assignment(binding)
        return Percept(binding, assignment, perspective, body, np.zeros(len(binding)), reading)

    def _perceive(self, dots: Dots, given: Given) -> tuple[Tensor, Perspective, Gestalt]:
        """The bottom-up path of Fig. 3.1."""
        visible = torch.from_numpy(dots.visible)
        if given.perspective is None:
            rotation, scale, shift = (
                rotation_matrix(self.angles.value),
                torch.ones(len(visible)),
                self.shift.value,
            )
        else:
            told = given.perspective
            rotation, scale, shift = tensor(told.rotation), tensor(told.scale), tensor(told.translation)
        turn = scale[:, None, None] * rotation.mT
        position = tensor(dots.position).nan_to_num() @ turn + shift[:, None]  # eq. 3.1
        codes = self.model.codes(position, tensor(dots.velocity) @ turn)  # (trials, slots, cells)

        if given.assignment is not None:
            weights = tensor(given.assignment[..., None] == np.arange(visible.shape[1]))
        else:
            weights = self.binding.value.sigmoid()  # eq. 3.12
        weights = weights * visible[:, None]
        seen = {name: weights @ code for name, code in codes.items()}  # eqs. 3.9 to 3.11
        return (
            weights,
            Perspective(*(part.detach().double().numpy() for part in (rotation, scale, shift))),
            seen,
        )

    def _adapt(self, seen: Gestalt, target: Gestalt, share: Tensor) -> None:
        rule = self.settings.gradient
        loss = torch.zeros(())
        for name, code in seen.items():
            expected = self.model.vaes[name](code) if rule.through_vae else target[name]
            loss = loss + getattr(rule, f"{name}_weight") * (code - expected).square().sum()  # eq. 3.17
        loss.backward()
        self.binding.descend(rule.binding_rate, rule.binding_momentum, share, rule.bias_limit)
        self.angles.descend(rule.rotation_rate, rule.rotation_momentum, share)
        self.shift.descend(rule.translation_rate, rule.translation_momentum, share)


def _assignment(binding: Array) -> Array:
    """Each joint's strongest slot, unless that is weak or another joint holds it more strongly."""
    if not binding.shape[-1]:
        return np.full(binding.shape[:-1], -1)
    slot = binding.argmax(axis=-1)
    mutual = np.take_along_axis(binding.argmax(axis=-2), slot, axis=-1) == np.arange(binding.shape[-2])
    return np.where(mutual & (binding.max(axis=-1) > BOUND), slot, -1)
