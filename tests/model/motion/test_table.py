import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

from model.motion.files import load_motion
from model.motion.formats.table import write_table
from model.motion.motion import Motion
from tests.model.motion.samples import TABLE

NAMES = st.text("ab =+-@'\",;<>/_xé手", min_size=1, max_size=6).filter(lambda name: name == name.strip())


def test_numbers_come_back_as_written(read):
    motion = read("a.csv", TABLE)
    assert motion.points == ("head", "Knöchel")
    assert_array_equal(motion.positions[1], [[1.75, 1702.5, -3.25], [np.nan] * 3])
    assert_array_equal(motion.time, [0, 0.01, 0.03])


@pytest.mark.parametrize("name", ["Ü", "→a", "头", "l’épaule", "°", "#1"])
def test_utf_8_is_never_taken_for_another_encoding(read, name):
    header = ",".join(f"{point}_{axis}" for point in (name, f"{name}2") for axis in "xyz")
    assert read("a.csv", f"time,{header}\n0,1,2,3,4,5,6\n").points == (name, f"{name}2")
    assert read("a.csv", f"{header}\n1,2,3,4,5,6\n").points == (name, f"{name}2")


@pytest.mark.parametrize(
    "content",
    [
        TABLE.replace(",", ";").replace(".", ","),
        "sep=;\n" + TABLE.replace(",", ";"),
        TABLE.replace(",", "\t").encode("utf-16"),
        TABLE.encode("cp1252"),
        TABLE.replace(",", " , "),
        TABLE.replace("-", "−"),
        TABLE.replace("1702.25", '"1,702.25"'),
        "# " + TABLE,
        "Positions x y z\n" + TABLE,
        TABLE.replace(",,,", ",NaN,NA,#N/A"),
        TABLE.replace(",,,", ""),
        TABLE.replace("\n", ",,\n,,,,,,,,\n"),
        'Walk 3, exported 2024,,\n"x, y and z in cm"\n\n' + TABLE,
        TABLE.replace("time", "Time (s)").replace("_x", " X").replace("_y", ".y"),
        "".join(f"{frame or 'frame'},{row},note\n" for frame, row in enumerate(TABLE.splitlines())),
        "".join('"' + row.replace(",", '","').replace(".", ",") + '"\n' for row in TABLE.splitlines()),
    ],
)
def test_as_spreadsheets_save_it(read, content):
    motion, clean = read("a.csv", content), read("a.csv", TABLE)
    assert motion.points == clean.points
    assert_array_equal(motion.positions, clean.positions)
    assert_array_equal(motion.time, clean.time)


def test_without_z_it_is_flat_and_without_time_it_has_the_usual_rate(read):
    motion = read("a.csv", "a_y,a_x\n1,2\n3,4\n")
    assert (motion.positions.tolist(), motion.rate) == ([[[2, 1]], [[4, 3]]], 120)


def test_units_in_the_header(read):
    motion = read("a.csv", "time [ms],a_x (mm),a_y (mm)\n1000,10,20\n1010,30,40\n")
    assert_allclose(motion.positions[1], [[3, 4]])
    assert motion.rate == pytest.approx(100)


def test_the_users_unit_and_axis(read):
    assert_allclose(read("a.csv", TABLE, unit="m", up="z").positions[0, 1], [1050, 475, -825])


def test_cutting_it_short_changes_no_earlier_frame(read):
    lines = TABLE.splitlines(keepends=True)
    for frames in (1, 2):
        cut, whole = read("a.csv", "".join(lines[: frames + 1])), read("a.csv", TABLE)
        assert_array_equal(cut.positions, whole.positions[:frames])
        assert_array_equal(cut.time, whole.time[:frames])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1702.5", "tall", "line 3: 'tall' in column 3 is not a number"),
        ("1702.5", "inf", "line 3: 'inf' in column 3 is not a finite number"),
        ("1702.5", '"1,702"', "line 3: '1,702' in column 3 is ambiguous"),
        ("1702.5", "1702,5", "line 3:"),
        ("1702.5", "", "line 3: 'head' has only some of its coordinates"),
        ("0.03", "0.01", "line 4: the frame is no later than the one before it"),
        ("0.03", "", "line 4: the frame has no time"),
        (",8.75,5.25\n", "", "line 4: the file is cut short"),
        ("head_z", "depth", "line 1: 'head' has no z column"),
        ("Knöchel", "head", "line 1: two columns are named 'head_x'"),
        (TABLE[TABLE.index("0.0") :], "", "no frames"),
    ],
)
def test_broken_tables(refusal, old, new, message):
    assert message in refusal("a.csv", TABLE.replace(old, new))


@given(
    st.lists(NAMES, min_size=2, max_size=2, unique=True),
    arrays(float, (3, 2, 3), elements=st.floats(-1e4, 1e4)),
)
def test_what_is_written_is_read_back(tmp_path, names, positions):
    positions[1, 0] = np.nan
    write_table(tmp_path / "a.csv", Motion("a", tuple(names), positions, np.arange(3) / 120))
    motion = load_motion(tmp_path / "a.csv")
    assert list(motion.points) == names
    assert_allclose(motion.positions, positions, atol=1e-6)
