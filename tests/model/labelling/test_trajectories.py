import numpy as np

from model.labelling.trajectories import follow_markers
from model.motion.motion import Motion

TIME = np.arange(60) / 120
PATH = TIME[:, None] * [300.0, 0, 0]  # 2.5 cm a frame
APART = np.array([0, 20.0, 0])


def owners(*columns):
    return follow_markers(Motion("", tuple("abcd"[: len(columns)]), np.stack(columns, axis=1), TIME)).owner


def during(path, start, stop):
    return np.where((np.arange(60) >= start)[:, None] & (np.arange(60) < stop)[:, None], path, np.nan)


def test_a_marker_that_plainly_goes_on_in_another_column_is_one_track():
    owner = owners(during(PATH, 0, 20), during(PATH, 25, 60), PATH + APART)
    assert set(owner[:, :2].ravel()) == {-1, 0}


def test_a_long_gap_or_a_rival_keeps_fragments_apart():
    assert owners(during(PATH, 0, 20), during(PATH, 40, 60)).max() == 1
    assert owners(during(PATH, 0, 20), during(PATH + 0.2, 25, 60), during(PATH - 0.3, 25, 60)).max() == 2


def test_markers_that_swap_columns_keep_their_tracks():
    late = (TIME >= 0.25)[:, None]
    owner = owners(PATH + late * APART, PATH + ~late * APART)
    assert (owner[:30] == [0, 1]).all()
    assert (owner[30:] == [1, 0]).all()


def test_dots_are_followed_through_a_new_order_in_every_frame():
    order = np.random.default_rng(0).random((60, 3)).argsort()
    dots = np.stack([PATH, PATH + APART, during(PATH - APART, 10, 50)], axis=1)
    owner = owners(*np.take_along_axis(dots, order[..., None], 1).swapaxes(0, 1))
    assert [len(set(owner[order == dot]) - {-1}) for dot in range(3)] == [1, 1, 1]
    assert owner.max() == 2


def test_single_samples():
    assert owners(during(PATH, 3, 4), during(PATH + APART, 59, 60), during(PATH, 0, 0)).max() == 1


def test_a_dot_that_turns_up_beside_a_lost_one_is_another():
    owner = owners(during(PATH, 0, 20), during(PATH + APART / 5, 25, 60), PATH - 3 * APART, PATH + 3 * APART)
    assert owner[19, 0] != owner[25, 1]
