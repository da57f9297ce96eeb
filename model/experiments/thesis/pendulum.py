"""4.7.1 The double pendulum (Fig. 4.18)

Each network learns 30 swings of seven cycles, let go from random heights, and then watches ten new
ones for 1000 steps with the perspective given. The lower arm moves chaotically, so no swing repeats
another. The gradient observer runs with its default weights at a binding rate of 0.01, and with the values
of Table 4.3, experiment 4. Ours were chosen on other swings.
"""

from model.experiments.context import Context
from model.experiments.results import Result
from model.experiments.thesis.pair import bind_pair
from model.gestalt.worlds import PENDULUM_RULE
from model.motion.worlds.pendulum import pendulum

RULES: dict[str, dict[str, float]] = {
    "our rates": PENDULUM_RULE,
    "Table 4.3": {"posture_weight": 1, "direction_weight": 8, "magnitude_weight": 2},
}


def run(context: Context) -> Result:
    return bind_pair(context, pendulum, RULES, context.size(1000, 200), "4.18")
