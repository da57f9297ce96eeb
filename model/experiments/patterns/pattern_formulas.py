"""Pattern network: the supplement's three formulas

The network's own noisy winner-take-all is run many times with fixed net inputs, and its rates are set
beside the formulas. A rate matches if it is within four standard errors. The formulas are derived for
two neurons, so each is also tried with ten.
"""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from model.arrays import Array
from model.experiments import plots
from model.experiments.context import Context
from model.experiments.results import Claim, Figure, Result, Source
from model.patterns.noise import lateral_input, noise_scale, noisy_winner, recruitment_probability

THRESHOLD, MARGIN, GAMMA = 0.8, 0.03, 0.005
RIVALS = 8  # further trained patterns, among ten neurons
TOLERANCE = 4.0  # standard errors

NETS = np.linspace(0.74, 0.86, 13)
CHANCES = np.array([0.001, 0.003, 0.01, 0.03, 0.1, 0.2])
TRANSITIONS = np.linspace(0.1, 0.9, 9)


def win_rate(net: list[float], gamma: float, draws: int, random: np.random.Generator) -> float:
    """How often the first neuron wins."""
    return float((noisy_winner(np.tile(net, (draws, 1)), gamma, random) == 0).mean())


def simulate(draws: int) -> dict[str, Array]:
    """For each formula, (2, values): the rate among two neurons, and that of a variant."""
    random = np.random.default_rng(0)

    def recruiting(net: float, rivals: int) -> float:
        return win_rate([THRESHOLD, net, *[net - 0.02] * rivals], GAMMA, draws, random)

    def recruiting_by_chance(chance: float, share: float) -> float:
        gamma = share * noise_scale(MARGIN, chance)
        return win_rate([THRESHOLD, THRESHOLD + MARGIN], gamma, draws, random)

    def following(w: float, rivals: int) -> float:
        net = lateral_input(np.array([w, 0.5, *[0.05] * rivals]), GAMMA)
        return win_rate(list(net), GAMMA, draws, random)

    recruitment = [[recruiting(net, rivals) for net in NETS] for rivals in (0, RIVALS)]
    chance = [[recruiting_by_chance(chance, share) for chance in CHANCES] for share in (1, 0.5)]
    transition = [[following(w, rivals) for w in TRANSITIONS] for rivals in (0, RIVALS)]
    return {
        "recruitment": np.array(recruitment),
        "chance": np.array(chance),
        "transition": np.array(transition),
    }


def standard_errors(rates: Array, expected: Array, draws: int) -> float:
    """The greatest miss."""
    standard_error = np.sqrt(expected * (1 - expected) / draws)
    return float((abs(rates - expected) / standard_error).max())


def run(context: Context) -> Result:
    draws = context.size(400_000, 40_000)
    (rates,) = context.each(simulate, [(draws,)])
    recruiting = recruitment_probability(THRESHOLD, NETS, GAMMA)
    formulas = {  # title, what is varied, its values, the formula's rate, the variant
        "recruitment": ("Recruitment", "Best pattern's net input", NETS, recruiting, "ten neurons"),
        "chance": ("Noise from ε and b", "Chance ε", CHANCES, CHANCES, "γ as printed"),
        "transition": ("Lateral input", "Transition probability w", TRANSITIONS, TRANSITIONS, "ten neurons"),
    }
    figure, axes = plots.panels(3)
    tables = []
    miss = {}
    for panel, (name, (title, varied, values, expected, variant)) in zip(axes, formulas.items(), strict=True):
        columns = {"Formula": expected, "Two neurons": rates[name][0], "Variant": rates[name][1]}
        tables.append(pd.DataFrame({"Panel": title, "Varied": varied, "Value": values, **columns}))
        _draw(panel, tables[-1], variant)
        miss[name] = [standard_errors(row, expected, draws) for row in rates[name]]
    axes[1].set(xscale="log", yscale="log")
    axes[1].xaxis.set_major_formatter("{x:g}")
    axes[1].yaxis.set_major_formatter("{x:g}")

    def matches(claim: str, worst: float, further: str = "", source: Source = "paper") -> Claim:
        measured = f"{worst:.1f} standard errors off{further}"
        return Claim(
            claim,
            f"every rate within {TOLERANCE:.0f} standard errors, of {draws:,} draws",
            measured,
            worst < TOLERANCE,
            source,
        )

    printed = f"; the rate is {np.median(rates['chance'][1] / CHANCES):.2f} of ε"
    crowd = max(abs(np.diff(rates[name], axis=0)).max() for name in ("recruitment", "transition"))
    claims = [
        matches(
            "The free neuron wins with probability 1/2 + arctan((θ − net)/2γ)/π.", miss["recruitment"][0]
        ),
        matches("With γ = b·tan(επ)/2, a match of θ + b recruits with probability ε.", miss["chance"][0]),
        matches("So it does with γ = b·tan(επ)/4, the supplement's last line.", miss["chance"][1], printed),
        matches(
            "Lateral input tanh(−2γ/tan(wπ)) makes a transition happen at rate w.", miss["transition"][0]
        ),
        matches(
            "The formulas hold among ten neurons too.",
            max(miss["recruitment"][1], miss["transition"][1]),
            f"; rates fall by up to {crowd:.2f}",
            "ours",
        ),
    ]
    caption = "Simulated rates beside the supplement's formulas."
    return Result(claims, [Figure("pattern-formulas", caption, figure, pd.concat(tables))])


def _draw(axes: Axes, data: pd.DataFrame, variant: str) -> None:
    axes.plot(data["Value"], data["Formula"], color=plots.GREY, label="formula")
    axes.plot(data["Value"], data["Two neurons"], "o", color=plots.BLUE, label="two neurons")
    axes.plot(data["Value"], data["Variant"], "s", color=plots.ORANGE, label=variant)
    axes.set(title=data["Panel"][0], xlabel=data["Varied"][0], ylabel="Rate of winning")
    axes.legend()
