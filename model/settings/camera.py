"""From where, and how, the scene is drawn."""

from model.settings.base import Settings


class CameraSettings(Settings):
    pass
