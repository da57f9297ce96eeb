"""Several people in one display, and the truth about each."""

from dataclasses import replace

import numpy as np
import pytest

from model.errors import FileError
from model.motion.canonical import canonical
from model.motion.files import load_clip, save_motion
from model.motion.joints import JOINTS
from model.observers.interface import Perspective
from model.run import Run
from model.settings.files import load_settings, save_settings
from model.settings.run import RunSettings
from model.settings.source import ClipSettings

ASKEW = {"rotation_x": 40, "rotation_y": -70, "translation_x": 30, "size": 2}


def last_step(clip, steps, **stimulus):
    settings = RunSettings().changed({"clips": [clip], "stimulus": stimulus, "observer.bodies": 6})
    *_, last = Run.open(settings).steps(steps)
    return last[0]


def body(name, frame):
    return canonical(load_clip(ClipSettings(file=name))).select(JOINTS).positions[frame]


@pytest.mark.parametrize("travel", [False, True])
def test_each_persons_truth_undoes_the_display(travel):
    seen = last_step({"file": "walk", "people": ["jumping_jack", "walk"]}, 5, travel=travel, **ASKEW)
    truth = seen.truth
    for person, name in zip((truth, *truth.others), ("walk", "jumping_jack", "walk"), strict=True):
        view = Perspective(person.rotation, truth.scale, person.translation)
        upright = view.to_canonical(seen.dots.position[person.assignment])
        assert upright == pytest.approx(body(name, 4), abs=0.5)


def test_added_people_share_a_floor_and_pass_each_other():
    first, second = np.split(load_clip(ClipSettings(people=("walk",))).positions, 2, axis=1)
    gaps = np.linalg.norm(first[:, 0] - second[:, 0], axis=-1)
    assert gaps[0] > 400 < gaps[-1] and gaps.min() == pytest.approx(100, abs=10)
    assert first[..., 1].min() == pytest.approx(second[..., 1].min())


def test_each_body_is_scored_against_its_own_person():
    seen = last_step({"file": "walk", "people": ["jumping_jack"]}, 30, hidden=2, **ASKEW)
    scores = [seen.score.of_body(place) for place in range(2)]
    assert sorted(int(each.person) for each in scores) == [0, 1]
    assert [int(each.right) for each in scores] == [15, 15] and sum(each.shown for each in scores) == 28
    assert max(each.od for each in scores) < 15


@pytest.mark.parametrize("travel", [False, True])
def test_people_who_were_recorded_together_keep_their_distance(tmp_path, travel):
    walk = load_clip(ClipSettings(stop=20)).select(JOINTS)
    save_motion(tmp_path / "a.csv", walk)
    save_motion(tmp_path / "b.csv", replace(walk, positions=walk.positions + np.array([150, 0, 40])))
    seen = last_step(
        {"file": str(tmp_path / "a.csv"), "beside": [str(tmp_path / "b.csv")]}, 10, travel=travel
    )
    first, second = (seen.dots.position[each.assignment] for each in (seen.truth, *seen.truth.others))
    assert second - first == pytest.approx(np.tile([150, 0, 40], (15, 1)), abs=0.01)


def test_an_added_person_is_saved_with_the_settings(tmp_path):
    settings = RunSettings().changed({"clips": [{"people": ["walk", str(tmp_path / "b.bvh")]}]})
    save_settings(settings, tmp_path / "run.toml")
    assert '"./b.bvh"' in (tmp_path / "run.toml").read_text()
    assert load_settings(tmp_path / "run.toml") == settings


def test_nobody_is_added_to_a_flat_recording():
    with pytest.raises(FileError, match="only 3D"):
        load_clip(ClipSettings(file="pendulum", people=("walk",)))


def test_a_seventh_person_is_refused():
    with pytest.raises(FileError, match="6 people"):
        load_clip(ClipSettings(people=("walk",) * 6))
