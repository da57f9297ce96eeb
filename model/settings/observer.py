"""Who looks at the dots, and what they are told."""

from typing import Literal

from model.settings.base import Settings, setting
from model.settings.behaviour import BehaviourSettings
from model.settings.gradient import GradientSettings
from model.settings.neural import NeuralSettings
from model.settings.search import SearchSettings

Kind = Literal["neural", "gradient", "search", "neural+gradient", "neural+search", "both", "all"]
MOST_BODIES = 6
SETS = {"both": "search+gradient", "all": "neural+search+gradient"}
# Each group of settings, and the observers on which it acts.
SETTINGS_GROUPS = {"neural": {"neural"}, "search": {"search"}, "gradient": {"neural", "gradient"}}


class ObserverSettings(Settings):
    kind: Kind = setting(
        "search",
        "The thesis's networks with our extensions (neural), the thesis's own rule (gradient), our search, "
        "or several on the same dots: both is search and gradient.",
        label="Observer",
    )
    binding: Literal["inferred", "given"] = setting(
        "inferred", "Whether the observer is told which dot is which."
    )
    perspective: Literal["inferred", "given"] = setting(
        "inferred", "Whether the observer is told the body's rotation, place and size."
    )
    bodies: int = setting(
        1, "The most bodies that the search looks for, unless it is told of one.", 1, MOST_BODIES
    )
    gradient: GradientSettings = GradientSettings()
    neural: NeuralSettings = NeuralSettings()
    search: SearchSettings = SearchSettings()
    behaviour: BehaviourSettings = BehaviourSettings()

    @property
    def kinds(self) -> list[str]:
        """The observers that run. Tables of percepts are the first one's."""
        return SETS.get(self.kind, self.kind).split("+")

    @property
    def groups(self) -> list[str]:
        """The groups of settings that act on them."""
        return [group for group, kinds in SETTINGS_GROUPS.items() if kinds.intersection(self.kinds)]
