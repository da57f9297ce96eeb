"""The observers, by the names that settings give them."""

from model.gestalt.model import GestaltModel
from model.observers.gradient import GradientObserver
from model.observers.interface import Observer
from model.observers.neural.observer import NeuralObserver
from model.observers.search.observer import SearchObserver
from model.settings.observer import ObserverSettings

OBSERVERS: dict[str, type[Observer]] = {
    "neural": NeuralObserver,
    "search": SearchObserver,
    "gradient": GradientObserver,
}


def suited(settings: ObserverSettings, model: GestaltModel) -> ObserverSettings:
    """The same settings if the model serves all their observers; else with the best one that it serves."""
    able = [kind for kind, observer in OBSERVERS.items() if observer.suits(model)]
    if set(settings.kinds) <= set(able):
        return settings
    wanted = [kind for kind in settings.kinds if kind in able]
    return settings.changed({"kind": (wanted or able)[0]})
