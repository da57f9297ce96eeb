from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from model.experiments.patterns.protocol import places, share_in_order, shown, trained_follower, watch
from model.geometry import degrees_between, euler_matrix
from model.motion.cycle import cycle_of
from model.motion.files import load_clip
from model.motion.recordings import Recordings
from model.patterns.directions import direction_code, error_gradient
from model.patterns.follower import PatternFollower
from model.patterns.network import CAPACITY, PROBATION, PatternNetwork, cycle_order, successions
from model.settings.patterns import PatternSettings
from model.settings.source import ClipSettings

POSTURE = np.zeros((1, 3))


@pytest.fixture(scope="module")
def walk():
    return load_clip(ClipSettings())


@pytest.fixture(scope="module")
def learned(walk):
    return trained_follower(walk, learning=False)


@pytest.fixture
def follower(learned):
    return deepcopy(learned)


def show(network, inputs, steps=10):
    for code in inputs:
        for _ in range(steps):
            network.perceive(code, POSTURE)


def test_each_new_input_recruits_one_pattern_and_their_order_is_learned():
    network, inputs = PatternNetwork(PatternSettings()), np.eye(4)
    show(network, inputs, 1)
    show(network, np.tile(inputs[[0, 2, 1, 3]], (10, 1)))
    assert [pattern.recognising.argmax() for pattern in network.patterns] == [0, 1, 2, 3]
    assert cycle_order(network.counts) == [0, 2, 1, 3]
    assert successions(network.counts).sum(axis=1) == pytest.approx(1)


def test_a_pattern_that_hardly_wins_is_pruned():
    network = PatternNetwork(PatternSettings())
    show(network, np.eye(2)[:1], 1)
    show(network, np.eye(2)[1:], PROBATION + 1)
    assert [pattern.recognising.argmax() for pattern in network.patterns] == [1]
    assert network.counts.shape == (1, 1) and network.winner == 0


def test_a_full_network_gives_up_its_stalest_pattern():
    network = PatternNetwork(PatternSettings())
    show(network, np.eye(CAPACITY + 2))
    assert [pattern.recognising.argmax() for pattern in network.patterns] == list(range(2, CAPACITY + 2))


def test_the_error_gradient_is_that_of_finite_differences():
    random = np.random.default_rng(0)
    velocity = random.normal(size=(5, 3))
    predicted = direction_code(random.normal(size=(5, 3)))

    def error(turn):
        return ((predicted - direction_code(Rotation.from_rotvec(turn).apply(velocity))) ** 2).sum() / 2

    slopes = [(error(turn) - error(-turn)) / 2e-6 for turn in 1e-6 * np.eye(3)]
    assert error_gradient(velocity, predicted) == pytest.approx(slopes, abs=1e-6)


def test_the_number_of_patterns_levels_off_and_rises_with_the_threshold(walk, follower):
    early, frames = len(follower.network.patterns), shown(cycle_of(walk))
    follower.network.settings = PatternSettings()
    watch(follower, frames, 30)
    assert 5 <= early <= len(follower.network.patterns) <= early + 1
    follower.network.settings = PatternSettings(threshold=0.92)
    watch(follower, frames, 5)
    assert len(follower.network.patterns) > early + 2


def test_a_new_person_activates_the_patterns_in_order(data, follower):
    winners = places(follower, watch(follower, shown(Recordings(data).trial("06_01"))))
    assert share_in_order(winners, len(follower.network.patterns)) >= 0.8
    assert share_in_order(winners[::-1], len(follower.network.patterns)) < 0.2


def test_replay_keeps_the_order_and_moves_the_body(walk, follower):
    follower.network.settings, bodies, winners = PatternSettings(input=False), [], []
    counts = follower.network.counts.copy()
    for frame in shown(walk) * 3:
        winners += follower.watch(*frame)
        bodies.append(follower.generated)
    assert share_in_order(places(follower, winners), len(counts)) >= 0.9
    assert np.ptp(bodies, axis=0).max() > 0.5 * np.ptp(cycle_of(walk).positions, axis=0).max()
    assert (follower.network.counts == counts).all()


@pytest.mark.parametrize("angles", [(0, 50, 0), (0, -50, 0), (40, 0, 0)])
def test_prediction_error_turns_a_rotated_walker_back(walk, follower, angles):
    x, y, _ = angles
    watch(follower, shown(cycle_of(walk), rotation_x=x, rotation_y=y), 4)
    assert degrees_between(follower.view, euler_matrix(np.radians(angles)).T) < 8


def test_the_frame_rate_hardly_changes_who_wins(walk, learned):
    slow = replace(walk, positions=walk.positions[3::4], time=walk.time[3::4] - walk.time[3])
    frames = [(replace(dots, seconds=np.array(1 / 30)), slots) for dots, slots in shown(slow)]
    at_120, at_30 = (watch(deepcopy(learned), each) for each in (shown(walk), frames))
    assert len(at_120) == len(at_30)
    assert (at_120 == at_30).mean() > 0.9


def test_nothing_is_learned_without_a_bound_joint(walk):
    follower = PatternFollower(15, PatternSettings())
    assert not watch(follower, [(dots, np.full(15, -1)) for dots, _ in shown(walk)]).any()
    assert not follower.network.patterns
