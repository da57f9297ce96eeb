"""The thesis's rule: binding and perspective descend the prediction error (thesis 3.2 and 3.3)."""

from dataclasses import replace

import numpy as np
import torch

from model.arrays import Array
from model.geometry import euler_matrix, torque
from model.gestalt.codes import Activity, tensor
from model.observers.rule.network import FARTHEST_CM, Pass
from model.observers.rule.state import State
from model.settings.gradient import GradientSettings


def error_slopes(seen: Pass, rule: GradientSettings, through_vae: bool) -> Activity:
    """The derivative of eq. 3.17 by each submodality's bound code, (copies, joints, cells)."""
    slopes = {}
    for name, code in seen.gestalt.items():
        slope = 2 * (code - seen.expected[name])
        if through_vae:
            _, answer = torch.autograd.functional.vjp(seen.model.vaes[name], tensor(code), tensor(slope))
            slope = slope - answer.numpy()
        slopes[name] = getattr(rule, f"{name}_weight") * slope
    return slopes


def descend_binding(
    state: State, seen: Pass, slopes: Activity, rule: GradientSettings, share: Array
) -> State:
    by_weight = sum(slope @ seen.codes[name].mT for name, slope in slopes.items())  # (copies, joints, slots)
    by_bias = by_weight * seen.binding * (1 - seen.binding)
    bias, change = descend(  # eq. 3.16
        state.bias, state.bias_change, by_bias, rule.binding_rate, rule.binding_momentum, share
    )
    return replace(state, bias=bias.clip(-rule.bias_limit, rule.bias_limit), bias_change=change)


def descend_view(state: State, seen: Pass, slopes: Activity, rule: GradientSettings, share: Array) -> State:
    codes = seen.model.codes
    by_shift = np.zeros(state.shift.shape)
    by_turn = np.zeros(state.angles.shape)  # about the canonical axes
    for name, slope in slopes.items():
        by_code = seen.routes.mT @ slope  # (copies, slots, cells)
        by_vector = codes.slope(name, seen.position, seen.velocity, seen.codes[name], by_code)
        if name == "posture":
            by_shift += by_vector.sum(axis=1)
            by_turn += torque(seen.position - state.shift[:, None], by_vector)
        else:
            by_turn += torque(seen.velocity, by_vector)
    by_angles = np.vecdot(_euler_axes(state.angles), by_turn[:, None])

    angles, angle_change = descend(  # eq. 3.24
        state.angles, state.angle_change, by_angles, rule.rotation_rate, rule.rotation_momentum, share
    )
    shift, shift_change = descend(  # eq. 3.19
        state.shift, state.shift_change, by_shift, rule.translation_rate, rule.translation_momentum, share
    )
    shift = shift.clip(-FARTHEST_CM, FARTHEST_CM)
    return replace(state, angles=angles, angle_change=angle_change, shift=shift, shift_change=shift_change)


def descend(
    value: Array, change: Array, slope: Array, rate: float, momentum: float, share: Array
) -> tuple[Array, Array]:
    """Gradient descent with momentum: the new value and its change. Each copy takes its share of a step."""
    share = share.reshape(-1, *[1] * (value.ndim - 1)).astype(value.dtype)
    change = momentum**share * change - rate * share * slope
    return value + share * change, change


def _euler_axes(angles: Array) -> Array:
    """(copies, 3, 3): in each row, the axis about which that angle of R = Rx·Ry·Rz turns the dots."""
    turned = euler_matrix(angles * [1, 1, 0])
    return np.stack([np.broadcast_to([1, 0, 0], angles.shape), turned[..., 1], turned[..., 2]], axis=1)
