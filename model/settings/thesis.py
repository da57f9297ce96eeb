"""The thesis's settings exactly as printed, as changes to our defaults.

Use them as `TrainingSettings().changed(PRINTED_TRAINING)` and `GradientSettings().changed(PRINTED_BINDING)`.
"""

from typing import Any

FILE_UNIT_CM = 2.54 / 0.45  # the thesis's lengths are CMU file units

# Table 4.2, first row: the thesis's network, plainly trained.
PLAIN_TRAINING: dict[str, Any] = {
    "hidden": 45,
    "latent": 25,
    "posture_rate": 1e-3,
    "direction_rate": 8e-4,
    "magnitude_rate": 5e-4,
    "mirror": False,
    "size_spread": 0,
    "misbinding": 0,
}
PRINTED_TRAINING = PLAIN_TRAINING | {"codes.height": "density", "kl_weight": 1}
# Table 4.2, second row.
PRINTED_RAW_TRAINING = PRINTED_TRAINING | {
    "codes.population": False,
    "hidden": 25,
    "latent": 10,
    "direction_rate": 2e-5,
    "magnitude_rate": 8e-4,
}

_PRINTED_RULE: dict[str, Any] = {
    "binding_rate": 1,
    "rotation_rate": 1e-2,
    "translation_rate": 8e-2 * FILE_UNIT_CM**2,
    "bias_limit": 1000,
    "through_vae": True,
}
# Table 4.3, experiment 3, and Table 4.5.
PRINTED_BINDING = _PRINTED_RULE | {"posture_weight": 8, "direction_weight": 2, "magnitude_weight": 0.125}
PRINTED_PERSPECTIVE = _PRINTED_RULE | {"posture_weight": 8, "direction_weight": 3, "magnitude_weight": 0}
