from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from model.arrays import padded
from model.assets import ASSETS
from model.errors import GestaltError
from model.labelling import cmu
from model.labelling.carrying import Bones, Placement
from model.labelling.labeller import label, load_markers
from model.motion.files import load_motion, save_motion
from model.motion.motion import Motion
from tests.model.labelling.dressed import dressed
from tests.model.labelling.raw import raw_capture, score

PLACES = st.sampled_from([0.0, 1.0, -7.5, 1e-6, 3e5, np.nan])


def test_without_a_model_the_command_names_cmus_markers(gestalt, tmp_path):
    raw, truth = raw_capture(dressed("jumping_jack"), seed=0, ghosts=2)
    save_motion(tmp_path / "raw.trc", raw)
    assert "Found 41 of 41" in gestalt("label", tmp_path / "raw.trc", "--out", tmp_path / "named.csv").out
    right, named = score(load_motion(tmp_path / "raw.trc"), truth, load_motion(tmp_path / "named.csv"))
    assert right == 1
    assert named > 0.95


def test_a_reversed_axis_is_asked_about_and_then_put_right(gestalt, tmp_path):
    walker = dressed(stop=60)
    mirrored = replace(walker, positions=walker.positions * [-1, 1, 1])
    save_motion(tmp_path / "raw.csv", mirrored)
    command = ["label", tmp_path / "raw.csv", "--out", tmp_path / "named.csv"]
    assert "give --handedness left" in gestalt(*command).err
    assert not (tmp_path / "named.csv").exists()
    assert gestalt(*command, "--handedness", "left").status == 0
    rows = np.genfromtxt(tmp_path / "named.csv", delimiter=",", names=True)
    for marker in ("LKNE", "RBAC", "RWRA"):
        np.testing.assert_allclose(
            rows[f"{marker}_x"], mirrored.select([marker]).positions[:, 0, 0], atol=0.01
        )
    assert gestalt(*command, "--handedness", "right", "--force").status == 0


def test_the_person_may_be_away_for_most_of_the_capture():
    walker = dressed(stop=60)
    room = np.tile(np.random.default_rng(0).uniform(-300, 300, (12, 3)), (360, 1, 1))
    positions = np.hstack([padded(walker.positions, (360, 41, 3), np.nan), room])
    raw = Motion("", tuple(map(str, range(53))), positions, np.arange(360) / 120)
    np.testing.assert_array_equal(label(raw, load_markers()).motion.positions, positions[:, :41])


def test_a_walk_at_thirty_frames_a_second_in_ever_new_orders_is_named():
    walker = dressed(stop=240)
    truth = replace(walker, positions=walker.positions[::4], time=walker.time[::4])
    order = np.random.default_rng(0).random((60, 41, 1)).argsort(axis=1)
    named = label(
        replace(truth, positions=np.take_along_axis(truth.positions, order, 1)), load_markers()
    ).motion
    np.testing.assert_array_equal(named.positions[named.visible], truth.positions[named.visible])
    assert named.visible.mean() > 0.95


@settings(max_examples=15)
@given(
    arrays(
        float,
        array_shapes(min_dims=2, max_dims=2, max_side=6).map(lambda shape: (*shape, 3)),
        elements=PLACES,
    )
)
def test_a_few_odd_dots_get_names_or_a_message(positions):
    positions[np.isnan(positions).any(axis=-1)] = np.nan
    frames, dots, _ = positions.shape
    with suppress(GestaltError):
        result = label(Motion("", tuple("abcdef"[:dots]), positions, np.arange(frames) / 120), load_markers())
        assert result.motion.visible.any(axis=0).sum() >= 4


def test_another_set_of_points_is_refused(walk):
    with pytest.raises(GestaltError, match="do not form the body"):
        label(walk.cut(0, 120), load_markers())


def test_a_marker_is_carried_as_a_child_of_its_bone_would_be():
    files = ASSETS / "motions" / "figure.asf", ASSETS / "motions" / "walk.amc"
    knee = load_motion(files[1]).select(["lfemur"]).positions
    pelvis, thigh = (Bones.read(*files, [bone]) for bone in ("lhipjoint", "lfemur"))
    rest = np.matvec(thigh.axes, thigh.ends - thigh.starts)[0]
    np.testing.assert_allclose(Placement(np.zeros(1), rest).carried(thigh), knee, atol=1e-6)
    assert Placement.measure(knee, thigh).along == pytest.approx(1)
    assert np.abs(Placement.measure(knee, pelvis).carried(pelvis) - knee).max() > 5


def test_the_command_rebuilds_the_built_in_model(gestalt, data, tmp_path, monkeypatch):
    assert gestalt("train", "--built-in", "markers", "--data", data, "--out", tmp_path).status == 0
    shipped = cmu.built_in()
    monkeypatch.setattr(cmu, "FILE", tmp_path / cmu.FILE.name)
    postures = dressed().positions
    np.testing.assert_allclose(cmu.built_in().score(postures), shipped.score(postures), rtol=0.01)


def test_a_lone_frame_in_a_shuffled_capture_gets_no_wrong_wrist(data):
    whole = load_motion(data / "markers" / "cmu_80_10.csv", cmu.READING).select(cmu.POINTS)
    truth = replace(whole, positions=whole.positions[::4], time=whole.time[::4])
    order = np.random.default_rng(0).random((len(truth), 41, 1)).argsort(axis=1)
    shuffled = replace(truth, positions=np.take_along_axis(truth.positions, order, 1))
    named = label(shuffled, load_markers()).motion
    np.testing.assert_array_equal(named.positions[named.visible], truth.positions[named.visible])
    assert named.visible.sum() > 0.95 * truth.visible.sum()
