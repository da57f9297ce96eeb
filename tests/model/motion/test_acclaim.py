import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from model.assets import ASSETS
from model.motion.files import load_motion
from model.motion.formats.skeleton_files import find_skeleton
from model.motion.questions import Question
from model.settings.source import ClipSettings
from tests.model.motion.samples import AMC, ASF

CM = 2.54 / 0.45
ORDERS = st.permutations("xyz").map("".join)
ANGLES = st.tuples(*[st.integers(-180, 180)] * 3)


def spaced(values):
    return " ".join(map(str, values))


def test_a_child_starts_at_its_parents_far_end(read):
    motion = read("a.amc", AMC)
    assert motion.points == ("root", "upper", "lower")
    assert motion.bones == (("root", "upper"), ("upper", "lower"))
    assert_allclose(motion.positions[0] / CM, [[1, 2, 3], [1, 4, 3], [0, 4, 3]], atol=1e-12)
    assert (len(motion), motion.rate) == (2, pytest.approx(120))


@given(ORDERS, ORDERS, ORDERS, ANGLES, ANGLES, ANGLES)
def test_every_order_of_rotations_agrees_with_scipy(read, root, axis, dof, turn, frame, bend):
    interleaved = " ".join(f"r{turned} t{shifted}" for turned, shifted in zip(root, "zxy", strict=True))
    asf = ASF.replace("TX TY TZ RX RY RZ", interleaved).replace("rx ry rz", spaced(f"r{a}" for a in dof))
    asf = asf.replace("axis 0 0 0 XYZ", f"axis {spaced(frame)} {axis}", 1)
    amc = f"1\nroot {turn[0]} 3 {turn[1]} 1 {turn[2]} 2\nupper {spaced(bend)}\nlower 0\n"
    axes = Rotation.from_euler(axis, [frame["xyz".index(a)] for a in axis], degrees=True)
    own = axes * Rotation.from_euler(dof, bend, degrees=True) * axes.inv()
    end = (Rotation.from_euler(root, turn, degrees=True) * own).apply([3, 0, 0]) + np.array([1, 2, 3])
    assert_allclose(read("a.amc", amc, asf).positions[0, 2] / CM, end, atol=1e-9)


def test_root_offsets_move_the_whole_motion(read):
    asf = ASF.replace("axis XYZ", "axis ZYX").replace("position 0 0 0", "position 5 6 7")
    moved = read("a.amc", AMC, asf.replace("orientation 0 0 0", "orientation 10 20 30"))
    turn = Rotation.from_euler("zyx", [30, 20, 10], degrees=True).as_matrix()
    assert_allclose(moved.positions, read("a.amc", AMC).positions @ turn.T + CM * np.array([5, 6, 7]))


@pytest.mark.parametrize(("header", "unit"), [(":RADIANS", "deg"), ("", "rad")])
def test_radians(read, header, unit):
    amc = f"{header}\n1\nroot 1 2 3 0 0 0\nupper 0 0 {np.pi / 2}\nlower {np.pi / 2}\n"
    motion = read("a.amc", amc, ASF.replace("angle deg", f"angle {unit}"))
    assert_allclose(motion.positions[0], read("a.amc", AMC).positions[0], atol=1e-9)


def test_bones_shift_and_stretch(read):
    amc = "1\nroot 0 0 0 0 0 0\nupper 0 0 90\nlower 4 0.5\n"
    motion = read("a.amc", amc, ASF.replace("dof rz", "dof ty l"))
    assert_allclose(motion.positions[0, 2] / CM, [-4, 3.5, 0], atol=1e-12)


@pytest.mark.parametrize("dof", ["", "dof"])
def test_a_fixed_bone_of_no_length(read, dof):
    asf = ASF.replace("dof rz", dof).replace("1 0 0\n    length 1", "0 0 0\n    length 0")
    motion = read("a.amc", "1\nroot 0 0 0 0 0 0\nupper 0 0 90\n", asf)
    assert_allclose(motion.positions[0, 2], motion.positions[0, 1])


def test_a_skeleton_without_units_is_in_inches(read):
    motion = read("a.amc", AMC, ASF.replace(":units\n  length 0.45\n  angle deg\n", ""))
    assert_allclose(motion.positions[0, 0], [2.54, 5.08, 7.62])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("direction 1 0 0", "DIRECTION (7, 0, 0) # not of unit length"),
        ("dof rz", "dof RZ\n limits (-inf\n 10)\n bodymass 3"),
        (":root", ":documentation\n begin name\n length 9\n:skin body.obj\n:ROOT"),
        ("root upper\n    upper lower", "UPPER Lower\n\troot\tupper"),
    ],
)
def test_other_spellings_of_a_skeleton(read, old, new):
    assert_allclose(read("a.amc", AMC, ASF.replace(old, new)).positions, read("a.amc", AMC).positions)


@pytest.mark.parametrize(
    "amc",
    [
        AMC.replace(":DEGREES\n", ""),
        AMC.replace("1\nroot", "101\nroot").replace("2\nroot", "102\nroot"),
        AMC.replace("upper 0 0 90\nlower 90", "\tlower\t90 # bent\nUpper (0, 0, 90)"),
        b"#!OML:ASF X:\\f\xfcr Bonn\\other.ASF\r\n:UNKNOWN 3\r\n" + AMC.encode(),
    ],
)
def test_other_spellings_of_a_motion(read, amc):
    motion, clean = read("a.amc", amc), read("a.amc", AMC)
    assert_allclose(motion.positions, clean.positions)
    assert_allclose(motion.time, clean.time)


