"""The size, length and content of pictures and videos."""

import math
from typing import Any

from model.errors import GestaltError
from model.settings.base import Settings, setting

MOST_PIXELS = 8192


def _side(default: int, name: str) -> Any:
    return setting(default, f"The picture's {name}.", 64, MOST_PIXELS, unit="px", log=True)


class ExportSettings(Settings):
    width: int = _side(1280, "width")
    height: int = _side(720, "height")
    seconds: float = setting(
        0.0,
        "How much of the recording is played, in a loop. 0 plays it once.",
        0,
        3600,
        unit="s",
        label="Length",
    )

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height


class FilmSettings(ExportSettings):
    fps: float = setting(
        0.0, "Pictures a second. 0 is 30, or 25 in a GIF.", 0, 240, unit="Hz", label="Frame rate"
    )
    speed: float = setting(1.0, "Below 1 is slow motion.", 0.05, 4, unit="×", log=True)
    slow_start: bool = setting(False, "Starts slowly, as the window does, so that binding can be watched.")
    dark: bool = setting(True, "Off draws on white, as a PDF or an SVG always is.", label="Dark background")
    seen: bool = setting(True, "Shows the dots, with bones where they are bound.", label="Seen")
    understood: bool = setting(True, "Shows the upright body.", label="Understood")
    rivals: bool = setting(False, "Shows the competing hypotheses under the two.", label="Rival hypotheses")
    heatmap: bool = setting(True, "Shows the binding matrix.", label="Binding heatmap")


class AngleSettings(Settings):
    """Sizes in degrees of visual angle."""

    body_degrees: float = setting(
        0.0, "The body's height as it is seen. 0 leaves it.", 0, 90, unit="°", label="Body's height"
    )
    dot_degrees: float = setting(
        0.0, "A dot's diameter as it is seen. 0 leaves it.", 0, 5, unit="°", label="Dot's diameter"
    )
    screen_width: float = setting(
        0.0, "For sizes in degrees: of the screen, which the picture's width fills.", 0, 2000, unit="cm"
    )
    distance: float = setting(
        57.0,
        "For sizes in degrees: from the eye to the screen.",
        10,
        5000,
        unit="cm",
        label="Viewing distance",
    )

    def pixels(self, degrees: float, across: int) -> float:
        """That angle in the middle of a screen that has so many pixels across."""
        if not self.screen_width:
            raise GestaltError("screen_width: a size in degrees needs the screen's width in cm")
        return 2 * self.distance * math.tan(math.radians(degrees) / 2) * across / self.screen_width

    def degrees(self, pixels: float, across: int) -> float:
        """The inverse; 0 where the screen's width is unknown."""
        return math.degrees(2 * math.atan(pixels / across * self.screen_width / 2 / self.distance))


class DisplaySettings(AngleSettings, ExportSettings):
    fps: float = setting(
        0.0,
        "Frames a second, to which the motion is interpolated. "
        "0 is 60 in an MP4, 50 in a GIF, and the recording's own in a table.",
        0,
        1000,
        unit="Hz",
        label="Frame rate",
    )
    field: float = setting(
        0.0,
        "The length that the picture's height shows. 0 fits the motion, and keeps every dot in view.",
        0,
        2000,
        unit="cm",
        label="Field of view",
    )
    dot: float = setting(10.0, "The diameter of a dot.", 1, 64, unit="px", label="Dot size")
