"""The thesis's settings exactly as printed, as changes to our defaults.

Slips that we read otherwise: the inner sum of eq. 3.18 is over w_ij² with i ≠ j; the factor of eq. 3.25 is
180/π; and there are 4 magnitude cells, as in the text, not the 8 of Fig. 3.1.
"""

from typing import Any

FILE_UNIT_CM = 2.54 / 0.45  # the thesis's lengths are CMU file units

# For TrainingSettings: section 3.1 and the first row of Table 4.2.
PRINTED_TRAINING: dict[str, Any] = {
    "codes.posture_levels": 0,
    "codes.height": "density",
    "hidden": 45,
    "latent": 25,
    "posture_rate": 1e-3,
    "direction_rate": 8e-4,
    "magnitude_rate": 5e-4,
    "kl_weight": 1,
    "mirror": False,
    "size_spread": 0,
    "misbinding": 0,
}

# For GradientSettings: Tables 4.3 and 4.5. The default weights are those of Table 4.3, experiment 3.
PRINTED_RULE: dict[str, Any] = {
    "binding_rate": 1,
    "rotation_rate": 1e-2,
    "translation_rate": 8e-2 * FILE_UNIT_CM**2,
    "bias_limit": 1000,
    "through_vae": True,
}