def test_the_rate_is_the_users_or_else_the_files(read):
    assert read("a.amc", ":SAMPLES-PER-SECOND 60\n" + AMC).rate == pytest.approx(60)
    assert read("a.amc", ":SAMPLES-PER-SECOND 60\n" + AMC, rate=30).rate == pytest.approx(30)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("upper lower", "upper hand", "a.asf, line 28: the hierarchy names 'hand'"),
        ("root upper", "root upper lower", "line 28: 'lower' is given a second parent"),
        ("root upper", "lower upper", "cycle"),
        ("upper lower", "upper lower root", "cycle"),
        ("upper lower", "", "'lower' has no parent"),
        ("name lower", "name upper", "line 19: a second bone"),
        ("length 2", "length two", "line 14: 'two' in length is not a number"),
        ("dof rz", "dof rw", "line 23: 'rw' is none of"),
        (ASF[ASF.index("    dof rz") :], "", "cut short"),
    ],
)
def test_a_broken_skeleton(refusal, old, new, message):
    assert message in refusal("a.amc", AMC, ASF.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("lower -20\n", "", "a.amc, line 6: the frame lacks lower; the file is cut short"),
        (" 60\nlower -20\n", "", "line 8: upper (by a.asf) needs 3 values, but has 2; the file is cut short"),
        ("wer -20\n", "", "line 9: the file is cut short"),
        ("lower 90", "hand 90", "line 5: 'hand' is no bone of the skeleton a.asf"),
        ("lower 90", "lower 90\nlower 90", "line 2: the frame has lower twice"),
        ("lower 90", "lower nan", "line 5: 'nan' in lower (by a.asf) is not a finite number"),
        ("2\nroot", "1\nroot", "line 6: the frame is no later"),
        ("1\nroot", "root", "line 2: root comes before the first frame number"),
    ],
)
def test_a_broken_motion(refusal, old, new, message):
    assert message in refusal("a.amc", AMC.replace(old, new))


@pytest.mark.parametrize(
    ("amc", "skeletons"),
    [
        ("35_07.amc", ["35_07.asf", "35.asf"]),
        ("35_07.AMC", ["35.ASF", "3.asf", "135.asf"]),
        ("HDM_bd_01-01_01_120.amc", ["hdm_BD.asf", "HDM_bk.asf", "HDM.asf"]),
        ("take.amc", ["only.asf", "._only.asf"]),
    ],
)
def test_the_skeleton_is_found_by_name(tmp_path, amc, skeletons):
    for name in skeletons:
        (tmp_path / name).touch()
    assert find_skeleton(tmp_path / amc).name == skeletons[0]


@pytest.mark.parametrize(
    "skeletons", [[], ["3.asf", "36.asf"], ["49.asf"], ["subject49.asf"], ["HDM_bd.asf"]]
)
def test_the_user_is_asked_for_a_skeleton_that_is_not_found(tmp_path, skeletons):
    for name in skeletons:
        (tmp_path / name).touch()
    with pytest.raises(Question, match="--skeleton"):
        find_skeleton(tmp_path / "35_07.amc")


@pytest.mark.parametrize(
    ("trial", "frame", "ends"),  # by an independent reader, CalciferZh/AMCParser
    [
        ("35_07", 0, [[4.51, 164.93, -95.08], [29.76, 95.22, -93.01], [3.84, 8.07, -104.57]]),
        ("35_07", 359, [[2.68, 163.03, 283.81], [30.56, 98.03, 300.93], [-2.08, 6.63, 309.95]]),
        ("55_02", 2179, [[-10.89, 163.33, 87.47], [20.09, 160.23, 133.50], [-6.82, 9.31, 81.55]]),
    ],
)
def test_real_trials_agree_with_the_reference(data, trial, frame, ends):
    motion = load_motion(data / "cmu" / f"{trial}.amc").select(["head", "lradius", "rtibia"])
    assert_allclose(motion.positions[frame], ends, atol=0.01)


def test_a_motion_names_its_skeleton_and_says_whether_its_rate_is_the_convention(tmp_path):
    walk = (ASSETS / "motions" / "walk.amc").read_text()
    skeleton = tmp_path / "7.asf"
    skeleton.write_text((ASSETS / "motions" / "figure.asf").read_text())
    silent = "".join(line for line in walk.splitlines(True) if "SAMPLES" not in line)
    (tmp_path / "7_01.amc").write_text(silent)
    (tmp_path / "7_02.amc").write_text(":SAMPLES-PER-SECOND 120\n" + silent)

    assert load_motion(tmp_path / "7_01.amc").skeleton == skeleton
    assert load_motion(tmp_path / "7_01.amc").rate_by_convention
    assert not load_motion(tmp_path / "7_01.amc", ClipSettings(rate=60)).rate_by_convention
    assert not load_motion(tmp_path / "7_02.amc").rate_by_convention


def test_a_second_person_keeps_their_own_skeleton(tmp_path):
    for subject, length in (("18", 2), ("19", 5)):
        (tmp_path / f"{subject}.asf").write_text(ASF.replace("length 2", f"length {length}"))
        (tmp_path / f"{subject}_01.amc").write_text(AMC)
    both = ClipSettings(skeleton=str(tmp_path / "18.asf"), beside=[str(tmp_path / "19_01.amc")])
    alone = load_motion(tmp_path / "19_01.amc")
    assert_allclose(load_motion(tmp_path / "18_01.amc", both).positions[:, 3:], alone.positions)


def test_the_only_skeleton_is_anothers_if_other_files_carry_its_name(tmp_path):
    for name in ("bob.asf", "bob_walk.amc"):
        (tmp_path / name).touch()
    with pytest.raises(Question, match="another subject's"):
        find_skeleton(tmp_path / "ann_walk.amc")
