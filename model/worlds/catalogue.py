"""The worlds by the names under which they open."""

from collections.abc import Callable
from functools import partial

from model.motion.motion import Motion
from model.worlds.chase import chase
from model.worlds.digits import digit
from model.worlds.pendulum import pendulum

WORLDS: dict[str, Callable[[], Motion]] = {
    "pendulum": pendulum,
    "chase": chase,
    **{f"digit{value}": partial(digit, value) for value in range(10)},
}
