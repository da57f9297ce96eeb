"""Trains the behaviour module: first the VAE over the whole Gestalt, then the LSTM on its codes.

Mirroring and borrowed limbs are left out where one action is another's mirror image. The constants were
chosen with people held out; jumping jacks and the dance have one person each, so there a part of the clips.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from model.arrays import Array
from model.gestalt.behaviour.cycles import sides_matter, smooth_cycle, typical_cycle
from model.gestalt.behaviour.losses import ClosedLoopLoss, OpenLoopLoss
from model.gestalt.behaviour.network import TICK, Behaviour, whole
from model.gestalt.behaviour.sequences import SAMPLES_PER_TICK, TICKS, make_sequences, trajectory
from model.gestalt.codes import Codes, Gestalt, tensor
from model.gestalt.descent import Losses, descend
from model.motion.motion import Motion
from model.progress import Progress, part
from model.settings.training import TrainingSettings

VAE_BATCH, VAE_RATE, KL_WEIGHT = 64, 2e-3, 0.1
BODY_WEIGHT = 300  # of the share of the postures' variance that a linear read-out of the code misses
MOST_VALUES = 14_000_000  # coordinates in all sequences, which bounds the memory
CHUNK = 16  # sequences that are encoded at a time
CLOSED_LOOP_WEIGHT = 2.0


def fit_behaviour(
    clips: Sequence[Motion],
    codes: Codes,
    actions: Sequence[str],
    training: TrainingSettings,
    progress: Progress,
    losses: Losses,
) -> Behaviour:
    progress(0, "Varying the actions")
    settings = training.behaviour
    points = clips[0].points
    steps = settings.steps or min(round(150 * len(actions) ** 1.5), 3000)

    named, cycles = [], []
    for action in actions:
        recorded = [trajectory(clip) for clip in clips if clip.action == action]
        own_cycles = [smooth_cycle(one) for one in recorded]
        # An action that was recorded once is also learned as done over and over.
        repeated = [np.tile(cycle, (3, 1, 1)) for cycle in own_cycles]
        named.append(recorded + repeated)
        cycles.append(typical_cycle(own_cycles))
    unnamed = [trajectory(clip) for clip in clips if clip.action not in actions]
    mirror = training.mirror and not sides_matter(cycles, points)
    values_each = (len(actions) + 1) * TICKS * len(points) * codes.dims
    count = min(steps, 1 + MOST_VALUES // values_each)
    sequences = make_sequences(named, unnamed, points, mirror, count, np.random.default_rng(training.seed))
    bodies = torch.from_numpy(sequences.bodies)  # (hypotheses, sequences, ticks, points, dims)

    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(training.seed)
        width = sum(codes.cells.values())
        behaviour = Behaviour(
            len(points), codes.dims, width, len(actions), settings.hidden, settings.latent, settings.cells
        )
        _fit_vae(behaviour, codes, bodies.flatten(0, 1), steps, part(progress, 0.05, 0.25), losses)
        seen = _encode_sequences(behaviour, codes, bodies, part(progress, 0.25, 0.3))
        open_loop = OpenLoopLoss(behaviour, seen, sequences)
        closed_loop = ClosedLoopLoss(behaviour, seen, [_encode_cycle(behaviour, codes, c) for c in cycles])

        def loss() -> Tensor:
            return open_loop() + CLOSED_LOOP_WEIGHT * closed_loop()

        parameters = [*behaviour.lstm.parameters(), *behaviour.output.parameters()]
        descend("behaviour", parameters, loss, steps, settings.rate, part(progress, 0.3, 1), losses)
    return behaviour.requires_grad_(False)


def _gestalt(codes: Codes, bodies: Tensor, before: Tensor) -> Gestalt:
    """Of bodies that were at `before` a tick ago."""
    return codes(bodies, (bodies - before) / TICK)


@torch.no_grad()
def _encode_sequences(behaviour: Behaviour, codes: Codes, bodies: Tensor, progress: Progress) -> Tensor:
    """(hypotheses, sequences, ticks - 1, latent): the first tick has no velocity."""
    seen = torch.empty(*bodies.shape[:2], TICKS - 1, behaviour.latent)
    for action, own in enumerate(bodies):
        progress(action / len(bodies), "Encoding the actions")
        for start in range(0, len(own), CHUNK):
            chunk = own[start : start + CHUNK]
            gestalt = _gestalt(codes, chunk[:, 1:], chunk[:, :-1])
            seen[action, start : start + CHUNK] = behaviour.encode(gestalt)
    return seen


@torch.no_grad()
def _encode_cycle(behaviour: Behaviour, codes: Codes, cycle: Array) -> Tensor:
    """(phases, latent)"""
    bodies = tensor(cycle)
    return behaviour.encode(_gestalt(codes, bodies, bodies.roll(SAMPLES_PER_TICK, 0)))


def _fit_vae(
    behaviour: Behaviour, codes: Codes, bodies: Tensor, steps: int, progress: Progress, losses: Losses
) -> None:
    """Also asks that the body can be read linearly off the code, which keeps the code smooth."""
    vae = behaviour.vae
    mean = bodies.mean((0, 1))  # (points, dims)
    spread = bodies[:, 0].var(0).mean().sqrt() + 1e-6
    readout = nn.Linear(behaviour.latent, mean.numel(), bias=False)

    def sample(count: int) -> tuple[Tensor, Tensor]:
        """Gestalts (count, points, cells), and their postures about the mean, (count, points · dims)."""
        sequence = torch.randint(len(bodies), (count,))
        tick = torch.randint(1, TICKS, (count,))
        body = bodies[sequence, tick]
        gestalt = _gestalt(codes, body, bodies[sequence, tick - 1])
        return whole(gestalt), (body - mean).flatten(1)

    def loss() -> Tensor:
        gestalts, postures = sample(VAE_BATCH)
        code, _ = vae.encode(gestalts)
        missed = (readout(code) - postures / spread).square().mean()
        return vae.loss(gestalts, gestalts, KL_WEIGHT) + BODY_WEIGHT * missed

    gestalts, postures = sample(2000)
    vae.start_at(gestalts)
    parameters = [*vae.parameters(), *readout.parameters()]
    descend("whole Gestalt", parameters, loss, steps, VAE_RATE, progress, losses)
    _fit_readout(behaviour, gestalts, postures, mean)


@torch.no_grad()
def _fit_readout(behaviour: Behaviour, gestalts: Tensor, postures: Tensor, mean: Tensor) -> None:
    """Ridge regression, which reads the body off the code better than the layer that was learned."""
    code, _ = behaviour.vae.encode(gestalts)  # (frames, latent)
    centred = code - code.mean(0)
    gram = centred.T @ centred + torch.eye(behaviour.latent)
    weights = torch.linalg.solve(gram, centred.T @ postures)  # (latent, points · dims)
    intercept = postures.mean(0) - code.mean(0) @ weights
    behaviour.body_weights.copy_(weights)
    behaviour.body_mean.copy_(mean + intercept.view_as(mean))
