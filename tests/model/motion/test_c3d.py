import struct
from contextlib import suppress

import ezc3d
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from model.errors import FileError
from model.motion.axes import UP_AXES, as_recorded
from model.motion.files import load_clip, load_motion, save_motion
from model.motion.formats.c3d import DEC, INTEL, MIPS
from model.motion.formats.c3d_writer import write_c3d
from model.motion.motion import Motion
from model.settings.source import ClipSettings


@pytest.fixture
def c3d(tmp_path):
    """The bytes that ezc3d writes for (frames, points, 3) positions."""

    def write(positions, labels, analogs=0, **parameters):
        file = ezc3d.c3d()
        for name, value in {"RATE": [100], "UNITS": ["mm"], "LABELS": labels}.items():
            file["parameters"]["POINT"][name]["value"] = value
        for name, value in parameters.items():
            file.add_parameter("POINT", name, value)
        if analogs:
            file["parameters"]["ANALOG"]["RATE"]["value"] = [100 * analogs]
            file["parameters"]["ANALOG"]["LABELS"]["value"] = ["force"]
            file["data"]["analogs"] = np.ones((1, 1, analogs * len(positions)))
        file["data"]["points"] = np.array(positions, float).T
        file.write(str(tmp_path / "written.c3d"))
        return (tmp_path / "written.c3d").read_bytes()

    return write


def ramp(frames, points):
    return np.arange(1.0, 3 * frames * points + 1).reshape(frames, points, 3)


def test_millimetres_with_z_up_beside_analog_data(read, c3d):
    motion = read("a.c3d", c3d(ramp(4, 2), ["a", "b"], analogs=5))
    assert (motion.rate, motion.unit_cm, motion.up) == (pytest.approx(100), 0.1, "z")
    assert_allclose(motion.positions, ramp(4, 2)[..., [0, 2, 1]] * [0.1, 0.1, -0.1])


@pytest.mark.parametrize("gap", [0, np.nan])
def test_gaps(read, c3d, gap):
    positions = ramp(3, 2)
    positions[1, 0] = gap
    assert np.argwhere(np.isnan(read("a.c3d", c3d(positions, ["a", "b"])).positions[..., 0])).tolist() == [
        [1, 0]
    ]


def test_over_255_labels(read, c3d):
    labels = [f"m{number}" for number in range(300)]
    assert list(read("a.c3d", c3d(ramp(2, 300), labels)).points) == labels


def test_over_65535_frames(read, c3d, tmp_path):
    assert_allclose(as_recorded(read("a.c3d", c3d(ramp(65_600, 1), ["a"]))), ramp(65_600, 1))
    write_c3d(tmp_path / "b.c3d", Motion("long", ("a",), ramp(65_601, 1), np.arange(65_601) / 100))
    assert len(load_motion(tmp_path / "b.c3d")) == 65_601
    assert_allclose(ezc3d.c3d(str(tmp_path / "b.c3d"))["data"]["points"][:3].T, ramp(65_601, 1))


def test_the_padding_of_a_long_file_is_no_frames(read, c3d):
    assert len(read("a.c3d", c3d(ramp(65_601, 1), ["a"]))) == 65_601


@given(frames=st.integers(1, 40), points=st.sampled_from([1, 2, 255, 256, 600]), up=st.sampled_from(UP_AXES))
@settings(max_examples=15)
def test_what_is_written_is_read_back_by_us_and_by_ezc3d(tmp_path, frames, points, up):
    positions = ramp(frames, points)
    positions[-1, 1:2] = np.nan
    names = tuple(f"Knöchel {number}" for number in range(points))
    motion = Motion("a", names, positions, np.arange(frames) / 50, unit_cm=0.1, up=up, nominal_rate=50)
    write_c3d(path := tmp_path / "a.c3d", motion)

    other = ezc3d.c3d(str(path))
    assert_allclose(other["data"]["points"][:3].T, as_recorded(motion))
    assert ((other["data"]["meta_points"]["residuals"][0].T < 0) == ~motion.visible).all()
    own = load_motion(path.rename(tmp_path / "Müller 手.c3d"))
    assert (own.points, own.rate) == (names, pytest.approx(50))
    assert_allclose(own.positions, positions)


def test_uneven_frames_are_not_written_as_even_ones(tmp_path):
    with pytest.raises(FileError, match="unevenly spaced"):
        save_motion(tmp_path / "a.c3d", Motion("a", ("a",), ramp(5, 1), np.array([0, 0.1, 0.2, 0.3, 2])))


def test_a_unit_that_is_spelled_out(read, c3d):
    assert_allclose(
        read("a.c3d", c3d([[[0.5, 0.25, 1.5]]], ["a"], UNITS=["meters"])).positions, [[[50, 150, -25]]]
    )


def test_one_frame_keeps_its_rate(read, c3d):
    assert read("a.c3d", c3d(ramp(1, 2), ["a", "b"])).rate == 100


@pytest.mark.parametrize("stated", [0, 2, 9])
def test_the_size_of_the_file_settles_a_wrong_count_of_analog_values(read, c3d, stated):
    content = bytearray(c3d(ramp(200, 2), ["a", "b"], analogs=5))
    content[4:6] = struct.pack("<H", stated)
    assert_allclose(as_recorded(read("a.c3d", bytes(content))), ramp(200, 2))


