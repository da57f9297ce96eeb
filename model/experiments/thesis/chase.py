"""4.7.2 The chase (Fig. 4.19)

Each network learns two minutes of one chase, and then watches ten new ones with the perspective given.
Both agents visit the same places and head the same ways, so only their speeds tell them apart: the
chaser slows down when the leader turns. The magnitude error therefore weighs most, and the binding
adapts slowly, to gather evidence over several turns. The thesis gives no values for this experiment, so
ours were chosen on other episodes.
"""

from model.experiments.context import Context
from model.experiments.results import Result
from model.experiments.thesis.pair import bind_pair
from model.gestalt.worlds import CHASE_RULE
from model.motion.worlds.chase import chase


def run(context: Context) -> Result:
    return bind_pair(context, chase, {"our rates": CHASE_RULE}, context.size(3600, 600), "4.19")
