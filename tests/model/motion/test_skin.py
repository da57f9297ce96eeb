from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from model.gestalt.points import choose_points
from model.motion.files import load_clip, load_training_clip, save_motion
from model.motion.joints import JOINTS
from model.motion.questions import Question
from model.motion.rigs import rig_table
from model.motion.skin import with_derived_joints
from model.settings.source import ClipSettings
from model.settings.stimulus import StimulusSettings
from model.stimulus.stimulus import Stimulus
from tests.model.labelling.dressed import dressed

LIMBS = [joint for joint in JOINTS if "_" in joint]
# Each set's names for CMU's markers. * stands for the side.
SETS = {
    "CMU": {},
    "Plug-in Gait": {"*FWT": "Ann:*ASI", "*BWT": "Ann:*PSI"},
    "gait2392": {
        "LFHD": "Top.Head", "*SHO": "*.Acromium", "*ELB": "*.Elbow", "*WRA": "*.Wrist.Lat",
        "*WRB": "*.Wrist.Med", "*FWT": "*.ASIS", "LBWT": "V.Sacral", "*KNE": "*.Knee.Lat",
        "*ANK": "*.Ankle.Lat",
    },
    "Rajagopal": {
        "*SHO": "*ACR", "*ELB": "*LEL", "*WRA": "*FAradius", "*WRB": "*FAulna", "*FWT": "*ASI",
        "*BWT": "*PSI", "*KNE": "*LFC", "*ANK": "*LMAL",
    },
    "OptiTrack": {
        "LFHD": "HeadFront", "RBHD": "HeadTop", "*SHO": "*ShoulderTop", "*ELB": "*ElbowOut",
        "*WRA": "*WristIn", "*WRB": "*WristOut", "*FWT": "Waist*Front", "*BWT": "Waist*Back",
        "*KNE": "*KneeOut", "*ANK": "*AnkleOut",
    },
}  # fmt: skip


def renamed(motion, names):
    both = {old.replace("*", side): new.replace("*", side) for old, new in names.items() for side in "LR"}
    return replace(motion, points=tuple(both.get(point, point) for point in motion.points))


def misses(derived, joints=JOINTS):
    """In cm, from the skeleton that carries the markers."""
    true = load_clip(ClipSettings(stop=len(derived))).select(joints).positions
    return np.linalg.norm(derived.select(joints).positions - true, axis=-1)


@pytest.mark.parametrize("name", SETS)
def test_the_joints_of_each_set_lie_near_the_skeletons(name):
    derived = with_derived_joints(renamed(dressed(), SETS[name]))
    joints = [joint for joint in JOINTS if joint != "head" or name != "Rajagopal"]
    assert list(derived.joints) == joints
    assert misses(derived, joints).max() < 12
    assert misses(derived, joints).mean() < 4.5


def test_every_recipe_stays_with_the_body_wherever_it_goes():
    table = rig_table()
    for recipes in [table["skin"], *table["markers"].values()]:
        weights = [each for listed in recipes.values() for each in listed if isinstance(each, dict)]
        assert [sum(each.values()) for each in weights] == pytest.approx([1] * len(weights), abs=0.02)


def test_a_gap_falls_back_on_other_markers_or_hides_only_what_needs_it():
    walker = dressed()
    walker.positions[10:20, [walker.column("LBHD"), walker.column("LANK")]] = np.nan
    derived = with_derived_joints(walker)
    hidden = ~derived.select(JOINTS).visible
    assert np.argwhere(hidden).tolist() == [[frame, JOINTS.index("left_ankle")] for frame in range(10, 20)]
    assert misses(derived, ["head"]).max() < 6


@pytest.mark.parametrize("dims", [2, 3])
@pytest.mark.parametrize("spell", [str, lambda joint: joint[0].upper() + joint.partition("_")[2].title()])
def test_keypoints_gain_a_head_a_chest_and_a_pelvis(spell, dims):
    walk = load_clip(ClipSettings(stop=60)).select([*LIMBS, "upperneck"])
    keypoints = replace(walk, points=(*map(spell, LIMBS), "nose"), positions=walk.positions[..., :dims])
    derived = with_derived_joints(keypoints)
    np.testing.assert_allclose(derived.select(LIMBS).positions, keypoints.positions[:, :-1])
    heights = derived.select(["head", "chest", "pelvis", "left_hip"]).positions[..., 1]
    assert (np.diff(heights) < -5).all()


def test_a_table_of_fewer_joints_and_a_few_markers_stay_as_they_are():
    thirteen = load_clip(ClipSettings(stop=9)).select(["head", *LIMBS])
    arm = dressed(stop=9).select(["LSHO", "LELB", "LWRA", "LWRB"])
    for motion in (thirteen, arm):
        assert with_derived_joints(motion) is motion


def test_only_a_model_of_joints_is_shown_joints(tmp_path):
    save_motion(tmp_path / "walk.c3d", walker := dressed(stop=20))
    clip = load_training_clip(ClipSettings(file=str(tmp_path / "walk.c3d")))
    assert choose_points([clip], ()) == walker.points
    assert Stimulus([clip], walker.points, 3, StimulusSettings(), 0).points == 41
    stimulus = Stimulus([clip], JOINTS, 3, StimulusSettings(), 0)
    assert stimulus.points == 15
    stimulus.settings = StimulusSettings(derive_joints=False)
    assert stimulus.points == 41


def test_named_markers_in_a_mirror_are_asked_about(tmp_path):
    walker = dressed()
    save_motion(tmp_path / "walk.csv", replace(walker, positions=walker.positions * [1, 1, -1]))
    with pytest.raises(Question, match="mirror image"):
        load_clip(ClipSettings(file=str(tmp_path / "walk.csv")))


@pytest.mark.parametrize(
    "file",
    [
        "markers/plugingait_Movement_trial.c3d",
        "markers/clouthier_KneeltoProne01.c3d",
        "formats/pose2sim_balancing.trc",
    ],
)
def test_real_files_show_the_default_model_a_body(gestalt, data, tmp_path, file):
    assert gestalt("perceive", data / file, "--stop", 100, "--out", tmp_path).status == 0
    (table,) = tmp_path.glob("*.csv")
    assert pd.read_csv(table).confidence.median() >= 0.8
