"""The three results of the supplement. Each neuron's output is its net input plus Cauchy noise of scale γ."""

import numpy as np

from model.arrays import Array


def recruitment_probability(threshold: float, best_net: Array | float, gamma: float) -> Array:
    """That the free neuron, with net input θ, beats the best trained pattern."""
    return 0.5 + np.arctan((threshold - best_net) / (2 * gamma)) / np.pi


def noise_scale(margin: float, chance: float) -> float:
    """γ, such that a match of θ + b loses with probability ε. The paper's last line gives half of it."""
    return margin * float(np.tan(chance * np.pi)) / 2


def lateral_input(probability: Array, gamma: float) -> Array:
    """s_kj, by which j beats the last winner k with about that probability when there is no signal."""
    return np.tanh(-2 * gamma / np.tan(probability * np.pi))


def noisy_winner(net: Array, gamma: float, random: np.random.Generator) -> Array:
    """(..., neurons) to (...,)."""
    return (net + gamma * random.standard_cauchy(net.shape)).argmax(axis=-1)
