"""What the field's experiments share: inputs, as (steps, views, snapshots) that loop, and runs on them."""

from collections.abc import Sequence

import numpy as np

from model.arrays import Array
from model.field.field import STEP, NeuralField
from model.field.follower import SAMPLE
from model.field.idealised import phase, seen_snapshots, seen_views, shading
from model.field.lattice import Lattice
from model.field.snapshots import SnapshotNeurons
from model.motion.cycle import cycle_of
from model.motion.joints import JOINTS
from model.motion.motion import Motion
from model.settings.field import FieldSettings
from model.settings.stimulus import StimulusSettings
from model.stimulus.stimulus import Stimulus

TRAINING_WALK = "35_07"

Stage = tuple[FieldSettings, Sequence[Array], float]  # settings, an input for each trial, and seconds


def idealised(settings: FieldSettings, lattice: Lattice, cycles: int = 1) -> Array:
    steps = round(cycles * settings.cycle / STEP)
    phases = np.array([phase(settings, STEP * step) for step in range(steps)])
    return seen_views(settings, lattice) * seen_snapshots(settings, lattice, phases[:, None, None])


def from_dots(settings: FieldSettings, training_walk: Motion, clip: Motion, azimuth: float) -> Array:
    """The rates of snapshot neurons that learned the walk, for the flat, shuffled dots of the clip."""
    neurons = SnapshotNeurons(cycle_of(training_walk), settings, Lattice())
    stimulus = Stimulus([clip], JOINTS, 3, StimulusSettings(rotation_y=azimuth, flat=True), seed=0)
    rates = np.array([neurons.rates(stimulus.step().points) for _ in range(len(clip))])
    frames = np.searchsorted(clip.time, np.arange(0, len(clip) / clip.rate, STEP), side="right") - 1
    return rates[frames] * shading(settings, neurons.lattice)


def pattern_neurons(stages: Sequence[Stage], seed: int = 0) -> Array:
    """(samples, trials, views): z, in one field that goes through the stages in turn."""
    first, inputs, _ = stages[0]
    lattice = Lattice(*inputs[0].shape[1:])
    field = NeuralField(first, lattice, len(inputs), seed)
    history = []
    step = 0
    for settings, inputs, seconds in stages:
        field.tune(settings)
        for _ in range(round(seconds / STEP)):
            field.step(np.array([rates[step % len(rates)] for rates in inputs], np.float32))
            if step % round(SAMPLE / STEP) == 0:
                history.append(field.z.copy())
            step += 1
    return np.array(history)
