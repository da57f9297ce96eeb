"""Everything that one run needs. This is what a settings file holds."""

from pydantic import field_validator

from model.errors import GestaltError
from model.settings.base import Settings, setting
from model.settings.camera import CameraSettings
from model.settings.field import FieldSettings
from model.settings.observer import ObserverSettings
from model.settings.patterns import PatternSettings
from model.settings.source import ClipSettings
from model.settings.stimulus import StimulusSettings


class RunSettings(Settings):
    clips: tuple[ClipSettings, ...] = setting((ClipSettings(),), "The recordings, played one after another.")
    model: str = setting("actions", "A model file's path, or the name of a built-in model.")
    seed: int = setting(0, "Decides the shuffle, the distractors and all noise.", 0, 2**31 - 1)
    stimulus: StimulusSettings = StimulusSettings()
    observer: ObserverSettings = ObserverSettings()
    patterns: PatternSettings = PatternSettings()
    field: FieldSettings = FieldSettings()
    camera: CameraSettings = CameraSettings()

    @field_validator("clips")
    @classmethod
    def _at_least_one(cls, clips: tuple[ClipSettings, ...]) -> tuple[ClipSettings, ...]:
        if not clips:
            raise GestaltError("clips: there must be at least one")
        return clips
