import numpy as np
import pybvh
import pytest
from numpy.testing import assert_allclose

from model.motion.axes import as_recorded
from model.motion.files import load_clip, load_motion
from model.settings.source import ClipSettings
from tests.model.motion.samples import BVH

ARM = "CHANNELS 3 Yrotation Zrotation Xrotation"
ONE_FRAME = BVH[: BVH.index("1 2 3")].replace("Frames: 2", "Frames: 1")


def test_positions_agree_with_pybvh(read, tmp_path):
    motion = read("a.bvh", BVH)
    assert motion.points == ("base", "arm", "arm_end")
    assert motion.rate == pytest.approx(120)
    assert_allclose(motion.positions[0], [[1, 2, 3], [1, 4, 3], [0, 4, 3]], atol=1e-12)
    other = pybvh.read_bvh_file(tmp_path / "a.bvh", world_up="+y")
    assert_allclose(motion.positions, other.node_positions(), atol=1e-9)


@pytest.mark.parametrize("name", ["cmu_12_01_walk.bvh", "cmu_05_20-daz.bvh"])
def test_real_files_agree_with_pybvh(data, name):
    other = pybvh.read_bvh_file(data / "formats" / name, world_up="+y")
    assert_allclose(as_recorded(load_motion(data / "formats" / name)), other.node_positions(), atol=1e-6)


@pytest.mark.parametrize(("shift", "arm"), [("5 0 0", 5), ("0 0 0", 2)])
def test_position_channels_replace_the_offset_unless_they_are_unused(read, shift, arm):
    six = ONE_FRAME.replace(ARM, "CHANNELS 6 Xposition Yposition Zposition Yrotation Zrotation Xrotation")
    assert_allclose(read("a.bvh", f"{six}0 0 0 0 0 0 {shift} 0 0 0\n").positions[0, 1], [arm, 0, 0])


@pytest.mark.parametrize("channels", ["CHANNELS 0", ""])
def test_a_root_without_channels(read, channels):
    still = ONE_FRAME.replace(BVH.splitlines()[4], channels).replace("OFFSET 0 0 0", "OFFSET 0 7 0")
    assert_allclose(read("a.bvh", f"{still}0 90 0\n").positions[0, 2], [2, 8, 0], atol=1e-12)


@pytest.mark.parametrize("name", ["Bip01 L Arm", "rig:arm.L", "End", "bend site", "MOTION"])
def test_odd_names(read, name):
    assert read("a.bvh", BVH.replace("JOINT arm", f"JOINT {name}")).points == ("base", name, f"{name}_end")


def test_repeated_names_are_told_apart(read):
    assert read("a.bvh", BVH.replace("JOINT arm", "JOINT base")).points == ("base", "base_2", "base_end")


@pytest.mark.parametrize(
    ("old", "new"), [("Frames: 2", "Frames: 1"), ("Frames: 2", "Frames:3"), ("arm\n  {", "arm {"), (".", ",")]
)
def test_other_spellings(read, old, new):
    assert_allclose(read("a.bvh", BVH.replace(old, new)).positions, read("a.bvh", BVH).positions)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Frames: 2", "Frames: 9", "cut short: it has 2 of 9 frames"),
        (" 50 60\n", "", "line 20: the frame needs 9 values, but has 7; the file is cut short"),
        (BVH[BVH.index("    End") :], "", "cut short"),
        ("}\nMOTION", "MOTION", "line 15: the joint 'base' lacks its }"),
        ("CHANNELS 3", "CHANNELS 4", "line 9: the channels of 'arm'"),
        ("0.00833", "0", "line 18: the frame time"),
        ("40", "inf", "line 20: 'inf'"),
        ("Frames: 2", "Frames: 1000001", "limit of 1,000,000 frames"),
        ("End Site", "JOINT deep {\n" * 300, "limit of 200 joints deep"),
    ],
)
def test_broken_files(refusal, old, new, message):
    assert message in refusal("a.bvh", BVH.replace(old, new))


def test_an_added_t_pose_is_kept_in_the_file_but_never_shown(tmp_path):
    header = ONE_FRAME.replace("OFFSET 2", "OFFSET 40").replace("Frames: 1", "Frames: 6")
    frames = "".join(f"0 0 0 {angle} 0 0 0 0 0\n" for angle in (0, 80, 81, 82, 83, 84))
    (path := tmp_path / "a.bvh").write_text(header + frames)
    whole, shown = load_motion(path), load_clip(ClipSettings(file=str(path)))
    assert_allclose(whole.positions[0, 1], [40, 0, 0])
    assert_allclose(shown.positions[1:], whole.positions[1:])
    assert np.abs(shown.velocities()).max() < 100


def test_a_second_line_of_channels(refusal):
    line = "CHANNELS 3 Yrotation Zrotation Xrotation\n"
    assert "line 10: 'arm' has a second line of channels" in refusal("a.bvh", BVH.replace(line, 2 * line))
