"""The thesis's observer: binding and perspective descend the prediction error (thesis 3.2 and 3.3)."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from model.gestalt.codes import Gestalt, tensor
from model.gestalt.model import GestaltModel
from model.gestalt.rotation import rotation_matrix
from model.observers.confidence import Confidence, strongest
from model.observers.interface import Given, Percept, Perspective
from model.observers.interpreter import Interpreter
from model.settings.observer import ObserverSettings
from model.stimulus.dots import Dots

STEP_SECONDS = 1 / 120  # the thesis's time step, to which all rates refer
MOST_STEPS = 8  # in one frame, however long it lasts
FARTHEST_CM = 1e6  # keeps every square within single precision


class Biases:
    """Parametric bias neurons, adapted by gradient descent with momentum (eqs. 3.16, 3.19 and 3.24)."""

    def __init__(self, *shape: int) -> None:
        self.value, self.change = torch.zeros(shape, requires_grad=True), torch.zeros(shape)

    def descend(self, rate: float, momentum: float, share: Tensor, limit: float = FARTHEST_CM) -> None:
        """Takes each trial's share, 0 to 1, of a step."""
        if self.value.grad is not None:
            share = share.view(-1, *[1] * (self.value.ndim - 1))
            self.change = momentum**share * self.change - rate * share * self.value.grad.nan_to_num(0, 0, 0)
            self.value = (self.value.detach() + share * self.change).clamp(-limit, limit).requires_grad_()

    def renew(self, kept: Tensor, value: float) -> None:
        """Grows to the width of `kept`, and starts afresh wherever that is false."""
        added = (0, kept.shape[-1] - self.value.shape[-1])
        self.value = pad(self.value.detach(), added).where(kept, value).requires_grad_()
        self.change = pad(self.change, added) * kept


@dataclass(frozen=True)
class BottomUp:
    """The dots on their way to the VAEs (Fig. 3.1). All lead with trials."""

    perspective: Perspective
    position: Tensor  # (slots, dims) canonical
    codes: Gestalt  # (slots, cells)
    binding: Tensor  # (joints, slots)
    gestalt: Gestalt  # (joints, cells)


class GradientObserver:
    def __init__(self, model: GestaltModel, settings: ObserverSettings, trials: int) -> None:
        self.model, self.settings = model, settings
        self.interpreter, self.confidence = Interpreter(model, trials), Confidence(trials)
        self.binding = Biases(trials, len(model.points), 0)  # joints by slots
        self.angles = Biases(trials, 1 if model.dims == 2 else 3)
        self.shift = Biases(trials, model.dims)
        self._met = np.zeros((trials, 0), bool)  # the slots that have shown a dot

    @torch.enable_grad()
    def step(self, dots: Dots, given: Given) -> Percept:
        self._meet(dots)
        pooled, present = self.model.settings.codes.pooled, dots.visible.sum(axis=-1) > 0
        if pooled and given.assignment is None:  # any order will do
            slots = np.argsort(~dots.visible, kind="stable")[:, : len(self.model.points)]
            lacking = ((0, 0), (0, len(self.model.points) - slots.shape[1]))
            given = Given(np.pad(slots, lacking, constant_values=-1), given.perspective)

        seen = self._perceive(dots, given)
        reading, target, body = self.interpreter.read_codes(
            seen.gestalt, present, dots.seconds, self.settings.behaviour
        )
        if given.assignment is None or given.perspective is None:
            # A long frame holds several steps, and a short one part of a step.
            due = tensor(np.minimum(dots.seconds / STEP_SECONDS, MOST_STEPS) * present)
            steps = (due - 0.01).ceil().clamp(min=1)
            for step in range(int(steps.max())):
                gestalt = (self._perceive(dots, given) if step else seen).gestalt
                self._adapt(gestalt, target, due / steps * (step < steps))

        binding = seen.binding.detach().numpy()
        assignment = strongest(binding)
        if pooled:  # one code for all points expects no single one, so show the dots as they are turned back
            body = np.where(assignment[..., None] >= 0, binding @ seen.position.detach().numpy(), np.nan)
        if given.assignment is None:
            confidence = self.confidence.step(dots, assignment, seen.codes, target, self.settings.gradient)
        else:
            confidence = present.astype(float)
        return Percept(binding, assignment, seen.perspective, body, confidence, reading)

    def _meet(self, dots: Dots) -> None:
        """A slot's first dot gets the initial bias. A slot that goes dark keeps what it has."""
        met = np.pad(self._met, ((0, 0), (0, dots.visible.shape[1] - self._met.shape[1])))
        if not met.all():
            self.binding.renew(torch.from_numpy(met)[:, None], self.settings.gradient.initial_bias)
        self._met = met | dots.visible

    def _perceive(self, dots: Dots, given: Given) -> BottomUp:
        visible = torch.from_numpy(dots.visible)
        if told := given.perspective:
            rotation, scale, shift = tensor(told.rotation), tensor(told.scale), tensor(told.translation)
            rotation = rotation.where(rotation.isfinite(), torch.eye(self.model.dims))  # unknown if flat
        else:
            rotation, scale = rotation_matrix(self.angles.value), torch.ones(len(visible))
            shift = self.shift.value
        perspective = Perspective(*(part.detach().double().numpy() for part in (rotation, scale, shift)))
        position, velocity = (
            tensor(np.nan_to_num(values).clip(-FARTHEST_CM, FARTHEST_CM))
            @ (scale[:, None, None] * rotation.mT)
            for values in (dots.position, dots.velocity)
        )
        position = position + shift[:, None]  # eq. 3.1
        codes = self.model.codes(position, velocity)

        if given.assignment is None:
            binding = self.binding.value.sigmoid()  # eq. 3.12
        else:
            binding = tensor(given.assignment[..., None] == np.arange(visible.shape[1]))
        binding = binding * visible[:, None]
        routes = binding
        if self.model.settings.codes.pooled:
            routes = binding.sum(1, keepdim=True) / binding.sum((1, 2), keepdim=True).clamp(min=1)
        rows = (-1, len(self.model.points), -1)
        gestalt = {name: (routes @ code).expand(rows) for name, code in codes.items()}  # eqs. 3.9 to 3.15
        return BottomUp(perspective, position, codes, binding, gestalt)

    def _adapt(self, gestalt: Gestalt, target: Gestalt, share: Tensor) -> None:
        rule = self.settings.gradient
        through = rule.through_vae and not self.settings.behaviour.closed_loop
        loss = torch.zeros(())
        for name, code in gestalt.items():
            expected = self.model.vaes[name](code) if through else target[name]
            loss = loss + getattr(rule, f"{name}_weight") * (code - expected).square().sum()  # eq. 3.17
        loss.backward()
        self.binding.descend(rule.binding_rate, rule.binding_momentum, share, rule.bias_limit)
        self.angles.descend(rule.rotation_rate, rule.rotation_momentum, share)
        self.shift.descend(rule.translation_rate, rule.translation_momentum, share)
