"""Stick figures of the model's imagined actions, from every side, and how well dots lie on their limbs."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch

from model.arrays import Array
from model.geometry import turn_matrix
from model.gestalt.behaviour.network import TICK, Behaviour
from model.motion.cycle import find_cycle
from model.motion.joints import JOINTS, LIMB_BONES

SETTLING, IMAGINED = 20, 45  # ticks that are passed over, and in which a cycle is then sought
YAWS = np.radians(np.arange(-90, 270, 30))  # the first seven face the viewer
FLAT_YAWS = 7
BLUR_CM = 4.0  # by which a new person's limb lies off the figure's


@dataclass(frozen=True)
class Figures:
    """The postures of each action's cycle, one after another."""

    postures: Array  # (postures, joints, 3)
    neighbours: Array  # (2, postures) the one before each in its cycle, and the one after
    middle: Array  # (postures, 3) of the limbs over that cycle
    height: Array  # (postures,) their standard deviation along y
    turns: Array  # (views, 3, 3) from the canonical frame to one along the dots' axis
    start: Array  # (dims, bones, views · postures) of each bone, about the middle and in heights
    along: Array  # the same shape: its direction
    length: Array  # (bones, views · postures)

    def densities(self, points: Array) -> Array:
        """(dots, views · postures) of a dot that lies anywhere on any bone of that figure."""
        points = points.astype(np.float32)
        blur = np.tile(BLUR_CM / self.height, len(self.turns)).astype(np.float32)
        reach = np.tensordot(points, self.along, 1)  # (dots, bones, figures), like all below
        reach -= (self.start * self.along).sum(axis=0)
        to_start = (self.start**2).sum(axis=0) - 2 * np.tensordot(points, self.start, 1)  # squared
        to_start += np.vecdot(points, points)[:, None, None]
        nearest = reach.clip(0, self.length)
        to_bone = to_start - nearest * (2 * reach - nearest)  # squared
        width = np.float32(np.sqrt(2 * np.pi)) * blur
        volume = (self.length + width) * width ** (len(self.start) - 1)
        closeness = np.exp(np.maximum(to_bone / (-2 * blur**2), -30))  # smaller numbers are slow
        return (closeness / volume).mean(axis=1)


@lru_cache(maxsize=4)
def figures(behaviour: Behaviour, dims: int) -> Figures:
    cycles = _imagined_cycles(behaviour)
    ends = [[JOINTS.index(joint) for joint in bone] for bone in LIMB_BONES]
    shares = np.linspace(0.1, 0.9, 5)[:, None]
    on_limbs = [np.hstack([1 - shares, shares]) @ cycle[:, ends] for cycle in cycles]  # (phases, bones, 5, 3)
    counts = list(map(len, cycles))
    middle = np.repeat([each.mean(axis=(0, 1, 2)) for each in on_limbs], counts, axis=0)
    height = np.repeat([each[..., 1].std() for each in on_limbs], counts)
    postures = np.concatenate(cycles)
    numbers = np.split(np.arange(len(postures)), np.cumsum(counts)[:-1])
    neighbours = np.array([np.concatenate([np.roll(own, by) for own in numbers]) for by in (1, -1)])

    upright = turn_matrix(YAWS[: FLAT_YAWS if dims == 2 else None, None] * [0, 1, 0])
    turns = np.concatenate([upright, np.diag([-1, -1, 1]) @ upright])
    scaled = (postures - middle[:, None]) / height[:, None, None]
    seen = (scaled @ turns[:, None].mT).reshape(-1, len(JOINTS), 3)[..., :dims].astype(np.float32)
    start, stop = seen[:, ends].transpose(2, 3, 1, 0)  # (dims, bones, views · postures) each
    length = np.linalg.norm(stop - start, axis=0) + 1e-6
    along = np.ascontiguousarray((stop - start) / length)
    return Figures(postures, neighbours, middle, height, turns, np.ascontiguousarray(start), along, length)


@torch.inference_mode()
def _imagined_cycles(behaviour: Behaviour) -> list[Array]:
    actions = torch.arange(behaviour.hypotheses - 1)
    code, state = torch.zeros(len(actions), behaviour.latent), behaviour.zero_state(len(actions))
    bodies = []
    for _ in range(SETTLING + IMAGINED):
        code, state = behaviour.imagine(code, actions, state)
        bodies.append(behaviour.body(code).numpy())
    return [find_cycle(own, 1 / TICK) for own in np.stack(bodies[SETTLING:], axis=1)]
