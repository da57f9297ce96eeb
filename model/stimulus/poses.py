"""Where a clip's points and people are in each frame, as recorded and on the spot."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from model.arrays import Array, Batch
from model.geometry import in_dims
from model.motion.canonical import drift, placement
from model.motion.motion import Motion
from model.motion.people import spot_placement

ON_SPOT, RECORDED = 0, 1


@dataclass(frozen=True)
class Poses(Batch):
    """One for each frame. For a person alone, recorded = heading · on_spot + origin."""

    recorded: Array  # (points, dims)
    on_spot: Array  # (points, dims) in the canonical frame, found from the joints' names
    origin: Array  # (dims,)
    heading: Array  # (dims, dims)
    seconds: Array  # () since the frame before


@dataclass(frozen=True)
class Places(Batch):
    """Of several people, in each frame. shown = heading · canonical + origin."""

    origin: Array  # (ON_SPOT or RECORDED, people, dims)
    heading: Array  # (ON_SPOT or RECORDED, people, dims, dims)


def own_poses(person: Motion, columns: Array, dims: int, known: bool) -> Poses:
    """`columns` has the person's point for each label, or -1."""
    if person.dims == dims and (known or dims == 2):
        origin, heading = placement(person)
    else:
        origin = in_dims(drift(person), dims)
        heading = np.tile(np.eye(dims), (len(person), 1, 1))
    recorded = np.where(columns[:, None] >= 0, in_dims(person.positions[:, columns], dims), np.nan)
    on_spot = (recorded - origin[:, None]) @ heading
    return Poses(recorded, on_spot, origin, heading, person.intervals)


def places_of(clip: Motion, people: Sequence[Poses], count: int) -> Places:
    """On the spot, those who were recorded together keep their distances and headings, about their middle."""
    origin = np.stack([[own.origin] * 2 for own in people], axis=2).swapaxes(
        0, 1
    )  # (frames, 2, people, dims)
    heading = np.stack([[own.heading] * 2 for own in people], axis=2).swapaxes(0, 1)
    dims = origin.shape[-1]
    spots = [None, *(person.spot for person in clip.people)][: len(people)]
    jointly = [k for k, spot in enumerate(spots) if spot is None]
    origin[:, ON_SPOT] -= origin[:, RECORDED, jointly].mean(axis=1, keepdims=True)
    if len(jointly) == 1:
        heading[:, ON_SPOT, 0] = np.eye(dims)
    for k, spot in enumerate(spots):
        if spot:
            offset, turn = spot_placement(spot)
            origin[:, ON_SPOT, k] = offset[:dims]
            heading[:, ON_SPOT, k] = turn[:dims, :dims]
    filled = np.minimum(np.arange(count), len(people) - 1)  # a person whom this clip lacks has no dots
    return Places(origin[:, :, filled], heading[:, :, filled])


def all_together(people: Sequence[Poses], places: Places) -> Poses:
    """Each has NaN for the others' points."""
    spot = places[:, ON_SPOT]
    on_spot = [own.on_spot @ spot.heading[:, k].mT + spot.origin[:, k, None] for k, own in enumerate(people)]
    recorded = [own.recorded for own in people]
    return replace(people[0], recorded=np.fmax.reduce(recorded), on_spot=np.fmax.reduce(on_spot))
