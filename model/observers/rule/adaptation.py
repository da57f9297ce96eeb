"""One step of adaptation: the thesis's rule, with whichever extensions are on."""

import numpy as np

from model.arrays import Array
from model.observers.interface import Given
from model.observers.rule import extensions as ours
from model.observers.rule.descent import descend_binding, descend_view, error_slopes
from model.observers.rule.network import Pass
from model.observers.rule.state import State
from model.settings.neural import NeuralSettings
from model.settings.observer import ObserverSettings
from model.tracking.dots import Dots

STEP_SECONDS = 1 / 120  # the thesis's time step, to which all rates refer
MOST_STEPS = 8  # in one frame, however long it lasts


def step_shares(dots: Dots) -> Array:
    """(steps, trials) from 0 to 1. A long frame holds several steps, and a short one part of a step."""
    due = np.minimum(dots.seconds / STEP_SECONDS, MOST_STEPS) * dots.visible.any(axis=1)
    steps = np.maximum(np.ceil(due - 0.01), 1)
    return due / steps * (np.arange(steps.max())[:, None] < steps)


def adapt(
    state: State,
    seen: Pass,
    given: Given,
    settings: ObserverSettings,
    extensions: NeuralSettings,
    share: Array,
) -> State:
    """`share` is of a step, for each trial. The extensions serve one trial at a time."""
    rule = settings.gradient
    binds, views = given.assignment is None, given.perspective is None
    if (binds and not extensions.competition) or (views and not extensions.balance):
        slopes = error_slopes(seen, rule, rule.through_vae and not settings.behaviour.closed_loop)

    if binds and extensions.competition:
        state = ours.compete_for_dots(state, seen, extensions, float(share[0]))
    elif binds:
        state = descend_binding(state, seen, slopes, rule, share)
    if extensions.balance or extensions.size or (seen.flat and extensions.depth):
        state = ours.fit_view(state, seen, extensions, float(share[0]))
    if views and not extensions.balance:
        state = descend_view(state, seen, slopes, rule, share)
    return ours.choose_anchor(state, seen) if extensions.follow else state
