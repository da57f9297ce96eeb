"""From where, and how, the scene is drawn."""

from model.settings.base import Settings, setting
from model.settings.observer import MOST_BODIES


class CameraSettings(Settings):
    azimuth: float = setting(
        40.0,
        "How far the camera has gone round the vertical axis. At 0 it looks along -z.",
        -180,
        180,
        unit="°",
    )
    elevation: float = setting(12.0, "How steeply the camera looks down.", -90, 90, unit="°")
    zoom: float = setting(1.0, "At 1 the camera keeps all dots in view.", 0.25, 4, unit="×", log=True)
    bones: bool = setting(
        True, "Off shows the bare dots, as a person in an experiment would see them.", label="Draw bones"
    )
    body: int = setting(1, "Of several bodies, the one that is understood and plotted.", 1, MOST_BODIES)
