"""The LSTM's two losses. Each draws its own batches, and carries the LSTM's state from one to the next.

Both take the codes of all training sequences, (hypotheses, sequences, ticks, latent).
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from model.gestalt.behaviour.network import LEAK, Behaviour, prediction_error, support
from model.gestalt.behaviour.sequences import SAMPLES_PER_TICK, Sequences
from model.gestalt.codes import tensor

ROWS_PER_ACTION, MOST_ROWS = 4, 36  # sequences in a batch
CONTRAST_WEIGHT = 3.0
# Added to the belief in a sequence's label, so that a wrong label costs little. Unnamed clips hold
# named actions too.
DOUBT, UNNAMED_DOUBT = 0.02, 0.5

GUIDANCE = (0.0, 0.0, 0.0, 0.0, 0.2, 0.4, 0.7, 1.0)  # one for each imagination of an action in a batch
IMAGINED_TICKS = 8  # between updates
TOLERANCE = 0.2  # of a cycle's variance: errors of imagination beyond this count less and less


class OpenLoopLoss:
    """The right action predicts well, and better than every other."""

    def __init__(self, behaviour: Behaviour, codes: Tensor, sequences: Sequences) -> None:
        self.behaviour = behaviour
        self.codes = codes
        self.begun = tensor(sequences.begun[..., 2:])  # a code takes two ticks, and its prediction a third
        self.doubt = tensor(np.where(sequences.unnamed, UNNAMED_DOUBT, DOUBT))  # (hypotheses, sequences)
        rows = min(ROWS_PER_ACTION * (behaviour.hypotheses + 1), MOST_ROWS)
        self.action = torch.zeros(rows, dtype=torch.long)
        self.state = behaviour.zero_state(rows, behaviour.hypotheses)
        ticks = torch.arange(self.begun.shape[-1])
        self.leaky_sum = (LEAK ** (ticks[:, None] - ticks)).tril()  # (ticks, ticks)
        self.tick_weight = ((ticks + 1) / 8).clamp(max=1)[:, None]  # nobody can tell an action at once

    def __call__(self) -> Tensor:
        self._next_actions()
        rows = torch.arange(len(self.action))
        chosen = (self.action, torch.randint(self.codes.shape[1], rows.shape))
        codes = self.codes[chosen].transpose(0, 1)  # (ticks + 1, rows, latent)
        begun = self.begun[chosen].T  # (ticks, rows)
        predicted, self.state = self.behaviour.predict(codes[:-1], self.state)
        supports = support(prediction_error(predicted, codes[1:, :, None]))  # (ticks, rows, hypotheses)
        evidence = torch.tensordot(self.leaky_sum, supports, 1)
        belief = evidence.softmax(-1)[:, rows, self.action]  # (ticks, rows), in the right action
        contrast = -((belief + self.doubt[chosen]).log() * begun * self.tick_weight).mean()
        prediction = -supports[:, rows, self.action].mean()
        return CONTRAST_WEIGHT * contrast + prediction

    def _next_actions(self) -> None:
        """Some rows go on from their last sequence, with its action or another, as in a run with cuts."""
        other = self.behaviour.hypotheses - 1
        draw = torch.rand(self.action.shape)
        goes_on = (draw < 0.4)[:, None, None]
        outputs, cells = self.state
        self.state = (outputs.detach() * goes_on, cells.detach() * goes_on)
        dealt = (torch.randperm(len(draw)) + torch.randint(other + 2, ())) % (other + 2)
        dealt = dealt.clamp(max=other)  # other motions are the most varied, and come twice as often
        self.action = torch.where(draw < 0.25, self.action, dealt)


class ClosedLoopLoss:
    """From any code, fall in with the action's typical cycle and keep to it.

    Trained toward what really came next, imagination would fade to the mean of all that might.
    """

    def __init__(self, behaviour: Behaviour, codes: Tensor, cycles: Sequence[Tensor]) -> None:
        """`cycles` has each action's codes, (phases, latent)."""
        self.behaviour = behaviour
        self.codes = codes
        self.action = torch.arange(len(cycles)).repeat(len(GUIDANCE))  # (rows,)
        padded = pad_sequence(list(cycles), batch_first=True, padding_value=1e3)  # never the nearest
        periods = torch.tensor([len(cycle) for cycle in cycles])
        variances = torch.stack([cycle.var(0).sum() + 0.1 for cycle in cycles])
        self.cycle = padded[self.action]  # (rows, phases, latent)
        self.period = periods[self.action, None]  # (rows, 1), like the next three
        self.variance = variances[self.action, None]
        self.phase = torch.zeros_like(self.period)
        # Some rows are led part of the way back at each tick, or a long cycle would never be learned.
        self.guidance = torch.tensor(GUIDANCE).repeat_interleave(len(cycles))[:, None]
        self.code = self.cycle[:, 0]  # (rows, latent)
        self.state = behaviour.zero_state(len(self.action))

    def __call__(self) -> Tensor:
        restarted = self._restart_some()
        self._find_phases(restarted)
        rows = torch.arange(len(self.action))[:, None]
        ahead = SAMPLES_PER_TICK * torch.arange(1, IMAGINED_TICKS + 1)
        phases = (self.phase + ahead) % self.period  # (rows, ticks)
        wanted = self.cycle[rows, phases]  # (rows, ticks, latent)
        imagined = []
        for tick in range(IMAGINED_TICKS):
            noisy = self.code + 0.05 * torch.randn_like(self.code)
            code, self.state = self.behaviour.imagine(noisy, self.action, self.state)
            self.code = code.lerp(wanted[:, tick], self.guidance)
            imagined.append(code)
        self.phase = phases[:, -1:]
        error = prediction_error(torch.stack(imagined, 1), wanted) / self.variance  # (rows, ticks)
        return (error / TOLERANCE).log1p().mean()

    def _restart_some(self) -> Tensor:
        """Starts some rows afresh from a seen code, mostly of their own action. Returns which, (rows, 1)."""
        rows = self.action.shape
        hypotheses, sequences, ticks, _ = self.codes.shape
        restarted = torch.rand(self.period.shape) < 0.25
        action = torch.where(torch.rand(rows) < 0.7, self.action, torch.randint(hypotheses, rows))
        start = self.codes[action, torch.randint(sequences, rows), torch.randint(ticks, rows)]
        self.code = torch.where(restarted, start, self.code.detach())
        outputs, cells = self.state
        self.state = (outputs.detach() * ~restarted, cells.detach() * ~restarted)
        return restarted

    def _find_phases(self, restarted: Tensor) -> None:
        """A running row may slip by half a tick, but not jump to where the cycle crosses itself."""
        distance = prediction_error(self.cycle, self.code[:, None])  # (rows, phases)
        slip = torch.arange(distance.shape[1]) - self.phase
        near = (slip + SAMPLES_PER_TICK // 2) % self.period <= SAMPLES_PER_TICK
        distance = distance.masked_fill(~(near | restarted), torch.inf)
        self.phase = distance.argmin(1, keepdim=True)
