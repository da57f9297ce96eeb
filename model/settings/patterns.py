"""The pattern network."""

from model.settings.base import Settings


class PatternSettings(Settings):
    pass
