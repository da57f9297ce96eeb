"""The field's equations, and the poster's claims on the idealised input."""

import numpy as np
import pytest
from scipy.ndimage import convolve

from model.errors import GestaltError
from model.experiments.field import field_adaptation
from model.experiments.field.field_bistability import STEADY_PEAK
from model.experiments.field.field_selectivity import to_idealised
from model.experiments.field.protocol import idealised, pattern_neurons
from model.field.adaptation import fitted
from model.field.field import STEP, NeuralField
from model.field.follower import SAMPLE
from model.field.lattice import Convolution, Lattice
from model.field.rivalry import AWAY, NEITHER, TOWARD, dominance_times, readings, winner
from model.settings.field import FieldSettings


def test_convolution_is_circular():
    weights, values = np.random.default_rng(0).normal(size=(2, 5, 7))
    expected = convolve(values, np.fft.fftshift(weights), mode="wrap")
    assert Convolution(weights)(values) == pytest.approx(expected, abs=1e-5)


def test_below_threshold_a_neuron_relaxes_exponentially():
    settings = FieldSettings(noise=0, fatigue="none", spike_adaptation=0, pooling=False, strength=0.5)
    field = NeuralField(settings, Lattice())
    for _ in range(10):
        field.step(np.ones(Lattice().shape))
    assert field.u == pytest.approx(-1 + 0.5 * (1 - np.exp(-10 * STEP / settings.tau)), abs=1e-5)


@pytest.mark.parametrize("step", [0.005, 0.001])
def test_the_noise_has_the_set_strength_at_any_step(step):
    field = NeuralField(FieldSettings(noise=0.1), Lattice(), trials=20, step=step)
    for _ in range(round(0.4 / step)):
        field.step(np.zeros(Lattice().shape))
    assert field.u.std() == pytest.approx(0.1 * np.sqrt(0.1 / (0.1 + 0.04)), rel=0.1)  # low-passed by τ_u


@pytest.mark.parametrize("views", [1, 24])
def test_forward_play_drives_the_field_five_times_as_strongly(views):
    forward, *others = to_idealised(views)["z"][0, 0]
    assert forward > 0.1
    assert forward >= 5 * max(others)


def winners_after_a_noisy_start(**changes):
    """(samples, trials), from 3 s after the change."""
    spells = [
        (settings, [idealised(settings, Lattice())] * 4, seconds)
        for settings, seconds in (
            (FieldSettings(noise=0.3), 1),
            (FieldSettings(noise=0.3).changed(changes), 18),
        )
    ]
    winners = [np.full(4, NEITHER)]
    for activity in readings(pattern_neurons(spells), Lattice()):
        winners.append(winner(winners[-1], activity))
    return np.array(winners[round(4 / SAMPLE) :])


@pytest.mark.parametrize("changes", [{}, {"fatigue": "none", "spike_adaptation": 0, "strength": STEADY_PEAK}])
def test_noise_makes_the_readings_alternate_with_and_without_adaptation(changes):
    assert np.count_nonzero(np.diff(winners_after_a_noisy_start(**changes), axis=0)) >= 3


def test_without_noise_the_winner_stays():
    winners = winners_after_a_noisy_start(noise=0)
    assert (winners == winners[0]).all() and NEITHER not in winners


@pytest.mark.parametrize(("bias", "favoured"), [(0.25, TOWARD), (-0.25, AWAY)])
def test_a_bias_ends_the_ambiguity(bias, favoured):
    assert (winners_after_a_noisy_start(bias=bias, noise=0.2) == favoured).mean() >= 0.95


def test_dominance_times_run_from_switch_to_switch():
    assert dominance_times(np.array([-1, -1, 0, 0, 1, 1, 1, 0, 1, 1]), 0.5).tolist() == [1.5, 0.5]


@pytest.fixture(scope="module")
def study():
    return field_adaptation.study()


def test_the_default_adaptation_is_what_the_fit_gives(study):
    defaults = [FieldSettings().value(name) for name in field_adaptation.FITTED]
    assert study["fitted"] == pytest.approx(defaults, abs=0.05)
    assert study["shape"][:2, 1] == pytest.approx(0.15, abs=0.03)
    assert (study["sustained"] < 0.8).all()


def test_a_field_that_does_not_respond_cannot_be_fitted():
    with pytest.raises(GestaltError, match="spike_adaptation: no value"):
        fitted(FieldSettings(strength=0.5))


def test_actions_adapt_less_than_shapes_and_fragments(study):
    shape, action, fragment = (study[name][:2, -1] for name in field_adaptation.STIMULI)
    assert (3 * action < shape).all() and (3 * action < fragment).all()


def test_only_input_fatigue_is_specific_to_the_adaptor(study):
    (after_other, after_itself), (rate_other, rate_itself) = study["cross"][:2, 1]
    assert after_itself > after_other
    assert rate_itself < rate_other
