"""The trials of a psychophysical task. People and observers who share these settings get the same trials."""

from model.settings.base import Settings, setting
from model.settings.observer import ObserverSettings
from model.settings.source import ClipSettings

MOST_TRIALS = 1000  # a level
MOST_LEVELS = 20
MODEL_TRIALS = 40
# In tasks the neural observer stands for a person, and so expects an upright body.
OBSERVERS = ObserverSettings().changed({"kind": "neural+search", "neural.upright": 0.8})


class TaskSettings(Settings):
    task: str = setting("detection", "The task's name.")
    levels: tuple[float, ...] = setting((), "A level to test, instead of the task's own.")
    exposure: float = setting(0.0, "How long a trial lasts. 0 is the task's own time.", 0, 10, unit="s")
    fps: float = setting(30.0, "Frames a second.", 10, 240, unit="Hz", label="Frame rate")
    seed: int = setting(0, "Decides the trials.", 0, 10_000)
    clips: tuple[ClipSettings, ...] = setting((ClipSettings(),), "The walkers, who take turns.")
    model: str = setting("actions", "A model file's path, or the name of a built-in model.")
    observer: ObserverSettings = OBSERVERS
