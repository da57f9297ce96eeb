"""A percept against the truth. NaN where the truth is unknown or the observer has no guess."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from model.arrays import Array, Batch
from model.geometry import degrees_between
from model.observers.interface import Body, Percept, Perspective
from model.stimulus.source import Truth, Whereabouts


@dataclass(frozen=True)
class Scores(Batch):
    fbe: Array  # () feature binding error, eq. 3.18
    od: Array  # () orientation difference in degrees, eq. 3.25
    td: Array  # () translation difference in cm, eq. 3.26
    right: Array  # () joints bound to their own dot, or rightly left unbound
    correct: Array  # (joints,) which those are; none where the truth is unknown
    person: Array  # () whom the body is scored against, from 0: the one of whose dots it holds most
    shown: Array  # () that person's joints that have a dot
    others: tuple["Scores", ...] = ()  # the fields above are the first body's

    def of_body(self, place: int) -> "Scores":
        return self.others[place - 1] if 0 < place <= len(self.others) else self


def score(percept: Percept, truth: Truth, flat: Array, twins: Sequence[int]) -> Scores:
    first, *further = percept.bodies
    scores = _score_body(first, truth, flat, twins)
    if not truth.known.any():
        return replace(scores, others=(scores,) * len(further))
    return replace(scores, others=tuple(_score_body(body, truth, flat, twins) for body in further))


def _nearest_person(body: Body, truth: Truth) -> tuple[Array, Whereabouts]:
    first = Whereabouts(truth.assignment, truth.rotation, truth.translation)
    if not truth.others:
        return np.zeros(len(truth.known), int), first
    people = Whereabouts.stack([first, *truth.others])  # (people, trials)
    held = (people.assignment[..., None] == body.assignment[:, None]).any(axis=-1)  # (people, trials, joints)
    person = (held & (people.assignment >= 0)).sum(axis=-1).argmax(axis=0)
    return person, people[person, np.arange(len(person))]


def _score_body(body: Body, truth: Truth, flat: Array, twins: Sequence[int]) -> Scores:
    """Flat dots fit two mirror images, and count by the nearer, without depth."""
    person, true = _nearest_person(body, truth)
    assignment = true.assignment  # (trials, joints)
    view = Perspective(true.rotation, truth.scale, true.translation)
    if flat.any():
        mirror = assignment[:, twins]
        agreement = (body.assignment == assignment).sum(axis=1)
        mirrored = flat & ((body.assignment == mirror).sum(axis=1) > agreement)
        assignment = np.where(mirrored[:, None], mirror, assignment)
        view = Perspective.stack([view, view.mirrored()])[mirrored.astype(int), np.arange(len(flat))]

    ideal = assignment[..., None] == np.arange(body.binding.shape[-1])  # (trials, joints, slots)
    origin = np.zeros_like(view.translation[:, None])
    miss = body.perspective.to_seen(origin) - view.to_seen(origin)  # (trials, 1, dims)
    miss[flat, :, 2:] = 0
    correct = (body.assignment == assignment) & truth.known[:, None]
    known = np.where(truth.known, 1, np.nan)
    return Scores(
        fbe=known * np.linalg.norm(body.binding - ideal, axis=-1).sum(axis=-1),
        od=known * degrees_between(body.perspective.rotation, view.rotation),
        td=known * body.perspective.scale * np.linalg.norm(miss, axis=(1, 2)),
        right=known * correct.sum(axis=-1),
        correct=correct,
        person=person,
        shown=(assignment >= 0).sum(axis=-1),
    )


def lock_step(right: Array) -> Array:
    """(steps, ...) booleans to the step from which all are true; inf where the last is false."""
    steps = np.arange(1, len(right) + 1).reshape(-1, *[1] * (right.ndim - 1))
    return np.where(right[-1], (steps * ~right).max(axis=0), np.inf)
