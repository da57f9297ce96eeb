import io
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from model.motion.files import load_clip, load_frames
from model.motion.joints import JOINTS
from model.motion.rigs import toolbox_columns
from model.settings.source import ClipSettings
from tests.model.motion.samples import DATA3D, PLAIN


@pytest.fixture(scope="module")
def walk():
    return load_clip(ClipSettings(file="walk", stop=130))


def as_text(values, delimiter=" "):
    np.savetxt(file := io.StringIO(), np.reshape(values, (len(values), -1)), "%.5f", delimiter)
    return file.getvalue()


def as_npy(values):
    np.save(file := io.BytesIO(), values)
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.replace(" ", ","),
        PLAIN.replace(".", ","),
        PLAIN.replace(" ", ";").replace(".", ","),
        "Pendulum 2\nx1 y1 x2 y2\n" + PLAIN,
        "A title\n" + PLAIN.replace(" ", " \t "),
    ],
)
def test_the_thesis_plain_2d_columns(read, text):
    assert read("a.txt", text).positions[0].tolist() == [[1.5, 2.25], [3.5, -4.25]]


def test_a_faulty_first_row_is_not_taken_for_a_title(refusal):
    assert "line 1: '#DIV/0!'" in refusal("a.txt", PLAIN.replace("1.5", "#DIV/0!"))


def test_a_file_for_each_agent(read, refusal, tmp_path):
    (other := tmp_path / "prey.csv").write_text("x,y\n5,6\n7,8\n")
    motion = read("hunter.csv", "1,2\n3,4\n", beside=[str(other)])
    assert (motion.points, motion.positions[1].tolist()) == (("hunter", "prey"), [[3, 4], [7, 8]])
    assert "hunter lasts 1; if they begin together, give --stop 1" in refusal(
        "hunter.csv", "1,2\n", beside=[str(other)]
    )


@pytest.mark.parametrize("clocks", [[], ["time"], ["frame", "time"]])
@pytest.mark.parametrize("axes", [[0, 1, 2], [2, 1]])
def test_the_limbs_tell_2d_from_3d_where_there_is_no_header(read, walk, clocks, axes):
    positions = walk.select(JOINTS[3:]).positions[..., axes]
    leading = [np.arange(len(walk)) / (50 if clock == "time" else 1) for clock in clocks]
    motion = read("a.csv", as_text(np.column_stack([*leading, positions.reshape(len(walk), -1)]), ","))
    assert_allclose(motion.positions, positions, atol=1e-4)
    assert motion.rate == pytest.approx(50 if clocks else 25)


def test_columns_that_may_be_either_need_the_users_word(read, refusal):
    text = as_text(np.random.default_rng(0).normal(size=(40, 12)))
    assert "4 in 3D, or 6 in 2D; add a header, or give --dims" in refusal("a.txt", text)
    assert read("a.txt", text, dims="3").positions.shape == (40, 4, 3)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda cells: [*cells[:-1], ""], "its last column is empty"),
        (lambda cells: cells[:-1], "44 columns fit 2D, but its points keep their distances better in 3D"),
        (lambda cells: [*cells, "1"], "46 columns fit 2D"),
        (lambda cells: [cells[7], *cells], "give --skip-columns 1 --dims 3"),
    ],
)
def test_a_column_less_or_more_does_not_flatten_a_body(refusal, walk, spoil, message):
    lines = as_text(walk.select(JOINTS).positions).splitlines()
    assert message in refusal("a.csv", "".join(",".join(spoil(line.split())) + "\n" for line in lines))


def test_a_flat_body_may_end_its_rows_with_a_delimiter(read, walk):
    flat = walk.select(JOINTS[2:]).positions[..., [2, 1]]  # 26 columns, and a 27th would make 3D
    assert_allclose(read("a.csv", as_text(flat, ",").replace("\n", ",\n")).positions, flat, atol=1e-4)


def test_the_last_point_may_be_hidden_for_long(read, walk):
    positions = walk.select(JOINTS).positions
    positions[:110, -1] = np.nan
    text = as_text(positions, ",").replace("nan", "")
    assert_allclose(read("a.csv", text).positions, positions, atol=1e-4)


def test_files_beside_each_other_need_only_share_the_range(tmp_path):
    for name, frames in (("a.csv", 5), ("b.csv", 8)):
        (tmp_path / name).write_text("time,x,y\n" + "".join(f"{k / 50},{k},1\n" for k in range(frames)))
    clip = ClipSettings(file=str(tmp_path / "a.csv"), beside=[str(tmp_path / "b.csv")], start=1, stop=4)
    assert load_frames(clip).positions[..., 0].tolist() == [[1, 1], [2, 2], [3, 3]]


def test_a_file_with_another_rate_is_taken_at_the_first_ones_times(read, tmp_path):
    (other := tmp_path / "b.csv").write_text("time,x,y\n0,0,1\n0.2,10,1\n0.4,30,1\n")
    text = "time,x,y\n" + "".join(f"{k / 10},{k},1\n" for k in range(6))
    assert_allclose(read("a.csv", text, beside=[str(other)]).positions[:, 1, 0], [0, 5, 10, 20, 30, 30])


