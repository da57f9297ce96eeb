"""Who looks at the dots, and what they are told."""

from typing import Literal

from model.settings.base import Settings, setting
from model.settings.behaviour import BehaviourSettings
from model.settings.gradient import GradientSettings
from model.settings.search import SearchSettings


class ObserverSettings(Settings):
    kind: Literal["search", "gradient", "both"] = setting(
        "search",
        "The search observer, the thesis's gradient observer, or both on the same dots.",
        label="Observer",
    )
    binding: Literal["inferred", "given"] = setting(
        "inferred", "Whether the observer is told which dot is which."
    )
    perspective: Literal["inferred", "given"] = setting(
        "inferred", "Whether the observer is told the body's rotation, place and size."
    )
    gradient: GradientSettings = GradientSettings()
    search: SearchSettings = SearchSettings()
    behaviour: BehaviourSettings = BehaviourSettings()
