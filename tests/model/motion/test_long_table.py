import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from tests.model.motion.samples import LONG

POSITIONS = np.random.default_rng(0).uniform(1, 170, (4, 3, 3)).round(2)


def long_table(**names):
    frame, point = np.indices(POSITIONS.shape[:2]).reshape(2, -1)
    columns = {"frame": frame, "time": frame / 50, "point": np.array(["a", "b", "c"])[point]}
    table = pd.DataFrame(columns | dict(zip("xyz", POSITIONS.reshape(-1, 3).T, strict=True)))
    return table.rename(columns=names)


@given(
    rows=st.permutations(range(12)),
    hidden=st.integers(0, 2),
    clock=st.sampled_from(["frame", "time"]),
    name=st.sampled_from(["marker", "Joint Name", "landmark_id", "Körperteil"]),
    index=st.booleans(),
)
def test_rows_in_any_order_and_with_some_left_out(read, rows, hidden, clock, name, index):
    table = long_table(point=name).iloc[rows[hidden:]]
    motion = read("a.csv", table[[clock, name, *"xyz"]].to_csv(index=index), fallback_rate=50)
    expected = POSITIONS.copy()
    expected.reshape(-1, 3)[rows[:hidden]] = np.nan
    assert_allclose(motion.select("abc").positions, expected)
    assert motion.rate == pytest.approx(50)


@pytest.mark.parametrize("columns", [["point"], ["frame"], ["time"]])
def test_either_the_names_or_the_frames_are_enough(read, columns):
    assert_allclose(read("a.csv", long_table()[[*columns, *"xyz"]].to_csv(index=False)).positions, POSITIONS)


def test_a_row_for_each_person(read):
    text = "frame,person,a_x,a_y,b_x,b_y\n0,Ann,1,2,3,4\n0,Bo,5,6,7,8\n1,Bo,6,6,8,8\n"
    motion = read("a.csv", text)
    assert motion.points == ("Ann:a", "Ann:b", "Bo:a", "Bo:b")
    assert motion.visible.tolist() == [[True] * 4, [False, False, True, True]]


def test_a_column_that_names_an_action_makes_no_points(read):
    text = "time,label,x,y\n0,walk,1,2\n0.1,walk,2,2\n0.2,run,3,2\n0.3,run,4,2\n"
    assert read("a.csv", text).positions.shape == (4, 1, 2)


def test_a_column_that_alternates_beside_several_points_makes_no_people(read):
    rows = "".join(f"{k / 10},{'LR'[k % 2]},1,2,3,4\n" for k in range(4))
    assert read("a.csv", "time,side,a_x,a_y,b_x,b_y\n" + rows).positions.shape == (4, 2, 2)


@pytest.mark.parametrize("times", [[0, 0, 0, 0.5, 0.5, 0.5], [0, 0.1, 0.2, 0, 0.1, 0.2]])
def test_a_coarse_clock_or_a_second_trial_makes_no_points(refusal, times):
    rows = "".join(f"{time},{k},2\n" for k, time in enumerate(times))
    assert "no later than the one before it" in refusal("a.csv", "time,x,y\n" + rows)


def test_a_unit_in_a_column_of_its_own(read, refusal):
    text = long_table().assign(unit="mm").to_csv()
    assert_allclose(read("a.csv", text).positions, POSITIONS / 10)
    assert "different units" in refusal("a.csv", text.replace("mm", "m", 1))


def test_a_point_twice_in_a_frame(refusal):
    assert "line 7: the frame has 'Top' twice" in refusal("a.csv", LONG + "0,0.00,Top,1,2,3\n")


def test_a_name_in_another_case_is_the_same_point_unless_a_frame_has_both(read):
    assert read("a.csv", LONG.replace("0.01,Top", "0.01,TOP")).points == ("Top", "Toe")
    assert read("a.csv", LONG.replace("Toe", "top")).points == ("Top", "top")
