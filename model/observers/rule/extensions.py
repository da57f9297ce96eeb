"""Our extensions of the thesis's rule. The constants were chosen on training people alone."""

import math
from dataclasses import replace

import numpy as np

from model.geometry import torque, turn_matrix
from model.observers.rule.network import NEAR_CM, Pass
from model.observers.rule.state import State
from model.settings.neural import NeuralSettings
from model.tracking.dots import Dots

HIDDEN_CM = 22.0  # beyond this distance from every dot, a joint would rather be hidden
SCARCE_CM = 40.0  # the same where no dot is to spare
FORCED_CM = 60.0  # and without the outlet
SHARPNESS = 10.0  # the bias that one unit of error is worth
ANCHOR_CM = 8.0  # the view follows the dots within about this distance of the body's origin
STRAY_CM = 22.0  # beyond this distance from its expected place, a dot moves the view less
SIZE_RATE = 0.5  # of the view's rate
DEPTH_RATE = 1.5
DAMPING = 0.02  # keeps a turn about the axis of a thin body finite


def hidden_error(seen: Pass, settings: NeuralSettings) -> float:
    """The error beyond which a joint would rather have no dot."""
    spare = seen.visible.sum() > seen.binding.shape[1]
    cm = (HIDDEN_CM if spare else SCARCE_CM) if settings.outlet else FORCED_CM
    return math.log1p((cm / NEAR_CM) ** 2)


def compete_for_dots(state: State, seen: Pass, settings: NeuralSettings, share: float) -> State:
    """Each bias relaxes toward the log odds of its pair against the joint being hidden."""
    limit = hidden_error(seen, settings)
    rate = _in_share(settings.binding_rate, share) * seen.visible[:, None].astype(np.float32)
    bias = state.bias + rate * (SHARPNESS * (limit - seen.errors) - state.bias)
    return replace(state, bias=bias, room=seen.room)


def follow_body(state: State, dots: Dots) -> State:
    """Shifts the view by as much as the body has travelled since the last frame."""
    view = state.perspective
    travel = (state.anchor[:, None] @ dots.velocity)[:, 0] * dots.seconds[:, None]  # (copies, dims)
    return replace(state, shift=state.shift - view.scale[:, None] * np.matvec(view.rotation, travel))


def choose_anchor(state: State, seen: Pass) -> State:
    nearness = np.exp(-np.linalg.norm(seen.posture, axis=-1) / ANCHOR_CM)  # (copies, joints)
    anchor = np.vecmat(nearness + 1e-4, seen.binding)
    return replace(state, anchor=anchor / (anchor.sum(axis=1, keepdims=True) + 1e-9))


def fit_view(state: State, seen: Pass, settings: NeuralSettings, share: float) -> State:
    """Goes a share of the way to the turn, shift, size and depths that lay the dots on their joints.

    The errors are read back from the codes into cm, so that one rate serves every axis.
    """
    rate = _in_share(settings.view_rate, share)
    pull = seen.binding / (1 + np.expm1(seen.errors) * (NEAR_CM / STRAY_CM) ** 2)  # (copies, joints, slots)
    weight = pull.sum(axis=1)[..., None]  # (copies, slots, 1)
    force = pull.mT @ seen.posture - weight * seen.position  # (copies, slots, 3)
    total = weight.sum(axis=1) + 1e-9
    middle = (weight * seen.position).sum(axis=1) / total  # (copies, 3)
    arm = seen.position - middle[:, None]
    spread = (weight * arm).mT @ arm  # (copies, 3, 3)
    extent = np.trace(spread, axis1=1, axis2=2) + 1e-3

    view = seen.perspective
    scale, offset = view.scale, view.translation - middle
    if settings.size:
        # By the spread of the expected joints, not by the forces: a blurred binding would shrink the body.
        joint_weight = pull.sum(axis=2)[..., None]  # (copies, joints, 1)
        reach = seen.posture - (joint_weight * seen.posture).sum(axis=1, keepdims=True) / total[:, None]
        wanted = (joint_weight * reach**2).sum(axis=(1, 2)) + 1e-3
        growth = np.clip(wanted / extent, 0.25, 4) ** (SIZE_RATE * rate / 2)
        scale = scale * growth
        offset = offset * growth[:, None]
    if seen.flat and settings.depth:
        sight = view.rotation[:, None, :, 2]
        deeper = np.vecdot(force, sight) / (weight[..., 0] + 0.1) / view.scale[:, None]
        state = replace(state, depth=state.depth + min(1, DEPTH_RATE * rate) * deeper)
    if not settings.balance:
        return replace(state, scale=scale, shift=offset + middle)

    inertia = (1 + DAMPING) * extent[:, None, None] * np.eye(3) - spread
    turn = turn_matrix(rate * np.linalg.solve(inertia, torque(arm, force)[..., None])[..., 0])
    shift = np.matvec(turn, offset) + middle + rate * force.sum(axis=1) / total
    return replace(state, start=turn @ view.rotation, angles=0 * state.angles, scale=scale, shift=shift)


def _in_share(rate: float, share: float) -> float:
    """A rate for a whole step, for that share of one."""
    return 1 - (1 - rate) ** share
