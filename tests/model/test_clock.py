import pytest

from model.clock import Clock


@pytest.mark.parametrize("rate", [7, 30, 59.94, 120, 1000])
def test_ticks_fall_at_the_same_times_at_any_frame_rate(rate):
    clock = Clock(0.02)
    times = [(frame + share) / rate for frame in range(int(2 * rate)) for share in clock.through(1 / rate)]
    assert times[:90] == pytest.approx([0.02 * tick for tick in range(1, 91)])


def test_a_long_gap_takes_a_bounded_number_of_ticks():
    assert len(list(Clock(0.02).through(3600))) == 50
