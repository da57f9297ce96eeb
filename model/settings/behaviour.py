"""Action inference and imagination."""

from model.settings.base import Settings, setting


class BehaviourSettings(Settings):
    closed_loop: bool = setting(
        False,
        "Cuts the VAE's input. The dots still drive binding and perspective, against the imagined body.",
        label="Closed loop",
    )
    imagine: str = setting("", "An action to imagine, whatever is seen. Empty goes on with the believed one.")
