from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from model.gestalt.sources import load_clips
from model.motion import axes
from model.motion.anatomy import is_mirror_image
from model.motion.files import load_clip
from model.motion.formats.table import write_table
from model.motion.joints import BONES, JOINTS
from model.motion.motion import Motion
from model.motion.questions import Question
from model.motion.rigs import recognise, remember_rig, suggest
from model.settings.source import ClipSettings
from tests.model.motion.samples import BVH

# The sides' marks; the 15 joints in their order, with * for the side; and names that might mislead.
RIGS = {
    "mixamo": ("Left Right", "HeadTop_End Neck Hips *Arm *ForeArm *Hand *UpLeg *Leg *Foot", "Head *Shoulder"),
    "daz": ("l r", "head neck hip *Shldr *ForeArm *Hand *Thigh *Shin *Foot", "chest *Collar *Buttock"),
    "kinect": (
        "Left Right",
        "Head SpineShoulder SpineBase Shoulder* Elbow* Wrist* Hip* Knee* Ankle*",
        "Hand*",
    ),
    "bandai": (
        "L R",
        "Head Neck Hips UpperArm_* LowerArm_* Hand_* UpperLeg_* LowerLeg_* Foot_*",
        "Shoulder_*",
    ),
}


@pytest.fixture(scope="module")
def walk():
    return load_clip(ClipSettings(stop=130)).select(JOINTS)


def rigged(walk, names):
    """The walker as a skeleton whose joints, in their order, have those names; * is the side."""
    middle, limbs = names.split()[:3], names.split()[3:]
    points = (*middle, *(name.replace("*", side) for side in ("Left", "Right") for name in limbs))
    own = dict(zip(JOINTS, points, strict=True))
    return Motion("", points, walk.positions, walk.time, tuple((own[a], own[b]) for a, b in BONES)), own


@pytest.mark.parametrize("prefix", ["", "mixamorig:", "Character1_", "CC_Base_"])
@pytest.mark.parametrize("rig", RIGS)
def test_common_rigs(walk, rig, prefix):
    marks, joints, others = (text.split() for text in RIGS[rig])
    names = [*joints[:3], *(name.replace("*", mark) for mark in marks for name in joints[3:])]
    points = [prefix + name for name in [*(name.replace("*", marks[0]) for name in others), *names]]
    positions = np.hstack([walk.positions[:, : len(others)], walk.positions])
    assert recognise(Motion("", tuple(points), positions, walk.time)) == dict(
        zip(JOINTS, points[-15:], strict=True)
    )


def test_a_few_known_names_are_a_suggestion_but_no_rig(walk):
    points = ("Head", "LeftFoot", "b3", "b4")
    assert recognise(Motion("", points, walk.positions[:, :4], walk.time)) == {}
    assert suggest(points) == {"head": "Head", "left_ankle": "LeftFoot"}


@pytest.mark.parametrize(
    "names",
    [
        "Head Neck1 Hips *Arm *ForeArm *Hand *Leg *Shin *Foot",  # Leg is elsewhere the knee
        "Head Torso9 Hips *Humerus *ForeArm *Hand *UpLeg *Leg *Foot",
        "Head Neck Base *Oberarm *Unterarm *Hand *UpLeg *Leg *Foot",
    ],
)
def test_the_hierarchy_corrects_and_completes_half_known_names(walk, names):
    motion, own = rigged(walk, names)
    assert recognise(motion) == own


def test_a_twist_bone_is_no_elbow(walk):
    motion, own = rigged(walk, "Head Neck Hips *Oberarm *Unterarm *Hand *UpLeg *Leg *Foot")
    twist = walk.select(["left_elbow", "left_wrist"]).positions.mean(axis=1, keepdims=True)
    bones = [bone for bone in motion.bones if bone[1] != "LeftHand"]
    bones += [("LeftUnterarm", "twist"), ("twist", "LeftHand")]
    positions = np.hstack([motion.positions, twist])
    assert recognise(Motion("", (*motion.points, "twist"), positions, walk.time, tuple(bones))) == own


def test_where_a_joint_would_be_lost_or_mislabelled_the_observer_decides(walk):
    headless, _ = rigged(walk, "Kopf Neck Hips *Arm *ForeArm *Hand *UpLeg *Leg *Foot")
    without_bones = replace(rigged(walk, "Head Neck Hips *Arm *ForeArm *Hand *Leg *Shin *Foot")[0], bones=())
    assert recognise(headless) == recognise(without_bones) == {}


@given(turn=st.tuples(*[st.floats(-3, 3)] * 3))
def test_names_show_a_mirror_image_however_it_is_turned(walk, turn):
    turned = walk.positions @ Rotation.from_rotvec(turn).as_matrix()
    assert not is_mirror_image(replace(walk, positions=turned))
    assert is_mirror_image(replace(walk, positions=-turned))


def test_left_handed_axes_are_asked_about(walk, tmp_path):
    write_table(path := tmp_path / "a.csv", replace(walk, positions=walk.positions * [1, 1, -1]))
    with pytest.raises(Question, match="give --handedness left"):
        load_clip(ClipSettings(file=str(path)))
    for handedness, sign in (("left", 1), ("right", -1)):
        motion = load_clip(ClipSettings(file=str(path), handedness=handedness))
        assert_allclose(motion.positions, walk.positions * [1, 1, sign], atol=1e-5)


@pytest.mark.parametrize(("unit", "up"), [("m", "y"), ("cm", "z"), ("mm", "-y")])
def test_a_table_is_not_learned_in_another_size_or_lying_down(walk, tmp_path, unit, up):
    recorded = axes.as_recorded(replace(walk, unit_cm=axes.UNITS_CM[unit], up=up))
    write_table(path := tmp_path / "a.csv", replace(walk, positions=recorded))
    clip = ClipSettings(file=str(path))
    with pytest.raises(Question) as asked:
        load_clips([clip])
    assert_allclose(load_clips([clip.changed(asked.value.likely)])[0].positions, walk.positions, atol=1e-3)
    assert_allclose(load_clips([clip.changed({"unit": "cm", "up": "y"})])[0].positions, recorded, atol=1e-5)


def test_the_users_choice_is_remembered_and_can_be_overruled(read, refusal):
    remember_rig(["base", "arm", "arm_end"], {"pelvis": "base", "head": ""})
    assert read("a.bvh", BVH).joints == {"pelvis": "base"}
    assert read("a.bvh", BVH, joints={"head": "arm"}).joints == {"head": "arm"}
    assert "no point 'leg'" in refusal("a.bvh", BVH, joints={"head": "leg"})
    assert read("a.bvh", BVH.replace("base", "foot")).joints == {}
    remember_rig(["base", "arm", "arm_end"], {})
    assert read("a.bvh", BVH).joints == {}


@pytest.mark.parametrize(
    ("unit_cm", "up"), [(0.1, "z"), (1, "-y"), (2.54, "x"), (2.54 / 0.45, "y"), (100, "-z"), (100, "-x")]
)
def test_a_body_shows_its_unit_and_axis(unit_cm, up):
    walk = load_clip(ClipSettings(file="walk"))
    recorded = replace(walk, positions=axes.as_recorded(replace(walk, unit_cm=unit_cm, up=up)))
    assert (axes.guess_unit(recorded), axes.guess_up(recorded)) == (unit_cm, up)
    assert np.linalg.det(axes.to_standard(np.eye(3), 1, up)) == pytest.approx(1)