@pytest.mark.parametrize("name", ["a.txt", "a.npy"])
def test_no_rate_is_invented(read, refusal, name):
    content = PLAIN if name == "a.txt" else as_npy(np.ones((3, 2, 2)))
    assert "3 frames of 2 points in 2D, but states no times" in refusal(name, content, fallback_rate=0)
    assert read(name, content, fallback_rate=0, rate=60).rate == pytest.approx(60)


@pytest.mark.parametrize(
    "leading",
    [
        lambda frames: [frames + 1, 0 * frames],  # frame and subframe
        lambda frames: [10 + 3 * (frames // 2)],
        lambda frames: [np.cumsum(np.random.default_rng(0).uniform(0.02, 0.05, len(frames)))],
    ],
)
@pytest.mark.parametrize("points", [14, 15])
def test_uneven_or_constant_first_columns_are_no_coordinates(read, walk, leading, points):
    positions = walk.select(JOINTS[:points]).positions
    values = np.column_stack([*leading(np.arange(len(walk))), positions.reshape(len(walk), -1)])
    assert_allclose(read("a.txt", as_text(values)).positions, positions, atol=1e-4)


def test_a_first_column_that_is_left_over_is_asked_about(read, refusal):
    text = "7 1 2 3 4 5 6\n3 1 2 3 4 5 6\n"
    assert "give --skip-columns 1" in refusal("a.txt", text)
    assert read("a.txt", text, skip_columns="1", dims="3").positions[1].tolist() == [[1, 2, 3], [4, 5, 6]]


@pytest.mark.parametrize("options", [{}, {"index": False}, {"header": False}, {"sep": "\t"}])
def test_as_pandas_writes_an_array(read, options):
    values = np.random.default_rng(0).uniform(0, 170, (3, 9)).round(1)
    assert_allclose(read("a.csv", pd.DataFrame(values).to_csv(**options)).positions, values.reshape(3, 3, 3))


def test_columns_with_other_names_are_not_taken_for_points(read, refusal):
    rows = "1,5,3,4,5,6,7,8,9\n0,2,3,4,5,6,7,8,9\n"
    assert "has no columns like head_x" in refusal("a.csv", "hr,emg,a,b,c,d,e,f,g\n" + rows)
    assert read("a.csv", ",".join(f"V{k}" for k in range(1, 10)) + "\n" + rows).positions.shape == (2, 3, 3)


@pytest.mark.parametrize("encoding", ["ascii", "utf-16"])
def test_vanrie_and_verfaillies_layout(read, refusal, walk, encoding):
    positions = walk.select(toolbox_columns()).positions[:3].round(1)
    rows = as_text((positions[..., [0, 2, 1]] * [10, -10, 10]).reshape(-1, 3)).replace("\n", "\r\n")
    motion = read("a.txt", f"frames = 3 markers = 13\r\n{rows}".encode(encoding))
    assert_allclose(motion.positions, positions, atol=1e-4)
    assert "take 52 rows" in refusal("a.txt", f"frames = 4 markers = 13\n{rows}".encode(encoding))


@given(points=st.integers(2, 15), frames=st.integers(3, 20), header=st.sampled_from(["", "x y z\n"]))
def test_a_row_for_each_point_is_never_one_jumping_dot(read, refusal, walk, points, frames, header):
    positions = walk.select(JOINTS[:points]).positions[:frames]
    text = header + as_text(positions.reshape(-1, 3))
    assert f"give --frame-rows {points}," in refusal("a.txt", text)
    assert_allclose(read("a.txt", text, frame_rows=points, unit="cm", up="y").positions, positions, atol=1e-4)


def test_rows_that_begin_with_the_numbers_of_frame_and_point(read, refusal, walk):
    positions = walk.select(JOINTS).positions
    text = as_text(
        np.column_stack([*np.indices(positions.shape[:2]).reshape(2, -1), positions.reshape(-1, 3)])
    )
    assert "--frame-rows 15, or 1 if each row is a frame, and --skip-columns" in refusal("a.txt", text)
    assert_allclose(read("a.txt", text, frame_rows=15, skip_columns="2").positions, positions, atol=1e-4)


def test_a_row_for_each_axis_is_asked_about(read, refusal, walk):
    positions = walk.select(JOINTS).positions
    text = as_text(positions.mT.reshape(-1, 15))
    assert "give --frame-rows 3," in refusal("a.txt", text)
    assert_allclose(read("a.txt", text, frame_rows=3).positions, positions, atol=1e-4)


def test_a_confidence_in_the_place_of_z_is_asked_about(read, refusal):
    content = as_npy(np.random.default_rng(0).uniform(0, [640, 480, 1], (5, 17, 3)))
    assert "as a confidence does; give --dims 2 if" in refusal("a.npy", content)
    assert read("a.npy", content, dims="2").positions.shape == (5, 17, 2)


def test_data3d(read, refusal, walk):
    joints = walk.select(toolbox_columns())
    motion = read("walker.txt", as_text(joints.positions.mT.reshape(-1, 13) / walk.unit_cm))
    assert motion.points == joints.points
    assert_allclose(motion.positions, joints.positions, atol=1e-3)
    assert "line 5: data3d has three rows a frame" in refusal(
        "a.data3d", "".join(DATA3D.splitlines(True)[:5])
    )


def test_an_array_in_metres_with_z_up(read, walk):
    motion = read("a.npy", as_npy(walk.positions[..., [0, 2, 1]] * [0.01, -0.01, 0.01]))
    assert (motion.unit_cm, motion.up) == (100, "z")
    assert_allclose(motion.positions, walk.positions)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (as_npy(np.array([{"pickled": 1}])), "no NumPy array of plain numbers"),
        (as_npy(np.ones((9, 4, 3)))[:-8], "cut short"),
        (as_npy(np.ones((9, 6, 5))), "of shape (9, 6, 5)"),
        (as_npy(np.full((9, 6, 4), 2)), "the last is no confidence"),
        (as_npy(np.ones((9, 4, 3), complex)), "complex128"),
        (as_npy(np.full((9, 4, 3), np.nan)), "no point has a finite position"),
        (as_npy(np.full((9, 4, 3), np.inf)), "not finite"),
    ],
    ids=range(7),
)
def test_unfit_arrays(refusal, content, message):
    assert message in refusal("a.npy", content)


