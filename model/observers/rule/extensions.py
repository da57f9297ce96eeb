"""Our extensions of the thesis's rule. The constants were chosen on training people alone."""

from dataclasses import replace

import numpy as np

from model.arrays import Array
from model.geometry import torque, turn_matrix
from model.observers.rule.network import Pass
from model.observers.rule.state import State
from model.settings.gradient import GradientSettings
from model.settings.neural import NeuralSettings
from model.tracking.dots import Dots

NEAR_CM = 12.0  # beyond this distance from its expected place, a dot's error grows only slowly
HIDDEN_CM = 22.0  # beyond this one, a joint would rather be hidden
FORCED_CM = 60.0  # the same without the outlet
SHARPNESS = 10.0  # the bias that one unit of error is worth
MOTION = 0.02  # the share of their weights β with which direction and magnitude count in the competition
ANCHOR_CM = 8.0  # the view follows the dots within about this distance of the body's origin
STRAY_CM = 22.0  # beyond this distance from its expected place, a dot moves the view less
SIZE_RATE = 0.5  # of the view's rate
DEPTH_RATE = 1.5
DAMPING = 0.02  # keeps a turn about the axis of a thin body finite
USUAL_WEIGHT = GradientSettings().posture_weight
HIDDEN_ERROR = float(np.log1p((HIDDEN_CM / NEAR_CM) ** 2))


def pair_errors(seen: Pass, rule: GradientSettings) -> Array:
    """(copies, joints, slots) the prediction error if that joint took that dot alone; about 1 at 16 cm."""
    codes = seen.model.codes
    # Near a match, the posture's mismatch is the squared distance over four times the cells' variance.
    variance = codes.settings.posture_breadth * float(np.prod(codes.spacing)) ** (2 / codes.dims)
    total = sum(
        getattr(rule, f"{name}_weight") * (1 if name == "posture" else MOTION) * mismatch
        for name, mismatch in seen.mismatch.items()
    )
    return np.log1p(total * (4 * variance / USUAL_WEIGHT / NEAR_CM**2))


def compete_for_dots(
    state: State, seen: Pass, errors: Array, settings: NeuralSettings, share: float
) -> State:
    """Each bias relaxes toward the log odds of its pair against the joint being hidden."""
    limit = HIDDEN_ERROR if settings.outlet else float(np.log1p((FORCED_CM / NEAR_CM) ** 2))
    rate = _in_share(settings.binding_rate, share) * seen.visible[:, None].astype(np.float32)
    bias = state.bias + rate * (SHARPNESS * (limit - errors) - state.bias)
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


def fit_view(
    state: State, seen: Pass, errors: Array, settings: NeuralSettings, flat: bool, share: float
) -> State:
    """Goes a share of the way to the turn, shift, size and depths that lay the dots on their joints.

    The errors are read back from the codes into cm, so that one rate serves every axis.
    """
    rate = _in_share(settings.view_rate, share)
    pull = seen.binding / (1 + np.expm1(errors) * (NEAR_CM / STRAY_CM) ** 2)  # (copies, joints, slots)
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
    if flat and settings.depth:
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
