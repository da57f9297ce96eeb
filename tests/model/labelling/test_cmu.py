from dataclasses import replace

import numpy as np
import pytest

from model.assets import ASSETS
from model.errors import GestaltError
from model.labelling import cmu
from model.labelling.carrying import Bones, Placement
from model.labelling.labeller import label, load_markers
from model.motion.files import load_motion, save_motion
from tests.model.labelling.dressed import dressed
from tests.model.labelling.raw import raw_capture, score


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
