"""Action inference and imagination."""

from collections.abc import Sequence

from model.errors import GestaltError
from model.settings.base import Settings, setting


class BehaviourSettings(Settings):
    closed_loop: bool = setting(
        False,
        "Cuts the VAE's input. The dots still drive binding and perspective, against the imagined body.",
        label="Closed loop",
    )
    imagine: str = setting("", "An action to imagine, whatever is seen. Empty goes on with the believed one.")


class BehaviourTraining(Settings):
    hidden: int = setting(96, "Hidden units of the VAE over the whole Gestalt.", 2, 1024)
    latent: int = setting(32, "Latent units of the VAE over the whole Gestalt.", 2, 256)
    cells: int = setting(96, "Cells of the LSTM.", 2, 512)
    steps: int = setting(
        0, "Updates of the LSTM; its VAE gets as many. 0 chooses by the number of actions.", 0, 100_000
    )
    rate: float = setting(0.01, "Adam's learning rate for the LSTM.", 1e-5, 1, log=True)


class UnknownAction(GestaltError):
    """An action to imagine that the model has not learned."""


def check_action(action: str, known: Sequence[str]) -> None:
    if action and action not in known:
        offer = f"its actions are {', '.join(known)}" if known else "it has learned no actions"
        raise UnknownAction(f"the model cannot imagine {action!r}: {offer}")
