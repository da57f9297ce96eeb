"""Learns a model from recordings (thesis 4.2)."""

from collections.abc import Sequence
from dataclasses import replace

import torch

from model.errors import GestaltError
from model.gestalt.batches import BatchSampler, is_symmetric, mirror_image
from model.gestalt.behaviour.training import fit_behaviour
from model.gestalt.body.training import fit_body
from model.gestalt.codes import Codes, tensor
from model.gestalt.deep_vae import DeepVae
from model.gestalt.descent import Losses, descend
from model.gestalt.misperceptions import Misperceptions
from model.gestalt.model import GestaltModel, blank_vaes
from model.gestalt.points import bones_between, choose_points
from model.gestalt.proposer.training import fit_proposer
from model.gestalt.vae import Vae
from model.motion.canonical import canonical
from model.motion.joints import BONES, JOINTS
from model.motion.motion import Motion
from model.progress import Progress, part, silent
from model.settings.training import TrainingSettings

DEEP_BATCH = 256
DEEP_RATE = 0.002
DEEP_KL_WEIGHT = 0.002  # beside a distance in cm


def train(
    clips: Sequence[Motion],
    settings: TrainingSettings | None = None,
    progress: Progress = silent,
    losses: Losses | None = None,
) -> GestaltModel:
    """Takes clips as recorded. Those with an `action` also teach the behaviour module.

    `losses` is filled as training goes, and `progress` may cancel it.
    """
    settings, losses = settings or TrainingSettings(), {} if losses is None else losses
    progress(0, "Placing the cells")
    points = choose_points(clips, settings.points)
    if settings.proposer_steps and not (settings.search and points == JOINTS and clips[0].dims == 3):
        raise GestaltError("The proposer serves the search observer, and needs the 15 standard joints in 3D.")
    model = _fit_gestalt(
        clips, points, settings, part(progress, 0, 0.4 if settings.proposer_steps else 1), losses
    )
    if steps := settings.proposer_steps:
        model = replace(
            model, proposer=fit_proposer(clips, steps, settings.seed, part(progress, 0.4, 1), losses)
        )
    progress(1, "Trained")
    return replace(model, losses=losses)


def _fit_gestalt(
    clips: Sequence[Motion],
    points: tuple[str, ...],
    settings: TrainingSettings,
    progress: Progress,
    losses: Losses,
) -> GestaltModel:
    bones = bones_between(points, BONES if set(points) <= set(JOINTS) else clips[0].bones)
    clips = [canonical(clip).select(points) for clip in clips]
    actions = tuple(dict.fromkeys(clip.action for clip in clips if clip.action))
    mirror = settings.mirror and any(map(is_symmetric, clips))
    bodies = [*clips, *map(mirror_image, clips)] if mirror else clips
    codes = Codes.fit(bodies, settings.codes)

    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(settings.seed)
        model = GestaltModel(
            points, bones, actions, settings, codes, blank_vaes(len(points), codes, settings)
        )
        sampler = BatchSampler(bodies, codes, settings)
        steps = settings.steps or min(max(sum(map(len, clips)) // 3, 600), 5000)
        share = (0.5 if actions else 0.9) / len(model.vaes)
        for index, (name, vae) in enumerate(model.vaes.items()):
            stage = part(progress, index * share, (index + 1) * share)
            if isinstance(vae, DeepVae):
                _fit_deep_vae(
                    vae, Misperceptions(bodies, bones, codes, settings.seed), settings, stage, losses
                )
            else:
                _fit_vae(name, vae, sampler, steps, stage, losses)
        model.networks.requires_grad_(False)
        if actions:
            behaviour = fit_behaviour(clips, codes, actions, settings, part(progress, 0.5, 0.9), losses)
            model = replace(model, behaviour=behaviour)
    if settings.search and model.dims == 3:
        model = replace(model, body=fit_body(clips, settings.seed, part(progress, 0.9, 1)))
    return model


def _fit_vae(
    name: str, vae: Vae, sampler: BatchSampler, steps: int, progress: Progress, losses: Losses
) -> None:
    settings = sampler.settings
    vae.start_at(sampler.draw(name, 512)[1])

    def loss() -> torch.Tensor:
        return vae.loss(*sampler.draw(name, settings.batch), settings.kl_weight)

    descend(name, vae.parameters(), loss, steps, getattr(settings, f"{name}_rate"), progress, losses)


def _fit_deep_vae(
    vae: DeepVae, samples: Misperceptions, settings: TrainingSettings, progress: Progress, losses: Losses
) -> None:
    spacing = tensor(samples.codes.spacing)

    def draw(count: int) -> tuple[torch.Tensor, torch.Tensor]:
        given, postures = samples.draw(count)
        return torch.from_numpy(given), (torch.from_numpy(postures) - samples.codes.low) / spacing

    def loss() -> torch.Tensor:
        return vae.loss(*draw(DEEP_BATCH), spacing, DEEP_KL_WEIGHT)

    vae.start_at(*draw(8 * DEEP_BATCH))
    descend("posture", vae.parameters(), loss, settings.deep.steps, DEEP_RATE, progress, losses)
