"""The pattern network."""

from model.settings.base import Settings, setting


class PatternSettings(Settings):
    threshold: float = setting(
        0.8,
        "θ, the free neuron's net input. A motion that matches no pattern better becomes a new one.",
        0.3,
        0.97,
        label="Match needed",
    )
    margin: float = setting(
        0.03,
        "b: a match of θ + b still recruits with probability ε. The noise is γ = b·tan(επ)/2.",
        0.005,
        0.2,
        label="Margin of doubt",
        log=True,
    )
    chance: float = setting(
        0.001,
        "ε: how likely a match of θ + b still recruits, in each step. The noise is γ = b·tan(επ)/2.",
        0.0001,
        0.2,
        label="Chance of a double",
        log=True,
    )
    input: bool = setting(True, "Off leaves noise and lateral input to replay what was learned.")
    learning: bool = setting(
        True, "Off fixes the patterns, and lets their prediction error turn the view toward a learned one."
    )
    turning: float = setting(
        4.0, "How fast the view follows the gradient of the prediction error.", 0, 20, unit="/s"
    )
