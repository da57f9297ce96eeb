"""How a model is built and trained. A model file keeps the settings that made it."""

from typing import Any, Literal

from model.settings.base import Settings, setting
from model.settings.behaviour import BehaviourTraining


def _breadth(default: float, name: str) -> Any:
    meaning = f"ζ of eq. 3.6: the variance of a {name} cell's tuning, in squared distances between cells."
    return setting(default, meaning, 0.05, 2, label=f"{name.capitalize()} tuning breadth")


def _rate(name: str) -> Any:
    return setting(3e-3, f"Adam's learning rate for the {name} VAE.", 1e-6, 1, log=True)


class CodeSettings(Settings):
    population: bool = setting(
        True, "Off gives the VAEs raw values instead of tuned cells.", label="Population coding"
    )
    direction: bool = setting(True, "Whether the direction of each point's motion is coded.")
    magnitude: bool = setting(True, "Whether the speed of each point is coded.")
    posture_cells: int = setting(4, "Posture cells across the grid, along x and z.", 2, 16)
    posture_levels: int = setting(
        8, "Posture cells along y, as bodies are tall. 0 is as many as across.", 0, 16
    )
    reach: float = setting(
        0.0,
        "The posture cells reach at least this far each way. 0 fits them to the data.",
        0,
        10_000,
        unit="cm",
    )
    direction_cells: int = setting(0, "Direction cells. 0 is 32 on the sphere, or 8 on the circle.", 0, 128)
    magnitude_cells: int = setting(4, "Magnitude cells, from rest to the data's high speeds.", 2, 32)
    posture_breadth: float = _breadth(0.85, "posture")
    direction_breadth: float = _breadth(0.85, "direction")
    magnitude_breadth: float = _breadth(0.95, "magnitude")
    height: Literal["one", "density"] = setting(
        "one",
        "Tuning curves peak at one, or are the scaled densities of eq. 3.4, which peak near 0.08.",
        label="Height of the tuning curves",
    )
    pooled: bool = setting(
        False, "Averages the codes of all points into one, for shapes whose points have no identity."
    )


class DeepSettings(Settings):
    steps: int = setting(
        0,
        "Updates of a deeper posture VAE, with which the neural observer binds among clutter. "
        "0 keeps the thesis's VAE, which trains in seconds.",
        0,
        1_000_000,
        label="Updates of the deep VAE",
    )
    hidden: int = setting(384, "Units in each of its hidden layers.", 8, 1024)
    layers: int = setting(3, "Hidden layers of its encoder.", 1, 8)
    latent: int = setting(48, "Units in its latent layer.", 2, 256)


class TrainingSettings(Settings):
    points: tuple[str, ...] = setting(
        (), "The points to learn. Empty takes the standard joints of a known rig, or else all points."
    )
    seed: int = setting(0, "Decides the first weights and the order of the frames.", 0, 2**31 - 1)
    steps: int = setting(0, "Updates of each VAE. 0 takes 600 to 5000, by the amount of data.", 0, 1_000_000)
    batch: int = setting(64, "Frames in one update.", 1, 4096)
    hidden: int = setting(64, "Units in the hidden layer of each encoder and decoder.", 2, 512)
    latent: int = setting(25, "Units in each VAE's latent layer.", 1, 128)
    posture_rate: float = _rate("posture")
    direction_rate: float = _rate("direction")
    magnitude_rate: float = _rate("magnitude")
    kl_weight: float = setting(
        0.02, "Weight of the KL divergence beside the summed cross-entropy.", 0, 10, label="KL weight"
    )
    mirror: bool = setting(
        True, "Also learns each body's mirror image, where points have left and right twins."
    )
    size_spread: float = setting(0.1, "Rescales training bodies by up to this share.", 0, 0.5)
    misbinding: float = setting(
        0.5, "Share of frames that the VAEs get badly bound, and must restore. 0 is a plain VAE.", 0, 1
    )
    misturning: float = setting(
        0.0, "The VAEs get frames turned by up to this angle, and must restore them.", 0, 180, unit="°"
    )
    search: bool = setting(
        True,
        "Also learns the density of postures that the search observer needs.",
        label="For the search observer",
    )
    proposer_steps: int = setting(
        0,
        "Updates of the network with which the search finds flat bodies by their motion. "
        "It needs the standard joints, and about three minutes for every 1000. 0 leaves it out.",
        0,
        1_000_000,
        label="Updates of the proposer",
    )
    codes: CodeSettings = CodeSettings()
    deep: DeepSettings = DeepSettings()
    behaviour: BehaviourTraining = BehaviourTraining()
