import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

from model.motion.files import load_clip, load_motion
from model.motion.formats.table import write_table
from model.motion.joints import JOINTS
from model.motion.motion import Motion
from model.settings.source import ClipSettings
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


def test_without_z_it_is_flat_and_without_time_it_asks_for_the_rate(read, refusal):
    assert "give --rate" in refusal("a.csv", "a_y,a_x\n1,2\n3,4\n", fallback_rate=0)
    motion = read("a.csv", "a_y,a_x\n1,2\n3,4\n", rate=50)
    assert (motion.positions.tolist(), motion.rate) == ([[[2, 1]], [[4, 3]]], 50)


@pytest.mark.parametrize(
    "column",
    ["{n}_{a}", "{n}-{a}", "{n}[{a}]", "{n} ({A})", "{a}_{n}", "{A}.{n}", "{n}{A}", "{n}{a}", "{n}_{a}_cm"],
)
def test_names_of_columns(read, column):
    header = [column.format(n=name, a=axis, A=axis.upper()) for name in ("nose", "hip") for axis in "xyz"]
    motion = read("a.csv", ",".join([*header, "index"]) + "\n1,170,3,2,95,4,0\n")
    assert (motion.points, motion.positions.tolist()) == (("nose", "hip"), [[[1, 170, 3], [2, 95, 4]]])


@pytest.mark.parametrize("column", ["vis_{}", "{}_likelihood", "{}.score"])
def test_a_low_confidence_is_a_gap(read, column):
    point = "{a}_{n}" if column.startswith("vis") else "{n}_{a}"
    names = [[*(point.format(n=name, a=axis) for axis in "xyz"), column.format(name)] for name in "ab"]
    text = ",".join(names[0] + names[1]) + "\n1,2,3,0.9,4,5,6,0.05\n"
    assert_array_equal(read("a.csv", text).positions, [[[1, 2, 3], [np.nan] * 3]])
    assert read("a.csv", text, least_confidence=0.01).visible.all()


@pytest.mark.parametrize("other", ["head_rot_{}", "head_vel_{}", "head_v{}", "gyro_{} (deg/s)"])
def test_rotations_and_velocities_are_no_points(read, other):
    header = [*map("head_{} (cm)".format, "xyz"), *map(other.format, "xyz")]
    assert read("a.csv", ",".join(header) + "\n1,2,3,4,5,6\n").points == ("head",)


@pytest.mark.parametrize(
    ("name", "step"),
    [
        ("Time (milliseconds)", 40),
        ("Time (msec)", 40),
        ("timeMs", 40),
        ("timestamp_us", 40_000),
        ("Timestamp [µs]", 40_000),
        ("t_ns", 40_000_000),
        ("time_stamp", 0.04),
        ("Elapsed Time", 0.04),
        ("timestamps", 0.04),
        ("Zeit [s]", 0.04),
        ("seconds", 0.04),
        ("header.stamp", 0.04),
        ("Zeitstempel", 0.04),
        ("realtimeSinceStartup", 0.04),
        ("時間", 0.04),
    ],
)
def test_times_as_people_spell_them(read, name, step):
    rows = "".join(f"{(42_500_000_000 + k) * step},{k},1\n" for k in range(4))  # since 1970
    assert read("a.csv", f"{name},a_x,a_y\n{rows}", fallback_rate=0).rate == pytest.approx(25, rel=1e-4)


@pytest.mark.parametrize(
    "stamp",
    ["00:00:01.{}", "0:01.{}", "0 days 00:00:01.{}", "2024-03-01T09:30:01.{}Z", "3/1/2024 9:30:01.{} PM"],
)
def test_times_by_the_clock(read, refusal, stamp):
    text = "time,a_x,a_y\n" + "".join(f"{stamp.format(part)},1,2\n" for part in ("000", "040", "120"))
    assert_allclose(read("a.csv", text).time, [0, 0.04, 0.12])
    assert "line 3" in refusal("a.csv", text.replace("040", "soon"))


@pytest.mark.parametrize(("step", "unit"), [(40, "ms"), (40_000, "us"), (40_000_000, "ns")])
def test_times_that_are_surely_not_seconds_are_asked_about(read, refusal, step, unit):
    text = "timestamp,a_x,a_y\n" + "".join(f"{k * step},1,2\n" for k in (0, 1, 2, 4))
    assert "give --time-unit" in refusal("a.csv", text)
    assert_allclose(read("a.csv", text, time_unit=unit).time, [0, 0.04, 0.08, 0.16])


def test_times_past_midnight(read):
    text = "time,a_x,a_y\n31.12.2024 23:59:59.96,1,2\n01.01.2025 00:00:00.00,1,2\n"
    assert_allclose(read("a.csv", text).time, [0, 0.04], atol=1e-9)


def test_times_that_cannot_be_read_are_not_passed_over(read, refusal):
    text = "time,a_x,a_y\n00:00:01:12,1,2\n00:00:01:13,1,2\n"  # a timecode counts frames of no stated rate
    assert "line 2: '00:00:01:12' in column 1 is not a time; correct it, or give --rate" in refusal(
        "a.csv", text
    )
    assert read("a.csv", text, rate=24).rate == pytest.approx(24)


