from dataclasses import replace

import numpy as np
import pytest

from model.motion import axes
from model.motion.files import load_clip
from model.motion.joints import JOINTS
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


@pytest.mark.parametrize("prefix", ["", "mixamorig:", "Character1_", "CC_Base_"])
@pytest.mark.parametrize("rig", RIGS)
def test_common_rigs(rig, prefix):
    marks, joints, others = (text.split() for text in RIGS[rig])
    names = [*joints[:3], *(name.replace("*", mark) for mark in marks for name in joints[3:])]
    points = [prefix + name for name in [*(name.replace("*", marks[0]) for name in others), *names]]
    assert recognise(points) == dict(zip(JOINTS, points[-15:], strict=True))


def test_a_few_known_names_are_a_suggestion_but_no_rig():
    points = ["Head", "LeftFoot", "b3", "b4"]
    assert (recognise(points), suggest(points)) == ({}, {"head": "Head", "left_ankle": "LeftFoot"})


def test_the_users_choice_is_remembered_and_can_be_overruled(read, refusal):
    remember_rig(["base", "arm", "arm_end"], {"pelvis": "base", "head": ""})
    assert read("a.bvh", BVH).joints == {"pelvis": "base"}
    assert read("a.bvh", BVH, joints={"head": "arm"}).joints == {"head": "arm"}
    assert "no point 'leg'" in refusal("a.bvh", BVH, joints={"head": "leg"})
    assert recognise(["base", "arm"]) == {}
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
