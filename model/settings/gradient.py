"""Rates and weights of the thesis's rule."""

from typing import Any

from model.settings.base import Settings, setting


def _weight(default: float, name: str) -> Any:
    return setting(default, f"β of eq. 3.17: the weight of the {name} error. 0 turns it off.", 0, 20)


def _momentum(default: float, equation: str) -> Any:
    return setting(default, f"γ of eq. {equation}: the share of the last change that is repeated.", 0, 0.99)


class GradientSettings(Settings):
    binding_rate: float = setting(0.1, "η of eq. 3.16, for a step of 1/120 s.", 1e-4, 10, log=True)
    binding_momentum: float = _momentum(0.9, "3.16")
    rotation_rate: float = setting(1e-4, "η of eq. 3.24, for angles in radians.", 1e-7, 1, log=True)
    rotation_momentum: float = _momentum(0.9, "3.24")
    translation_rate: float = setting(0.025, "η of eq. 3.19, for lengths in cm.", 1e-5, 100, log=True)
    translation_momentum: float = _momentum(0.9, "3.19")
    posture_weight: float = _weight(8.0, "posture")
    direction_weight: float = _weight(2.0, "direction")
    magnitude_weight: float = _weight(0.125, "magnitude")
    initial_bias: float = setting(-5.0, "Every binding bias after a reset; w = 1/(1 + exp(-bias)).", -10, 0)
    bias_limit: float = setting(
        7.0, "Keeps the biases within ± this, so that a binding can be undone again.", 1, 1000, log=True
    )
    through_vae: bool = setting(
        False,
        "Lets gradients flow through the VAEs too. Off holds their answer constant, as a top-down target.",
        label="Gradients through the VAE",
    )