def test_a_constant_time_is_no_clock_and_dropped_frames_leave_a_leap(read):
    rows = "frame,start time,time,a_x,a_y\n7,5,0,1,2\n8,5,0.1,1,2\n10,5,0.3,1,2\n"
    assert_allclose(read("a.csv", rows).time, [0, 0.1, 0.3])
    assert_allclose(read("a.csv", rows, rate=50).time, [0, 0.02, 0.06])


def test_names_in_capitals_that_end_in_their_axis(read):
    assert read("a.csv", "R.ASISX,R.ASISY,R.MT1X,R.MT1Y\n1,2,3,4\n").points == ("R.ASIS", "R.MT1")


def test_only_another_programs_table_takes_its_unit_and_axis_from_the_body(read):
    walk = load_clip(ClipSettings(stop=9)).select(JOINTS).positions
    recorded = walk[..., [0, 2, 1]] * [10, -10, 10]
    for column, expected in (("Ann:m{}_{}", recorded), ("Ann:m{}-{}", walk)):
        header = [column.format(point, axis) for point in range(15) for axis in "xyz"]
        motion = read("a.csv", pd.DataFrame(recorded.reshape(9, -1), columns=header).to_csv())
        assert_allclose(motion.positions, expected)
    assert motion.points[0] == "m0"


def test_as_r_writes_it(read):
    assert read("a.txt", '"a.x" "a.y"\n"1" 5 6\n"2" 7 8\n').positions.tolist() == [[[5, 6]], [[7, 8]]]


def test_what_title_lines_state(read, refusal):
    table = "a_x,a_y\n10,20\n30,40\n"
    motion = read("a.csv", "# Frame rate: 59.94 Hz\n# Units: Millimetres\n" + table)
    assert (motion.rate, motion.positions[0, 0].tolist()) == (pytest.approx(59.94), [1, 2])
    assert "give --rate" in refusal("a.csv", "Filtered at 6 Hz, heart rate 80\n" + table, fallback_rate=0)


def test_headers_of_several_rows(read):
    positions = np.arange(12.0).reshape(2, 2, 3)
    columns = pd.MultiIndex.from_product([["head", "toe"], list("xyz")])
    frame = pd.DataFrame(positions.reshape(2, 6), pd.Index([0, 0.02], name="time"), columns)
    by_hand = "time,head,,,toe,,\n,X,Y,Z,X,Y,Z\ns,cm,cm,cm,cm,cm,cm\n0,0,1,2,3,4,5\n0.02,6,7,8,9,10,11\n"
    kinds = "time,head,,,toe,,\ns,cm,cm,cm,cm,cm,cm\n,raw,raw,raw,raw,raw,raw\n,X,Y,Z,X,Y,Z\n"
    units_above = kinds + by_hand.split("cm\n")[1]
    for text in (units_above, frame.to_csv(), frame.swaplevel(axis=1).sort_index(axis=1).to_csv(), by_hand):
        motion = read("a.csv", text)
        assert (motion.points, motion.rate) == (("head", "toe"), pytest.approx(50))
        assert_array_equal(motion.positions, positions)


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


@pytest.mark.parametrize("name", ["time (1/100 s)", "time (10 ms)"])
def test_a_multiple_of_a_unit_of_time_is_not_taken_for_that_unit(refusal, name):
    assert "or --rate" in refusal("a.csv", f"{name},a_x,a_y\n0,1,2\n4,1,2\n")


@pytest.mark.parametrize(
    "column",
    ["a_{}_MM", "a_{}_millimeters", "a {} in mm", "a_{}/mm", "a_mm_{}", "a (mm) {}", "a_{} [millimètres]"],
)
def test_units_as_people_spell_them(read, column):
    motion = read("a.csv", ",".join(map(column.format, "xyz")) + "\n10,1700,30\n")
    assert motion.points == ("a",)
    assert_allclose(motion.positions, [[[1, 170, 3]]])


def test_a_unit_that_is_not_known_is_asked_about(read, refusal):
    text = "a_x (yd),a_y (yd)\n1,2\n"
    assert "its unit 'yd' is no known length; give --unit" in refusal("a.csv", text)
    assert "its unit 'yd'" in refusal("a.csv", "a_x,a_y,unit\n1,2,yd\n")
    assert_allclose(read("a.csv", text, unit="m").positions, [[[100, 200]]])
    assert_allclose(read("a.csv", text.replace("yd", "a.u.")).positions, [[[1, 2]]])


@pytest.mark.parametrize("gap", ["<NA>", "-nan(ind)", "#NV", "-9999", "9999999.0"])
def test_gaps_as_other_programs_write_them(read, gap):
    motion = read("a.csv", f"a_x,a_y\n-9999,2\n{gap},{gap}\n")
    assert motion.visible.tolist() == [[True], [False]]


def test_c_is_a_confidence_after_x_and_y_but_not_after_z(read):
    assert read("a.csv", "a_x,a_y,a_c\n1,2,0.9\n0,0,0\n").visible.tolist() == [[True], [False]]
    assert read("a.csv", "a_x,a_y,a_z,a_c\n1,2,3,0\n").visible.all()


@pytest.mark.parametrize("last", ["Total,190,210,40", "End of export"])
def test_a_total_or_a_note_below_a_column_of_words_is_no_frame(refusal, last):
    text = "track,frame,a_x,a_y\n" + "".join(f"ann,{k},{k + 1},2\n" for k in range(20))
    assert "line 22: the last row is no frame" in refusal("a.csv", f"{text}{last}\n")
