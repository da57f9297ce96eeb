"""The neural field."""

from model.settings.base import Settings


class FieldSettings(Settings):
    pass
