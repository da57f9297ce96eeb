"""The supplement's formulas, against scipy's Cauchy distribution and against simulation."""

import numpy as np
import pytest
from scipy.stats import cauchy

from model.experiments.patterns import pattern_formulas as formulas
from model.patterns.noise import lateral_input, noise_scale, recruitment_probability


def test_recruitment_is_the_tail_of_a_difference_of_two_noises():
    nets = np.linspace(0.5, 1, 11)
    assert recruitment_probability(0.8, nets, 0.01) == pytest.approx(cauchy(nets, 0.02).cdf(0.8))


def test_the_noise_scale_gives_the_wanted_chance():
    assert cauchy(0, 2 * noise_scale(0.03, 0.004)).sf(0.03) == pytest.approx(0.004)


def test_the_tanh_puts_a_floor_under_a_transition():
    gamma = 0.1
    assert cauchy(lateral_input(np.array(1e-9), gamma), 2 * gamma).sf(0) == pytest.approx(
        np.arctan(2 * gamma) / np.pi
    )


def test_simulated_rates_match_the_formulas_but_not_their_variants():
    draws = 20_000
    rates = formulas.simulate(draws)
    for name, expected in {
        "recruitment": recruitment_probability(formulas.THRESHOLD, formulas.NETS, formulas.GAMMA),
        "chance": formulas.CHANCES,
        "transition": formulas.TRANSITIONS,
    }.items():
        two_neurons, variant = (formulas.standard_errors(row, expected, draws) for row in rates[name])
        assert two_neurons < 4 < variant
