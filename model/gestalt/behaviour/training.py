"""Trains the behaviour module: first the VAE over the whole Gestalt, then the LSTM on its codes."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from model.gestalt.behaviour.network import LEAK, TICK, Behaviour, prediction_error, support, whole
from model.gestalt.behaviour.stretches import (
    FINE,
    TICKS,
    Stretches,
    cycle,
    make_stretches,
    sides_matter,
    track,
    typical,
)
from model.gestalt.codes import Codes, tensor
from model.gestalt.descent import Losses, descend
from model.motion.motion import Motion
from model.progress import Progress, part
from model.settings.training import TrainingSettings

VAE_BATCH, VAE_RATE, KL_WEIGHT = 64, 2e-3, 0.1
BODY_WEIGHT = 300  # of the share of the postures' variance that a linear read-out of the code misses
MOST_VALUES = 14_000_000  # coordinates in all stretches, which bounds the memory
EACH, MOST_ROWS = 4, 36  # stretches in a batch: for each action, and in all
GUIDANCE = (0.0, 0.0, 0.0, 0.0, 0.2, 0.4, 0.7, 1.0)  # one for each imagination of an action in a batch
ROUND = 8  # ticks that an imagination runs between updates
TOLERANCE = 0.2  # of a cycle's variance: errors of imagination beyond this count less and less
CONTRAST_WEIGHT, CLOSED_LOOP_WEIGHT = 3.0, 2.0
# Added to the belief in a stretch's label, so that a wrong label costs little. Unnamed clips hold
# named actions too.
DOUBT, UNNAMED_DOUBT = 0.02, 0.5


def fit_behaviour(
    clips: Sequence[Motion],
    codes: Codes,
    actions: Sequence[str],
    training: TrainingSettings,
    progress: Progress,
    losses: Losses,
) -> Behaviour:
    progress(0, "Varying the actions")
    settings, points = training.behaviour, clips[0].points
    steps = settings.steps or min(round(150 * len(actions) ** 1.5), 3000)
    named = [[track(clip) for clip in clips if clip.action == action] for action in actions]
    unnamed = [track(clip) for clip in clips if clip.action not in actions]
    cycles = [[cycle(one) for one in tracks] for tracks in named]
    # An action that was recorded once is also learned as done over and over.
    named = [
        [*tracks, *(np.tile(one, (3, 1, 1)) for one in own)]
        for tracks, own in zip(named, cycles, strict=True)
    ]
    loops = [typical(own) for own in cycles]
    mirror = training.mirror and not sides_matter(loops, points)
    count = min(steps, 1 + MOST_VALUES // ((len(actions) + 1) * TICKS * len(points) * codes.dims))
    stretches = make_stretches(named, unnamed, points, mirror, count, np.random.default_rng(training.seed))
    bodies = torch.from_numpy(stretches.bodies)

    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(training.seed)
        sizes = (settings.hidden, settings.latent, settings.cells)
        behaviour = Behaviour(len(points), codes.dims, sum(codes.cells.values()), len(actions), *sizes)
        _fit_vae(behaviour, codes, bodies.flatten(0, 1), steps, part(progress, 0.05, 0.25), losses)
        with torch.no_grad():
            seen = torch.empty(*bodies.shape[:2], TICKS - 1, settings.latent)
            for action, own in enumerate(bodies):
                progress(0.25 + 0.05 * action / len(bodies), "Encoding the actions")
                for chunk, code in zip(own.split(16), seen[action].split(16), strict=True):
                    code[:] = _encode(behaviour, codes, chunk[:, :-1], chunk[:, 1:])
            ideals = [_encode(behaviour, codes, loop.roll(FINE, 0), loop) for loop in map(tensor, loops)]
        watching = Watching(behaviour, seen, stretches)
        imagining = Imagining(behaviour, seen, ideals)
        parameters = [*behaviour.lstm.parameters(), *behaviour.output.parameters()]
        descend(
            "behaviour",
            parameters,
            lambda: watching.loss() + CLOSED_LOOP_WEIGHT * imagining.loss(),
            steps,
            settings.rate,
            part(progress, 0.3, 1),
            losses,
        )
    return behaviour.requires_grad_(False)


def _encode(behaviour: Behaviour, codes: Codes, before: Tensor, bodies: Tensor) -> Tensor:
    return behaviour.encode(codes(bodies, (bodies - before) / TICK))


def _fit_vae(
    behaviour: Behaviour, codes: Codes, bodies: Tensor, steps: int, progress: Progress, losses: Losses
) -> None:
    """Also asks that the body can be read linearly off the code, which keeps the code smooth."""
    mean, spread = bodies.mean((0, 1)), bodies[:, 0].var(0).mean().sqrt() + 1e-6
    readout = nn.Linear(behaviour.output.out_features, mean.numel(), bias=False)

    def sample(count: int) -> tuple[Tensor, Tensor]:
        stretch, tick = torch.randint(len(bodies), (count,)), torch.randint(1, TICKS, (count,))
        body = bodies[stretch, tick]
        return whole(codes(body, (body - bodies[stretch, tick - 1]) / TICK)), (body - mean).flatten(1)

    def loss() -> Tensor:
        gestalt, body = sample(VAE_BATCH)
        missed = (readout(behaviour.vae.encode(gestalt)[0]) - body / spread).square().mean()
        return behaviour.vae.loss(gestalt, gestalt, KL_WEIGHT) + BODY_WEIGHT * missed

    gestalts, postures = sample(2000)
    behaviour.vae.start_at(gestalts)
    parameters = [*behaviour.vae.parameters(), *readout.parameters()]
    descend("whole Gestalt", parameters, loss, steps, VAE_RATE, progress, losses)
    with torch.no_grad():  # the exact least-squares read-out is better than the learned one
        code = behaviour.vae.encode(gestalts)[0]
        centred = code - code.mean(0)
        weights = torch.linalg.solve(centred.T @ centred + torch.eye(code.shape[1]), centred.T @ postures)
        behaviour.body_weights.copy_(weights)
        behaviour.body_mean.copy_(mean + (postures.mean(0) - code.mean(0) @ weights).view_as(mean))


class Watching:
    """The open-loop loss: the right action predicts well, and better than every other."""

    def __init__(self, behaviour: Behaviour, seen: Tensor, stretches: Stretches) -> None:
        self.behaviour, self.seen, self.begun = behaviour, seen, tensor(stretches.begun[..., 2:])
        self.doubt = tensor(np.where(stretches.unnamed, UNNAMED_DOUBT, DOUBT))
        self.action = torch.zeros(min(EACH * (behaviour.hypotheses + 1), MOST_ROWS), dtype=torch.long)
        self.state = behaviour.rest(len(self.action), behaviour.hypotheses)
        ticks = torch.arange(self.begun.shape[-1])
        self.memory = (LEAK ** (ticks[:, None] - ticks)).tril()
        self.urgency = ((ticks + 1) / 8).clamp(max=1)[:, None]  # nobody can tell an action at once

    def loss(self) -> Tensor:
        rows, other = torch.arange(len(self.action)), self.behaviour.hypotheses - 1
        # Some rows go on from their last stretch, with its action or another, as in a long run with cuts.
        fate = torch.rand(rows.shape)
        last, cells = (state.detach() * (fate < 0.4)[:, None, None] for state in self.state)
        drawn = (torch.randperm(len(rows)) + torch.randint(other + 2, ())) % (other + 2)
        drawn = drawn.clamp(max=other)  # other motions are the most varied, and come twice as often
        self.action = torch.where(fate < 0.25, self.action, drawn)
        chosen = (self.action, torch.randint(self.seen.shape[1], rows.shape))
        codes, begun = self.seen[chosen].transpose(0, 1), self.begun[chosen].T
        predicted, self.state = self.behaviour.predict(codes[:-1], (last, cells))
        supports = support(prediction_error(predicted, codes[1:, :, None]))  # (ticks, rows, hypotheses)
        belief = torch.tensordot(self.memory, supports, 1).softmax(-1)[:, rows, self.action]
        contrast = -((belief + self.doubt[chosen]).log() * begun * self.urgency).mean()
        return CONTRAST_WEIGHT * contrast - supports[:, rows, self.action].mean()


class Imagining:
    """The closed-loop loss: from any code, fall in with the action's typical cycle and keep to it.

    Trained toward what really came next, imagination would fade to the mean of all that might.
    """

    def __init__(self, behaviour: Behaviour, seen: Tensor, ideals: Sequence[Tensor]) -> None:
        self.behaviour, self.seen = behaviour, seen
        self.action = torch.arange(len(ideals)).repeat(len(GUIDANCE))
        padded = nn.utils.rnn.pad_sequence(list(ideals), batch_first=True, padding_value=1e3)  # never nearest
        self.ideal = padded[self.action]  # (chains, phases, latent)
        self.period = torch.tensor([len(ideal) for ideal in ideals])[self.action, None]
        self.variance = torch.stack([ideal.var(0).sum() + 0.1 for ideal in ideals])[self.action, None]
        self.rows = torch.arange(len(self.action))[:, None]
        # Some chains are led part of the way back at each tick, or a long cycle would never be learned.
        self.guidance = torch.tensor(GUIDANCE).repeat_interleave(len(ideals))[:, None]
        self.code, self.phase = self.ideal[:, 0], torch.zeros_like(self.period)
        self.state = behaviour.rest(len(self.action))

    def loss(self) -> Tensor:
        self._regroup()
        phases = (self.phase + FINE * torch.arange(1, ROUND + 1)) % self.period
        ideal, imagined = self.ideal[self.rows, phases], []
        for tick in range(ROUND):
            shaken = self.code + 0.05 * torch.randn_like(self.code)
            code, self.state = self.behaviour.imagine(shaken, self.action, self.state)
            self.code = code.lerp(ideal[:, tick], self.guidance)
            imagined.append(code)
        self.phase = phases[:, -1:]
        error = prediction_error(torch.stack(imagined, 1), ideal) / self.variance
        return (error / TOLERANCE).log1p().mean()

    def _regroup(self) -> None:
        """Starts some chains afresh, and finds each chain's place in its cycle."""
        chains, (hypotheses, stretches, ticks, _) = self.action.shape, self.seen.shape
        fresh = torch.rand(self.period.shape) < 0.25
        action = torch.where(torch.rand(chains) < 0.7, self.action, torch.randint(hypotheses, chains))
        start = self.seen[action, torch.randint(stretches, chains), torch.randint(ticks, chains)]
        self.code = torch.where(fresh, start, self.code.detach())
        self.state = (self.state[0].detach() * ~fresh, self.state[1].detach() * ~fresh)
        distance = prediction_error(self.ideal, self.code[:, None])
        # A running chain may slip by half a tick, but not jump to where the cycle crosses itself.
        near = (torch.arange(distance.shape[1]) - self.phase + FINE // 2) % self.period <= FINE
        self.phase = distance.masked_fill(~(near | fresh), torch.inf).argmin(1, keepdim=True)
