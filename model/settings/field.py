"""The neural field. The poster gives no values: every default here is chosen or fitted by us."""

from typing import Literal

from model.settings.base import Settings, setting


class FieldSettings(Settings):
    dimensions: Literal["2D", "1D"] = setting(
        "2D", "A field over snapshot and view, or over the snapshot alone.", label="Field"
    )
    drive: Literal["dots", "idealised"] = setting(
        "dots",
        "Snapshot neurons that respond to the flattened dots, or the poster's travelling peak, "
        "at the azimuth of the y rotation and at its mirror twin.",
        label="Input",
    )
    upright: bool = setting(
        True,
        "Takes out the tilt that the observer finds, since the snapshot neurons know upright bodies only. "
        "Off shows the field's own inversion effect.",
        label="Stand the dots upright",
    )
    learned_from: Literal["loaded motion", "built-in walk"] = setting(
        "loaded motion", "The recording of which the snapshot neurons learn one cycle."
    )
    play: Literal["forward", "reversed", "shuffled", "fragment", "still"] = setting(
        "forward", "The order of the idealised input's snapshots. The fragment lasts 360 ms."
    )
    cycle: float = setting(
        1.1, "How long one cycle of the idealised input takes.", 0.3, 5, unit="s", log=True
    )
    strength: float = setting(2.05, "The peak of the input s, before it adapts.", 0, 5)
    bias: float = setting(
        0.0,
        "A cue such as shading. Above 0 it weakens the input to the views that face away by this share, "
        "and below 0 to those that face you.",
        -1,
        1,
        label="Shading bias",
    )
    pooling: bool = setting(
        True,
        "Each field neuron sums several snapshot neurons, whose synapses tire one by one. "
        "Off gives it a single, broadly tuned input.",
        label="Pool the input",
    )

    tau: float = setting(0.04, "The field's time constant, τ_u.", 0.02, 0.3, unit="s", label="Time constant")
    threshold: float = setting(1.0, "How far below zero the field rests, h.", 0.1, 3)
    excitation: float = setting(8.0, "The height of the kernel w's excitatory peak.", 0, 15)
    inhibition: float = setting(3.6, "The kernel's constant inhibition, by which pulses compete.", 0, 8)
    asymmetry: float = setting(
        17.0, "How far ahead in the cycle a neuron excites most. 0 prefers no order.", -45, 45, unit="°"
    )
    noise: float = setting(0.2, "Standard deviation of the Gaussian process ξ.", 0, 1)

    fatigue: Literal["input", "firing rate", "both", "none"] = setting(
        "input", "What tires with use: the input synapses, or the neurons' thresholds."
    )
    input_fatigue: float = setting(0.54, "c_b: the input is divided by 1 + c_b·b. Fitted.", 0, 10)
    rate_fatigue: float = setting(
        0.67, "c_a: the threshold rises by c_a·a. Fitted.", 0, 10, label="Firing-rate fatigue"
    )
    fatigue_tau: float = setting(
        2.0, "The time constant of both fatigues, τ_a and τ_b.", 0.2, 10, unit="s", label="Recovery", log=True
    )
    spike_adaptation: float = setting(
        0.59,
        "−c_v: this share of a lasting input is taken back, which gives the onset peak. Fitted.",
        0,
        1,
        label="Spike-rate adaptation",
    )
