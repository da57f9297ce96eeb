"""How each built-in model is trained."""

from typing import Any

from model.gestalt import worlds
from model.gestalt.model import GestaltModel
from model.gestalt.training import train
from model.motion.recordings import Recordings, trials
from model.progress import Progress, silent
from model.settings.training import TrainingSettings

# Name -> the action whose training clips it learns (None for all clips), and its changes to the settings.
BODIES: dict[str, tuple[str | None, dict[str, Any]]] = {
    "actions": (None, {"hidden": 128, "latent": 32, "deep.steps": 60_000, "proposer_steps": 13_000}),
    "walking": ("walk", {}),
    "walking_raw": ("walk", {"codes.population": False}),
}
NAMES = (*BODIES, *worlds.SETTINGS)


def training_trials(name: str) -> list[str]:
    return trials("train", BODIES[name][0]) if name in BODIES else []


def train_shipped(
    name: str, recordings: Recordings, changes: dict[str, Any], progress: Progress = silent
) -> GestaltModel:
    if name in worlds.SETTINGS:
        return worlds.train_world(name, changes, progress=progress)
    action, own = BODIES[name]
    return train(recordings.clips("train", action), TrainingSettings().changed(own | changes), progress)
