"""What is done with rival hypotheses, whichever observer holds them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from model.arrays import Array
from model.motion.canonical import mirrored
from model.motion.joints import mirror_order
from model.observers.interface import Body, Perspective, Rivals


def mirror_images(rivals: Rivals, points: Sequence[str]) -> Rivals:
    """The other bodies that cast the same flat dots: depth reversed, left and right exchanged."""
    return replace(
        rivals,
        assignment=rivals.assignment[..., mirror_order(points)],
        perspective=rivals.perspective.mirrored(),
        posture=mirrored(rivals.posture, points),
    )


def both_depths(body: Body, points: Sequence[str]) -> tuple[Array, Array]:
    """One trial's body and its mirror image where the dots are, (2, joints, 3), and their rotations.

    The one that faces the viewer more is first.
    """
    views = Perspective.stack([body.perspective, body.perspective.mirrored()])
    postures = np.array([body.posture, mirrored(body.posture, points)])
    order = np.argsort(-views.rotation[:, 2, 2], kind="stable")
    return views.to_seen(postures)[order], views.rotation[order]


def filled(rivals: Rivals | None, places: int, joints: int, with_errors: bool = False) -> Rivals:
    """Cut or padded to that many places, so that trials can be stacked."""
    if rivals is None:
        return _unused(places, joints, with_errors)
    if len(rivals.weight) >= places:
        return rivals[:places]
    return Rivals.join([rivals, _unused(places - len(rivals.weight), joints, with_errors)])


@lru_cache
def _unused(places: int, joints: int, with_errors: bool) -> Rivals:
    def unknown(*shape: int) -> Array:
        return np.full((places, *shape), np.nan)

    nowhere = Perspective(unknown(3, 3), unknown(), unknown(3))
    errors = unknown() if with_errors else None
    return Rivals(np.zeros(places), np.full((places, joints), -1), nowhere, unknown(joints, 3), errors)
