"""A deeper posture VAE, which restores a body from a badly bound and badly viewed one.

The thesis's decoder gives every cell's activity. This one gives each point's place, which the cells' own
tuning curves then turn into the expected code: fewer weights, and an answer that is always some body's code.
"""

from itertools import pairwise

import torch
from torch import Tensor, nn

from model.gestalt.population import FAINTEST, Population
from model.settings.training import DeepSettings

FEATURES = 24  # neighbouring cells overlap so much that this many say all of a point's code
OUTPUT_GAIN = 0.6  # distances between cells for one unit of the decoder
FIRST_LOG_VARIANCE = -6.0


class DeepVae(nn.Module):
    """Gestalts are (..., points, cells), and places (..., points, dims) in distances between cells."""

    features: Tensor  # (cells, FEATURES) the same for every point
    mean_code: Tensor  # (cells,)
    mean_places: Tensor  # (points, dims)

    def __init__(self, points: int, cells: Population, settings: DeepSettings) -> None:
        super().__init__()
        count, dims = cells.centres.shape
        features = min(FEATURES, count)
        self.cells, self.shape = cells, (points, count)
        self.register_buffer("features", torch.zeros(count, features))
        self.register_buffer("mean_code", torch.zeros(count))
        self.register_buffer("mean_places", torch.zeros(points, dims))
        self.encoder = _layers(points * features, *[settings.hidden] * settings.layers, 2 * settings.latent)
        self.decoder = _layers(settings.latent, settings.hidden, points * dims)

    def forward(self, gestalt: Tensor) -> Tensor:
        """The nearest Gestalt that it knows."""
        return self.decode(self.encode(gestalt)[0])

    def encode(self, gestalt: Tensor) -> tuple[Tensor, Tensor]:
        """Mean and log variance, (..., latent) each."""
        features = (gestalt - self.mean_code) @ self.features
        mean, log_variance = self.encoder(features.flatten(-2)).chunk(2, -1)
        return mean, (log_variance + FIRST_LOG_VARIANCE).clamp(-20, 5)

    def decode(self, latent: Tensor) -> Tensor:
        places = self.places(latent)
        drive = places @ torch.from_numpy(self.cells.weights) - torch.from_numpy(self.cells.thresholds)
        drive = drive - places.square().sum(-1, keepdim=True) / (2 * self.cells.breadth)
        return drive.clamp(min=FAINTEST).exp()

    def places(self, latent: Tensor) -> Tensor:
        return self.mean_places + OUTPUT_GAIN * self.decoder(latent).unflatten(-1, self.mean_places.shape)

    def start_at(self, gestalts: Tensor, places: Tensor) -> None:
        """Takes a sample of its training. The features are principal components, half whitened."""
        codes = gestalts.flatten(0, 1)
        variances, components = torch.linalg.eigh(torch.cov(codes.T))
        kept = slice(-self.features.shape[1], None)
        spreads = (variances[kept].clamp(min=1e-6 * variances[-1]) * variances[-1]) ** 0.25
        self.features = (2 * components[:, kept] / spreads).contiguous()
        self.mean_code = codes.mean(0)
        self.mean_places = places.mean(0)

    def loss(self, given: Tensor, places: Tensor, spacing: Tensor, kl_weight: float) -> Tensor:
        """The points' mean distance from their true places in cm, plus the weighted KL divergence.

        Distances, unlike their squares, keep a few hopeless inputs from drowning the precision of the rest.
        """
        mean, log_variance = self.encode(given)
        answer = self.places(mean + (log_variance / 2).exp() * torch.randn(mean.shape))
        distance = (((answer - places) * spacing).square().sum(-1) + 1).sqrt()  # smooth within a cm
        divergence = (mean.square() + log_variance.exp() - log_variance - 1).sum(-1) / 2
        return distance.mean() + kl_weight * divergence.mean()


def _layers(*widths: int) -> nn.Sequential:
    layers: list[nn.Module] = []
    for inputs, outputs in pairwise(widths):
        layers += [nn.Linear(inputs, outputs), nn.SiLU()]
    return nn.Sequential(*layers[:-1])
