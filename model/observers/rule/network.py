"""One pass of the thesis's network (Fig. 3.1): dots go up to the VAEs, and an expectation comes down."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from model.arrays import Array
from model.gestalt.codes import Activity
from model.gestalt.competition import compete
from model.gestalt.model import GestaltModel
from model.observers.interface import Given, Perspective
from model.observers.rule.state import State
from model.settings.gradient import GradientSettings
from model.settings.neural import NeuralSettings
from model.tracking.dots import Dots

FARTHEST_CM = 1e6  # keeps every square within single precision
LARGEST_BIAS = 30.0  # and every product of claims
NEAR_CM = 12.0  # beyond this distance from its expected place, a dot's error grows only slowly
MOTION = 0.04  # the share of their weights β with which direction and magnitude count in a pair's error
USUAL_WEIGHT = GradientSettings().posture_weight


@dataclass(frozen=True)
class Pass:
    """All arrays lead with copies."""

    model: GestaltModel
    rule: GradientSettings
    flat: bool
    perspective: Perspective
    visible: Array  # (slots,)
    position: Array  # (slots, dims) canonical
    velocity: Array  # (slots, dims) canonical
    codes: Activity  # (slots, cells)
    binding: Array  # (joints, slots)
    room: Array  # (slots,) of the competition
    routes: Array  # (joints, slots) how much of each dot's code reaches each joint
    gestalt: Activity  # (joints, cells) the bound codes
    latent: Activity  # (latents,)
    expected: Activity  # (joints, cells)

    @cached_property
    def posture(self) -> Array:
        """(joints, dims) where the joints are expected."""
        return self.model.codes.position(self.expected["posture"])

    @cached_property
    def mismatch(self) -> Activity:
        """(joints, slots) between each joint's expected code and each dot's: 0 if equal, 1 if unrelated."""
        found = {}
        for name, code in self.codes.items():
            expected = self.expected[name]
            energy = np.vecdot(expected, expected)[..., None] + np.vecdot(code, code)[:, None]
            found[name] = np.maximum(1 - 2 * (expected @ code.mT) / (energy + 1e-30), 0)
        return found

    @cached_property
    def errors(self) -> Array:
        """(joints, slots) the prediction error if that joint took that dot alone; about 1 at 16 cm."""
        codes = self.model.codes
        # Near a match, the posture's mismatch is the squared distance over four times the cells' variance.
        variance = codes.settings.posture_breadth * float(codes.spacing.prod()) ** (2 / codes.dims)
        total = sum(
            getattr(self.rule, f"{name}_weight") * (1 if name == "posture" else MOTION) * mismatch
            for name, mismatch in self.mismatch.items()
        )
        return np.log1p(total * (4 * variance / USUAL_WEIGHT / NEAR_CM**2))

    @cached_property
    def strain(self) -> Array:
        """(joints,) the error of the dots that each holds."""
        return np.vecdot(self.binding, self.errors)


def perceive(
    model: GestaltModel,
    state: State,
    dots: Dots,
    given: Given,
    rule: GradientSettings,
    extensions: NeuralSettings,
) -> Pass:
    """The dots lead with as many trials as there are copies, or with one."""
    perspective = _told(given.perspective) if given.perspective else state.perspective
    visible = dots.visible
    position = np.where(visible[..., None], dots.position, 0)
    velocity = dots.velocity
    flat = bool(dots.flat.any())
    if flat and extensions.depth:
        position = position + state.depth[..., None] * [0, 0, 1]
    if extensions.follow:
        velocity = velocity - state.anchor[:, None] @ velocity

    linear = perspective.scale[:, None, None] * perspective.rotation.mT
    position = _single(position @ linear + perspective.translation[:, None])  # eq. 3.1
    velocity = _single(velocity @ linear)
    codes = {name: model.codes.encode(name, position, velocity) for name in model.codes.cells}  # 3.2 to 3.8

    room = state.room
    if given.assignment is not None:
        binding = (given.assignment[..., None] == np.arange(visible.shape[1])) & visible[:, None]
        binding = np.broadcast_to(binding, state.bias.shape).astype(np.float32)
    elif extensions.competition:
        claims = np.exp(np.clip(state.bias, -LARGEST_BIAS, LARGEST_BIAS)) * visible[:, None]
        binding, room = compete(claims, room)
    else:
        binding = expit(state.bias) * visible[:, None]  # eq. 3.12
    routes = binding
    if model.settings.codes.pooled:  # every joint gets the mean of all
        shares = binding.sum(1, keepdims=True) / binding.sum((1, 2), keepdims=True).clip(min=1)
        routes = np.broadcast_to(shares, binding.shape)
    gestalt = {name: routes @ code for name, code in codes.items()}  # eqs. 3.9 to 3.15
    latent, expected = model.expect(gestalt)
    return Pass(
        model,
        rule,
        flat,
        perspective,
        visible,
        position,
        velocity,
        codes,
        binding,
        room,
        routes,
        gestalt,
        latent,
        expected,
    )


def _told(view: Perspective) -> Perspective:
    """A flat recording does not say from where it was seen."""
    unturned = np.eye(view.rotation.shape[-1])
    return Perspective(
        np.where(np.isfinite(view.rotation), view.rotation, unturned), view.scale, view.translation
    )


def _single(values: Array) -> Array:
    return values.clip(-FARTHEST_CM, FARTHEST_CM).astype(np.float32)
