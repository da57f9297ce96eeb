"""Several bodies at once, whose true dots only the test knows."""

import numpy as np
import pytest

from model.gestalt.files import load_model
from model.motion.files import load_clip
from model.motion.joints import JOINTS
from model.motion.motion import Motion
from model.observers.interface import BODY_SEEN
from model.run import Run, Trial
from model.settings.observer import ObserverSettings
from model.settings.source import ClipSettings
from model.settings.stimulus import StimulusSettings

FRAMES = 90  # at 60 a second
WRIST, OTHER_WRIST = JOINTS.index("left_wrist"), JOINTS.index("right_wrist")


def person(name, x=0, z=0, start=0, turned=False):
    """(frames, joints, 3), halfway through at that place."""
    joints = load_clip(ClipSettings(file=name)).select(JOINTS).positions[start::2][:FRAMES]
    joints = joints - joints[FRAMES // 2, JOINTS.index("pelvis")]
    return joints * ([-1, 1, -1] if turned else 1) + [x, 0, z]


def perceive(people, bodies=6):
    """(frames, bodies, people) how many joints of each person each body holds, and the confidences."""
    people = np.stack(people, axis=1)
    dots = people.reshape(FRAMES, -1, people.shape[-1])
    clip = Motion("dots", tuple(f"p{k}" for k in range(dots.shape[1])), dots, np.arange(FRAMES) / 60)
    trial = Trial([clip], StimulusSettings(travel=True))
    held, confidence = [], []
    for truth, snapshot in zip(
        people, Run(load_model("actions"), [trial], ObserverSettings(bodies=bodies)).steps(), strict=True
    ):
        seen = snapshot[0]
        position = np.vstack([seen.dots.position, np.full(3, np.nan)])[:, : dots.shape[-1]]
        held.append(
            [(position[body.assignment] == truth).all(axis=2).sum(axis=1) for body in seen.percept.bodies]
        )
        bound = [slot for body in seen.percept.bodies for slot in body.assignment if slot >= 0]
        assert len(bound) == len(set(bound))
        confidence.append([body.confidence for body in seen.percept.bodies])
    return np.array(held), np.array(confidence)


def whose(held):
    """The person whom each body holds whole in all these frames, or -1."""
    whole = (held == len(JOINTS)).all(axis=0)
    return np.where(whole.any(axis=1), whole.argmax(axis=1), -1).tolist()


@pytest.mark.parametrize("apart", [70, 900])
def test_counts_the_people_and_binds_each(apart):
    held, confidence = perceive(
        [person("walk"), person("jumping_jack", 2 * apart), person("walk", -apart, start=40)]
    )
    assert sorted(whose(held[45:])) == [-1, -1, -1, 0, 1, 2]
    assert (confidence[-1] > 0.9).tolist() == [True] * 3 + [False] * 3
    assert not confidence[:, 3:].any()


def test_stays_with_walkers_who_brush_past_each_other():
    held, _ = perceive([person("walk"), person("walk", 30, start=25, turned=True)])
    assert sorted(whose(held[20:])[:2]) == [0, 1]


@pytest.mark.parametrize("bodies", [1, 2])
def test_more_people_than_it_looks_for_draw_no_body_away(bodies):
    held, _ = perceive([person("walk", 80 * k, start=20 * k) for k in range(3)], bodies)
    assert len(set(whose(held[30:])) - {-1}) == bodies


def test_one_who_returns_keeps_the_place_and_a_stranger_gets_another():
    staying, returning, stranger = person("jumping_jack"), person("jumping_jack", 200), person("walk", -600)
    returning[25:55] = stranger[:35] = np.nan
    held, confidence = perceive([staying, returning, stranger])
    before, after = whose(held[20:25]), whose(held[80:])
    assert sorted(before[:2]) == [0, 1]
    assert after == [*before[:2], 2, -1, -1, -1]
    assert confidence[26:55, before.index(1)].max() < BODY_SEEN


def test_joined_hands_that_show_one_dot_give_it_to_one_body():
    first = person("walk")
    second = first + (first[:, OTHER_WRIST] - first[:, WRIST])[:, None]
    second[:, WRIST] = np.nan
    held, _ = perceive([first, second])
    assert (np.sort(held[30:].max(axis=2))[:, -2:] >= 14).all()
