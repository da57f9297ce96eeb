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
    assert_allclose(read("a.csv", text.replace("mm", "millimetres", 1)).positions, POSITIONS / 10)
    assert "different units" in refusal("a.csv", text.replace("mm", "m", 1))


def test_a_point_twice_in_a_frame(refusal):
    assert "line 7: the frame has 'Top' twice" in refusal("a.csv", LONG + "0,0.00,Top,1,2,3\n")


def test_a_name_in_another_case_is_the_same_point_unless_a_frame_has_both(read):
    assert read("a.csv", LONG.replace("0.01,Top", "0.01,TOP")).points == ("Top", "Toe")
    assert read("a.csv", LONG.replace("Toe", "top")).points == ("Top", "top")


def drifting(**columns):
    """Three points far apart, each moving a little over six frames. Columns are made of frame and point."""
    frame, point = np.indices((6, 3)).reshape(2, -1)
    places = {"x": 30.0 * point + frame, "y": 50.0 * point**2}
    return pd.DataFrame({name: make(frame, point) for name, make in columns.items()} | places)


DRIFTING = drifting().to_numpy().reshape(6, 3, 2)


@pytest.mark.parametrize(
    ("clock", "by_point"),
    [
        (lambda frame, _: frame / 25, False),
        (lambda frame, _: frame / 25, True),
        (lambda frame, point: frame / 25 + point / 1e4, False),
    ],
)
def test_points_numbered_under_a_name_that_is_not_known(read, clock, by_point):
    table = drifting(time=clock, kp=lambda _, point: point)
    table = table.sort_values(["kp", "time"]) if by_point else table
    motion = read("a.csv", table.to_csv(index=False), rate=25)
    assert_allclose(motion.positions, DRIFTING)


def test_trials_and_subframes_make_no_points(read):
    trials = drifting(frame=lambda frame, _: frame, trial=lambda _, point: point).sort_values(["trial", "x"])
    assert read("a.csv", trials.to_csv(index=False), rate=25).positions.shape == (18, 1, 2)
    rows = "".join(f"{k // 3},{k % 3},{k},5\n" for k in range(18))
    assert read("a.csv", "frame,sub,x,y\n" + rows, rate=25).positions.shape == (18, 1, 2)


def test_columns_that_count_the_rows_or_number_the_names_make_no_points(read):
    table = drifting(
        id=lambda frame, point: 3 * frame + point,
        frame=lambda frame, _: frame,
        marker=lambda _, point: np.array([*"abc"])[point],
        marker_id=lambda _, point: point,
    )
    motion = read("a.csv", table.to_csv(index=False))
    assert motion.points == ("a", "b", "c")
    assert_allclose(motion.positions, DRIFTING)


def test_a_row_that_is_left_out_does_not_shift_a_point_with_times_of_its_own(read):
    table = drifting(time=lambda frame, point: frame / 25 + point / 1e4, joint=lambda _, point: point)
    expected = DRIFTING.copy()
    expected[1, 1] = np.nan
    assert_allclose(read("a.csv", table.drop(4).to_csv(index=False)).positions, expected)
