import io

import numpy as np
import pytest
from numpy.testing import assert_allclose

from model.motion.files import load_clip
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
    assert "has 2 frames in 2D, but hunter has 1" in refusal("hunter.csv", "1,2\n", beside=[str(other)])


@pytest.mark.parametrize("clocks", [[], ["time"], ["frame", "time"]])
@pytest.mark.parametrize("axes", [[0, 1, 2], [2, 1]])
def test_the_limbs_tell_2d_from_3d_where_there_is_no_header(read, walk, clocks, axes):
    positions = walk.select(JOINTS[3:]).positions[..., axes]
    leading = [np.arange(len(walk)) / (50 if clock == "time" else 1) for clock in clocks]
    motion = read("a.csv", as_text(np.column_stack([*leading, positions.reshape(len(walk), -1)]), ","))
    assert_allclose(motion.positions, positions, atol=1e-4)
    assert motion.rate == pytest.approx(50 if clocks else 120)


def test_columns_that_may_be_either_need_the_users_word(read, refusal):
    text = as_text(np.random.default_rng(0).normal(size=(40, 12)))
    assert "6 points in 2D or 4 in 3D" in refusal("a.txt", text)
    assert read("a.txt", text, dims="3").positions.shape == (40, 4, 3)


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
        (as_npy(np.ones((9, 4, 5))), "of shape (9, 4, 5)"),
        (as_npy(np.ones((9, 4, 3), complex)), "complex128"),
        (as_npy(np.full((9, 4, 3), np.nan)), "no point has a finite position"),
        (as_npy(np.full((9, 4, 3), np.inf)), "not finite"),
    ],
    ids=range(6),
)
def test_unfit_arrays(refusal, content, message):
    assert message in refusal("a.npy", content)
