import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from model.errors import FileError
from model.motion.files import load_motion
from model.settings.source import ClipSettings

AT_30 = ClipSettings(rate=30)


def person(x, confidence=0.8):
    return {"pose_keypoints_2d": [x, 50, 0.9, x + 5, 250, confidence, 0, 0, 0]}


def write(folder, frames, video="walk"):
    for number, people in frames.items():
        (folder / f"{video}_{number}_keypoints.json").write_text(json.dumps({"people": people}))


def test_a_folder_or_any_of_its_files_is_a_flat_motion_with_y_down(tmp_path):
    write(tmp_path, {8: [person(100)], 9: [], 11: [person(103, 0.1)]})
    for path in (tmp_path, tmp_path / "walk_9_keypoints.json"):
        motion = load_motion(path, AT_30)
        assert_allclose(motion.time * 30, [0, 1, 3])
        assert_allclose(motion.positions[0], [[100, -50], [105, -250], [np.nan] * 2])
        assert motion.visible.sum(axis=1).tolist() == [2, 0, 1]
    with pytest.raises(FileError, match="give --rate"):
        load_motion(tmp_path)


@given(st.lists(st.lists(st.sampled_from([100, 400, 700]), unique=True), min_size=1, max_size=6))
def test_a_name_stays_with_its_person_in_whatever_order_they_are_listed(tmp_path_factory, places):
    folder = tmp_path_factory.mktemp("video")
    places = [[100], *places]
    write(folder, {k: [person(x + k) for x in frame] for k, frame in enumerate(places)})
    x = load_motion(folder, AT_30).positions[:, ::3, 0]
    assert [sorted(row[np.isfinite(row)] - k) for k, row in enumerate(x)] == list(map(sorted, places))
    assert not (np.abs(np.diff(x, axis=0)) > 1).any()


def test_two_videos_in_a_folder_are_not_mixed(tmp_path):
    write(tmp_path, {0: [person(100)]}, "cam1")
    write(tmp_path, {0: [person(200)], 1: [person(201)]}, "cam2")
    with pytest.raises(FileError, match="2 videos"):
        load_motion(tmp_path, AT_30)
    assert len(load_motion(tmp_path / "cam2_0_keypoints.json", AT_30)) == 2


def test_other_json(refusal):
    assert "no OpenPose frame" in refusal("a.json", '{"name": "walk"}')
    assert "line 2: this is no valid JSON" in refusal("a.json", '{\n"people": [')


def test_a_real_folder(data):
    motion = load_motion(data / "formats" / "openpose_body25b", ClipSettings(rate=60))
    assert (len(motion), motion.dims) == (100, 2)
    nose, ankle = motion.positions[:, 0], motion.positions[:, 15]
    assert np.nanmin(nose[:, 1] - ankle[:, 1]) > 300
    assert np.nanmax(np.abs(np.diff(ankle, axis=0))) < 150  # a second person stands 350 pixels away
