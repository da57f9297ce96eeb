"""Clips joined end to end, with their points in the model's order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from model.arrays import Array
from model.motion.joints import JOINTS
from model.motion.motion import Motion
from model.motion.people import apart
from model.motion.skin import with_derived_joints
from model.stimulus.poses import Places, Poses, all_together, own_poses, places_of


@dataclass(frozen=True)
class Playlist:
    clips: tuple[Motion, ...]
    labels: tuple[str, ...]  # the model's joints for each person, then every other point that is shown
    names: tuple[tuple[str, ...], ...]  # by clip and label: the file's own name, or empty if it has none
    known: tuple[bool, ...]  # by clip: whether it names the model's joints
    starts: Array  # (clips + 1,) each clip's first frame, then the length
    poses: Poses
    box: Array  # (2, dims) the low and the high corner of the motion on the spot
    centres: Array  # (points, dims) each point's mean place on the spot
    people: Array  # (people, joints) the label of each one's joints
    places: Places | None  # where there are several

    @property
    def present(self) -> Array:
        """The labels that some clip has."""
        return np.flatnonzero([any(names) for names in zip(*self.names, strict=True)])

    def clip_at(self, frame: int) -> int:
        return int(self.starts.searchsorted(frame, side="right")) - 1


class _Shown(NamedTuple):
    """One person of one clip."""

    motion: Motion
    known: bool
    columns: dict[str, int]  # by label


@lru_cache(maxsize=2)  # the trials of a batch often show the same clips
def make_playlist(
    clips: tuple[Motion, ...],
    joints: tuple[str, ...],
    dims: int,
    extras: tuple[str, ...],
    derive: bool = False,
) -> Playlist:
    groups = [_group(clip, joints, extras, derive) for clip in clips]
    count = max(map(len, groups))
    of_joints = [_label(joint, person) for person in range(count) for joint in joints]
    shown = [label for group in groups for person in group for label in person.columns]
    labels = tuple(dict.fromkeys(of_joints + shown))

    names, parts, places = [], [], []
    for clip, group in zip(clips, groups, strict=True):
        points = {label: own.motion.points[k] for own in group for label, k in own.columns.items()}
        names.append(tuple(points.get(label, "") for label in labels))
        people = []
        for person in group:
            columns = np.array([person.columns.get(label, -1) for label in labels])
            people.append(own_poses(person.motion, columns, dims, person.known))
        if count > 1:
            places.append(places_of(clip, people, count))
        parts.append(all_together(people, places[-1]) if places else people[0])
    poses = Poses.join(parts)

    low = np.fmin.reduce(poses.on_spot, axis=(0, 1))
    high = np.fmax.reduce(poses.on_spot, axis=(0, 1))
    sightings = np.isfinite(poses.on_spot).sum(axis=0)  # (points, dims)
    return Playlist(
        clips=clips,
        labels=labels,
        names=tuple(names),
        known=tuple(group[0].known for group in groups),
        starts=np.cumsum([0, *map(len, clips)]),
        poses=poses,
        box=np.nan_to_num([low, high]),
        centres=np.nansum(poses.on_spot, axis=0) / np.maximum(sightings, 1),
        people=np.arange(len(of_joints)).reshape(count, -1),
        places=Places.join(places) if places else None,
    )


def _group(clip: Motion, joints: Sequence[str], extras: Sequence[str], derive: bool) -> list[_Shown]:
    """A model that has learned several agents as one whole gets them so."""
    learned = set(joints) - set(JOINTS)
    whole = any(learned.intersection(person.points) for person in clip.people)
    people = apart(clip) if clip.people and not whole else [clip]
    if derive:
        people = [with_derived_joints(person, joints) for person in people]
    return [_shown(person, number, joints, () if number else extras) for number, person in enumerate(people)]


def _shown(person: Motion, number: int, joints: Sequence[str], extras: Sequence[str]) -> _Shown:
    """A known rig shows its joints alone; any other file shows all its points."""
    if not person.names_most_of(joints):
        # The space keeps a point from counting as the joint whose name it happens to have.
        labels = [f"{point} " if point in joints else point for point in person.points]
        return _Shown(person, False, {label: column for column, label in enumerate(labels)})
    wanted = {_label(joint, number): joint for joint in joints}
    wanted |= {point: point for point in (extras if person.joints else person.points)}
    columns = {label: person.column(point) for label, point in wanted.items()}
    return _Shown(person, True, {label: column for label, column in columns.items() if column >= 0})


def _label(joint: str, person: int) -> str:
    return f"{joint} of person {person + 1}" if person else joint
