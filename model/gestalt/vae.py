"""The variational autoencoder over one Gestalt vector (thesis 3.2)."""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

POOL_GAIN = 10.0  # a mean over many points is faint, and would be learned slowly


class Vae(nn.Module):
    """Gestalts are (..., points, cells). A pooled VAE learns only their mean over the points."""

    def __init__(self, points: int, cells: int, hidden: int, latent: int, pooled: bool = False) -> None:
        super().__init__()
        self.shape, self.pooled = (points, cells), pooled
        width = cells if pooled else points * cells
        self.encoder = nn.Sequential(nn.Linear(width, hidden), nn.SiLU(), nn.Linear(hidden, 2 * latent))
        self.decoder = nn.Sequential(nn.Linear(latent, hidden), nn.SiLU(), nn.Linear(hidden, width))

    def forward(self, gestalt: Tensor) -> Tensor:
        """The nearest Gestalt that it knows."""
        return self.decode(self.encode(gestalt)[0])

    def encode(self, gestalt: Tensor) -> tuple[Tensor, Tensor]:
        """Mean and log variance, (..., latent) each."""
        flat = POOL_GAIN * gestalt.mean(-2) if self.pooled else gestalt.flatten(-2)
        mean, log_variance = self.encoder(flat).chunk(2, -1)
        return mean, log_variance.clamp(-20, 5)

    def decode(self, latent: Tensor) -> Tensor:
        return self._logits(latent).sigmoid().expand(*latent.shape[:-1], *self.shape)

    def start_at(self, gestalts: Tensor) -> None:
        """Makes the untrained output the mean of (frames, points, cells), which spares many updates."""
        mean = gestalts.mean((0, 1)) if self.pooled else gestalts.mean(0).flatten()
        self.decoder.get_parameter("2.bias").data = mean.logit(eps=1e-4)

    def loss(self, given: Tensor, wanted: Tensor, kl_weight: float) -> Tensor:
        """Summed cross-entropy plus weighted KL divergence, per frame. Silent points are not judged."""
        mean, log_variance = self.encode(given)
        logits = self._logits(mean + (log_variance / 2).exp() * torch.randn(mean.shape))
        known = wanted.sum(-1) > 0  # (..., points)
        if self.pooled:
            wanted = wanted.mean(-2, keepdim=True)
        entropy = binary_cross_entropy_with_logits(logits, wanted.clamp(0, 1), reduction="none").sum(-1)
        divergence = (mean.square() + log_variance.exp() - log_variance - 1).sum(-1) / 2
        return ((entropy * known).sum(-1) + kl_weight * divergence).mean()

    def _logits(self, latent: Tensor) -> Tensor:
        return self.decoder(latent).unflatten(-1, (-1, self.shape[1])).clamp(min=-30)
