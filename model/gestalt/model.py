"""Everything that is learned, in one record."""

from dataclasses import dataclass, field

import torch
from torch import nn

from model.errors import GestaltError
from model.gestalt.behaviour.network import Behaviour
from model.gestalt.body.density import BodyModel
from model.gestalt.codes import Activity, Codes
from model.gestalt.deep_vae import DeepVae
from model.gestalt.descent import Losses
from model.gestalt.proposer.network import Proposer
from model.gestalt.vae import Vae
from model.settings.training import TrainingSettings


@dataclass(frozen=True, eq=False)
class GestaltModel:
    points: tuple[str, ...]
    bones: tuple[tuple[str, str], ...]
    actions: tuple[str, ...]
    settings: TrainingSettings
    codes: Codes
    vaes: dict[str, Vae | DeepVae]  # by submodality
    behaviour: Behaviour | None = None  # where the training clips name actions
    body: BodyModel | None = None  # for the search observer, in 3D
    losses: Losses = field(default_factory=dict)
    proposer: Proposer | None = None  # for the search observer, on flat dots

    @property
    def dims(self) -> int:
        return self.codes.dims

    @property
    def summary(self) -> str:
        actions = f"actions: {', '.join(self.actions)}" if self.actions else "no actions"
        return f"{len(self.points)} points in {self.dims}D; {actions}"

    @torch.inference_mode()
    def expect(self, gestalt: Activity) -> tuple[Activity, Activity]:
        """The VAEs' answer to bound codes: their latent codes, and the nearest Gestalt that they know."""
        latent, expected = {}, {}
        for name, code in gestalt.items():
            mean, _ = self.vaes[name].encode(torch.from_numpy(code))
            latent[name] = mean.numpy()
            expected[name] = self.vaes[name].decode(mean).numpy()
        return latent, expected

    @property
    def networks(self) -> nn.Module:
        """The codes and the VAEs as one module, whose tensors have the names used in a model file."""
        return nn.ModuleDict({"codes": self.codes, "vaes": nn.ModuleDict(self.vaes)})


def blank_vaes(points: int, codes: Codes, settings: TrainingSettings) -> dict[str, Vae | DeepVae]:
    vaes: dict[str, Vae | DeepVae] = {
        name: Vae(points, cells, settings.hidden, settings.latent, settings.codes.pooled)
        for name, cells in codes.cells.items()
    }
    if settings.deep.steps:
        if codes.dims == 2 or settings.codes.pooled or not settings.codes.population:
            raise GestaltError("The deep posture VAE needs 3D points, each with its own population code.")
        vaes["posture"] = DeepVae(points, codes.populations["posture"], settings.deep)
    return vaes