def test_without_parameters_the_header_is_enough(read, c3d):
    content = bytearray(c3d(ramp(3, 2), ["a", "b"]))
    content[516:1024] = bytes(508)
    motion = read("a.c3d", bytes(content))
    assert motion.points == ("p1", "p2")
    assert_allclose(as_recorded(motion), ramp(3, 2))


def test_analog_data_alone_is_not_called_damaged(refusal, c3d):
    content = bytearray(c3d(ramp(3, 2), ["a", "b"], analogs=5))
    content[2:4] = bytes(2)
    content[12:16] = bytes(4)
    assert "only analog data" in refusal("a.c3d", bytes(content))


def test_angles_and_forces_are_no_markers(read, c3d):
    content = c3d(ramp(2, 3), ["KneeAngle", "LKNE", "HipForce"], ANGLES=["KneeAngle"], FORCES=["HipForce"])
    motion = read("a.c3d", content)
    assert motion.points == ("LKNE",)
    assert_allclose(as_recorded(motion), ramp(2, 3)[:, 1:2])


@pytest.mark.parametrize(
    ("labels", "points"), [(["Ann:C7", "*1"], ("C7", "*1")), (["Ann:C7", "Bo:C7"], ("Ann:C7", "Bo:C7"))]
)
def test_a_subjects_prefix_goes_unless_it_is_needed(read, c3d, labels, points):
    assert read("a.c3d", c3d(ramp(2, 2), labels)).points == points


@pytest.mark.parametrize("processor", [INTEL, DEC, MIPS])
@pytest.mark.parametrize("last_link", [0, 0x2100])  # some writers swap its bytes
def test_integers_from_every_processor(read, processor, last_link):
    order = ">" if processor == MIPS else "<"

    def real(value):
        swapped = struct.pack("<f", 4 * value)
        return swapped[2:] + swapped[:2] if processor == DEC else struct.pack(f"{order}f", value)

    header = (
        b"\2P"
        + struct.pack(f"{order}5H", 1, 0, 1, 2, 0)
        + real(0.5)
        + struct.pack(f"{order}2H", 3, 0)
        + real(50)
    )
    group = b"\5\xffPOINT" + struct.pack(f"{order}HB", 3, 0)
    parameters = (
        bytes([1, 80, 1, processor])
        + group
        + b"\4\1USED"
        + struct.pack(f"{order}HbBhB", last_link, 2, 0, 1, 0)
    )
    frames = struct.pack(f"{order}8h", 2, 4, -6, 0, 9, 9, 9, -1)
    motion = read("a.c3d", header.ljust(512, b"\0") + parameters.ljust(512, b"\0") + frames)
    assert motion.rate == pytest.approx(50)
    assert_allclose(as_recorded(motion)[:, 0], [[1, 2, -3], [np.nan] * 3])


def test_broken_files(refusal, c3d):
    whole = c3d(ramp(100, 2), ["a", "b"])
    assert "cut short: it has 68 of 100 frames" in refusal(
        "a.c3d", whole[: whole.index(np.float32(409).tobytes())]
    )
    assert "cut short" in refusal("a.c3d", whole[:600])
    assert "no C3D file" in refusal("a.c3d", "time,a_x,a_y\n0,1,2\n")
    assert "not finite" in refusal("a.c3d", c3d([[[1, np.inf, 1]]], ["a"]))


@settings(max_examples=150)
@given(
    st.dictionaries(
        st.integers(0, 23) | st.integers(512, 900) | st.integers(1536, 1600), st.integers(0, 255), max_size=4
    )
)
def test_damage_gives_a_motion_or_a_message(read, c3d, damage):
    content = bytearray(c3d(ramp(4, 2), ["a", "b"]))
    for index, byte in damage.items():
        content[index] = byte
    with suppress(FileError):
        assert not np.isinf(read("a.c3d", bytes(content)).positions).any()


@pytest.mark.parametrize("name", ["cmu_01_01.c3d", "Vicon.c3d", "HDM_dg_06-03_03_120.c3d"])
def test_real_files_agree_with_ezc3d(data, name):
    other = ezc3d.c3d(str(data / "formats" / name))["data"]["points"][:3].T
    assert_allclose(as_recorded(load_motion(data / "formats" / name)), other, atol=1e-6)


def test_a_person_who_lies_on_the_floor_is_not_stood_up(read, c3d):
    standing = load_clip(ClipSettings(file="jumping_jack", stop=5)).positions * 10  # along y
    lying = standing - [0, 900, standing[..., 2].min() - 20]
    labels = [f"m{k}" for k in range(standing.shape[1])]
    assert read("a.c3d", c3d(lying, labels)).up == "z"
    assert read("a.c3d", c3d(standing, labels)).up == "y"


def test_of_too_many_points_only_the_measured_ones_are_shown(c3d, tmp_path):
    content = bytearray(c3d(ramp(2, 300), [f"m{k}" for k in range(300)]))
    start = (struct.unpack_from("<H", content, 16)[0] - 1) * 512
    np.frombuffer(content, "<f4", 2 * 300 * 4, start).reshape(2, 300, 4)[:, :2, 3] = 5  # residuals
    (path := tmp_path / "a.c3d").write_bytes(content)
    assert len(load_motion(path).points) == 300
    assert load_clip(ClipSettings(file=str(path))).points == ("m0", "m1")


def test_real_markers_are_shown_upright(data):
    for path in (data / "markers").iterdir():
        motion = load_clip(ClipSettings(file=str(path), fallback_rate=120))
        assert (motion.unit_cm, motion.up) == (0.1, "z"), path.name
