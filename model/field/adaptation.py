"""The poster's adaptation studies, and the fit of c_v, c_a and c_b to the responses of area IT.

The model of IT is the field itself with a symmetric kernel, since shapes come in no order.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq

from model.arrays import Array
from model.errors import GestaltError
from model.field.field import STEP, NeuralField
from model.field.idealised import FRAGMENT, seen_snapshots, seen_views
from model.field.lattice import Lattice
from model.settings.field import FieldSettings

SHOWN = GAP = 0.3  # s, as in studies of IT
LATENCY = 0.05  # s: a response is counted from this long after the onset, to this long after the offset
REPETITION_LOSS = 0.15  # the middle of the poster's 10 to 20%
SUSTAINED_SHARE = 0.75  # of the onset peak, at the end of a presentation; our choice
INEFFECTIVE = 2  # snapshots between a neuron's preferred shape and its ineffective one
LATTICE = Lattice()


@dataclass(frozen=True)
class Presentation:
    seconds: float
    gap: float
    speed: float = 0.0  # through the snapshots, in rad/s

    @property
    def period(self) -> float:
        return self.seconds + self.gap

    def phases(self, start: float = 0.0) -> Array:
        """The snapshot on show in each step; NaN in the gap."""
        shown = start + self.speed * STEP * np.arange(round(self.seconds / STEP))
        return np.concatenate([shown, np.full(round(self.gap / STEP), np.nan)])


SHAPE = Presentation(SHOWN, GAP)


def action(settings: FieldSettings) -> Presentation:
    return Presentation(settings.cycle, GAP, 2 * np.pi / settings.cycle)


def fragment(settings: FieldSettings) -> Presentation:
    return Presentation(FRAGMENT, 0, 2 * np.pi / settings.cycle)


def area_it(settings: FieldSettings) -> FieldSettings:
    return settings.changed({"asymmetry": 0})


def rates(settings: FieldSettings, phases: Sequence[Array]) -> Array:
    """(trials, steps, views, snapshots): [u]+ without noise, for one unambiguous view."""
    settings = settings.changed({"noise": 0, "bias": 1})
    field = NeuralField(settings, LATTICE, len(phases))
    views = seen_views(settings, LATTICE)  # (views, 1)
    theta = np.transpose(phases)[..., None, None]  # (steps, trials, 1, 1)
    snapshots = np.nan_to_num(seen_snapshots(settings, LATTICE, theta))  # (steps, trials, 1, snapshots)
    history = []
    for shown in snapshots:
        field.step(views * shown)
        history.append(field.rate)
    return np.stack(history, axis=1)


def activity(settings: FieldSettings, presentation: Presentation, times: int) -> Array:
    """(steps,): the field's summed rate, over that many presentations and their gaps."""
    phases = np.tile(presentation.phases(), times)
    (rate,) = rates(settings, [phases])  # (steps, views, snapshots)
    return rate.sum(axis=(1, 2)) * LATTICE.cell


def losses(settings: FieldSettings, presentation: Presentation, times: int) -> Array:
    """(times,): the share of the first response that each presentation has lost."""
    summed = activity(settings, presentation, times + 1)
    summed = np.roll(summed, -round(LATENCY / STEP))
    periods = summed.reshape(times + 1, -1)[:times]  # (times, steps)
    responses = periods[:, : round(presentation.seconds / STEP)].sum(axis=1)
    return 1 - responses / responses[0]


def sustained_share(settings: FieldSettings) -> float:
    """The response to a new shape as it is taken away, as a share of its peak."""
    (rate,) = rates(area_it(settings), [Presentation(SHOWN, 0).phases()])
    response = rate.sum(axis=(1, 2))  # (steps,)
    return float(response[-1] / response.max())


def cross_adaptation(settings: FieldSettings) -> Array:
    """(test, adaptor): the share of its response to a test shape that one IT neuron loses.

    Index 0 is the neuron's effective shape, and 1 its ineffective one.
    """
    shapes = [0.0, LATTICE.theta[INEFFECTIVE]]
    trials = [
        np.concatenate([SHAPE.phases(adaptor), SHAPE.phases(test)])
        for test in shapes
        for adaptor in (*shapes, np.nan)
    ]
    view = seen_views(settings.changed({"bias": 1}), LATTICE).argmax()
    neuron = rates(area_it(settings), trials)[:, :, view, 0]  # (trials, steps)
    to_test = neuron[:, len(SHAPE.phases()) :]
    responses = to_test.sum(axis=1).reshape(2, 3)  # (test, adaptor), the last after no adaptor
    return 1 - responses[:, :2] / responses[:, 2:]


def fitted(settings: FieldSettings) -> FieldSettings:
    """The settings with c_v fitted to the onset peak, then c_b and c_a each to the loss on one repetition."""

    def solved(name: str, most: float, base: dict[str, str], miss: Callable[[FieldSettings], float]) -> float:
        try:
            with np.errstate(invalid="ignore"):  # no response gives NaN, which brentq refuses
                value = brentq(lambda x: miss(settings.changed({**base, name: x})), 0, most, xtol=1e-3)
        except ValueError:
            raise GestaltError(f"field.{name}: no value from 0 to {most} fits the responses of IT") from None
        return round(value, 2)

    def repetition_miss(trial: FieldSettings) -> float:
        return losses(area_it(trial), SHAPE, 2)[1] - REPETITION_LOSS

    c_v = solved("spike_adaptation", 0.7, {"fatigue": "none"}, lambda s: sustained_share(s) - SUSTAINED_SHARE)
    settings = settings.changed({"spike_adaptation": c_v})
    c_b = solved("input_fatigue", 3, {"fatigue": "input"}, repetition_miss)
    c_a = solved("rate_fatigue", 5, {"fatigue": "firing rate"}, repetition_miss)
    return settings.changed({"input_fatigue": c_b, "rate_fatigue": c_a})
