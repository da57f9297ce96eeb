"""How each world is learned. Training takes seeds from 1000 on, so what is shown is always new.

Departures from the thesis:

- Pendulum: 8 × 8 posture cells, since its 4 × 4 confuse the two masses.
- Chase: no VAE sees that the chaser heads for the leader's place, as each has one submodality. Only speed
  tells them apart, hence 24 magnitude cells; on a straight stretch nothing does.
- Digits: 64 points spread over the ink, not every black pixel. Their codes are averaged, not concatenated,
  since ink has no order. The VAE learns to answer a turned and shifted digit with the upright one.
"""

from typing import Any

from model.gestalt.model import GestaltModel
from model.gestalt.training import train
from model.motion.worlds.chase import chase
from model.motion.worlds.digits import handwriting
from model.motion.worlds.pendulum import pendulum
from model.progress import Progress, silent
from model.settings.training import TrainingSettings

FIRST_SEED = 1000
SWINGS = 30  # enough to hold a few in which the lower arm flips over

# Two points are easily copied, rightly bound or not. So their VAEs always restore, through a tighter code.
_PAIR = {
    "hidden": 45,
    "steps": 1000,
    "misbinding": 1,
    "kl_weight": 0.1,
    "size_spread": 0,
    "codes.posture_levels": 0,
}
SETTINGS: dict[str, dict[str, Any]] = {
    "pendulum": _PAIR | {"codes.posture_cells": 8},
    "chase": _PAIR | {"codes.magnitude_cells": 24},
    "digits": {
        "hidden": 128,
        "steps": 3000,
        "batch": 32,
        "misturning": 55,
        "codes.pooled": True,
        "codes.posture_cells": 14,
        "codes.posture_levels": 0,
        "codes.reach": 72,
        "codes.posture_breadth": 0.45,
        "kl_weight": 0.01,
        "size_spread": 0,
        "codes.direction": False,
        "codes.magnitude": False,
    },
}
# For GradientSettings. Both adapt slowly: the masses are close at times, and only their speeds tell the
# agents apart, and only now and then.
PENDULUM_RULE: dict[str, float] = {"binding_rate": 0.01, "initial_bias": -3}
CHASE_RULE = {
    "posture_weight": 0.25,
    "direction_weight": 0,
    "magnitude_weight": 8,
    "binding_rate": 0.002,
    "initial_bias": -1,
}


def train_world(
    name: str, changes: dict[str, Any], seed: int = 0, progress: Progress = silent
) -> GestaltModel:
    """Each seed has its own first weights and its own data."""
    first = FIRST_SEED * (seed + 1)
    if name == "digits":
        clips = [handwriting(first)]
    elif name == "pendulum":
        clips = [pendulum(first + swing) for swing in range(SWINGS)]
    else:
        clips = [chase(first, 120)]
    return train(clips, TrainingSettings(seed=seed).changed(SETTINGS[name] | changes), progress)
