"""Everything that is learned, in one record."""

from dataclasses import dataclass, field

from torch import nn

from model.gestalt.behaviour.network import Behaviour
from model.gestalt.body.density import BodyModel
from model.gestalt.codes import Codes
from model.gestalt.descent import Losses
from model.gestalt.vae import Vae
from model.settings.training import TrainingSettings


@dataclass(frozen=True, eq=False)
class GestaltModel:
    points: tuple[str, ...]
    bones: tuple[tuple[str, str], ...]
    actions: tuple[str, ...]
    settings: TrainingSettings
    codes: Codes
    vaes: dict[str, Vae]  # by submodality
    behaviour: Behaviour | None = None  # where the training clips name actions
    body: BodyModel | None = None  # for the search observer, in 3D
    losses: Losses = field(default_factory=dict)

    @property
    def dims(self) -> int:
        return self.codes.dims

    @property
    def summary(self) -> str:
        actions = f"actions: {', '.join(self.actions)}" if self.actions else "no actions"
        return f"{len(self.points)} points in {self.dims}D; {actions}"

    @property
    def networks(self) -> nn.Module:
        """The codes and the VAEs as one module, whose tensors have the names used in a model file."""
        return nn.ModuleDict({"codes": self.codes, "vaes": nn.ModuleDict(self.vaes)})


def blank_vaes(points: int, codes: Codes, settings: TrainingSettings) -> dict[str, Vae]:
    return {
        name: Vae(points, cells, settings.hidden, settings.latent, settings.codes.pooled)
        for name, cells in codes.cells.items()
    }