@pytest.mark.parametrize("order", list(permutations(range(3)))[1:])
def test_an_array_in_another_order_is_asked_about(read, refusal, walk, order):
    positions = walk.select(JOINTS).positions
    name = "-".join(("frame", "point", "axis")[dimension] for dimension in order)
    content = as_npy(positions.transpose(order))
    assert f"give --order {name}," in refusal("a.npy", content)
    assert_allclose(read("a.npy", content, order=name).positions, positions)


@pytest.mark.parametrize(
    ("order", "name"), [((1, 2, 0), "point-axis-frame"), ((0, 2, 1), "frame-axis-point")]
)
def test_a_column_for_each_frame_or_every_x_first_is_asked_about(read, refusal, walk, order, name):
    positions = walk.select(JOINTS).positions
    text = as_text(positions.transpose(order).reshape((-1, 130) if order[0] else (130, -1)))
    assert f"give --order {name}," in refusal("a.txt", text)
    assert_allclose(read("a.txt", text, order=name).positions, positions, atol=1e-4)


@given(start=st.integers(0, 60), step=st.integers(1, 12), noise=st.floats(0, 1), dims=st.sampled_from([2, 3]))
def test_a_walker_in_the_usual_order_is_not_asked_about(read, walk, start, step, noise, dims):
    positions = walk.positions[start::step, :, -dims:]
    positions = positions + np.random.default_rng(start).normal(0, noise, positions.shape)
    assert read("a.npy", as_npy(positions[None])).positions.shape == positions.shape
    assert read("a.txt", as_text(positions), dims=str(dims), frame_rows=0).positions.shape == positions.shape


@pytest.mark.parametrize("dims", [2, 3])
def test_confidences_among_bare_columns_are_asked_about_and_hide_points(read, refusal, walk, dims):
    positions = walk.select(JOINTS).positions[..., :dims] + 100
    confidences = np.random.default_rng(0).uniform(0.2, 1, (130, 15, 1)).round(2)
    rated = np.concatenate([positions, confidences], axis=-1)
    expected = np.where(confidences < 0.3, np.nan, positions)
    assert f"as a confidence does; give --dims {dims} if" in refusal("a.txt", as_text(rated))
    assert_allclose(read("a.txt", as_text(rated), dims=str(dims)).positions, expected, atol=1e-4)
    assert_allclose(read("a.npy", as_npy(rated), dims=str(dims)).positions, expected)


def test_times_in_the_last_column(read, walk):
    positions = walk.select(JOINTS).positions
    motion = read("a.txt", as_text(np.column_stack([positions.reshape(130, -1), np.arange(130) / 50])))
    assert motion.rate == pytest.approx(50)
    assert_allclose(motion.positions, positions, atol=1e-4)


def test_a_first_row_that_lacks_its_first_number_is_no_header(refusal):
    text = PLAIN.replace(" ", ",").removeprefix("1.5")
    assert "line 1: 'p1' has only some of its coordinates" in refusal("a.csv", text)


def test_a_title_that_a_spreadsheet_filled_up_with_empty_cells(read):
    assert read("a.csv", "Trial 3,,,\n" + PLAIN.replace(" ", ",")).positions.shape == (3, 2, 2)


def test_a_column_of_words_is_named(refusal):
    assert "line 1: 'walk' stands among bare numbers" in refusal("a.csv", "1,2,3,4,walk\n2,3,4,5,walk\n")
