"""The worlds by the names under which they open."""

from collections.abc import Callable
from functools import partial

from model.motion.motion import Motion
from model.motion.worlds.chase import chase
from model.motion.worlds.digits import digit
from model.motion.worlds.pendulum import pendulum

WORLDS: dict[str, Callable[[], Motion]] = {
    "pendulum": pendulum,
    "chase": chase,
    **{f"digit{value}": partial(digit, value) for value in range(10)},
}
