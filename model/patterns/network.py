"""A winner-take-all network that recruits a pattern for each new motion, and learns which follows which.

Only the supplement of Schrodt et al. (2015) was at hand. The network around its three results is a
reconstruction.
"""

from dataclasses import dataclass

import numpy as np

from model.arrays import Array
from model.patterns.noise import lateral_input, noise_scale, noisy_winner
from model.settings.patterns import PatternSettings

STEP = 0.02  # s
CAPACITY = 40  # patterns; beyond it, the one that has not won for longest makes room
SLOWEST_LEARNING = 0.02  # a young pattern takes the mean of its inputs, and an old one this share of each
PROBATION, FEWEST_WINS = 250, 6  # steps: a pattern that wins fewer in its first five seconds is pruned
NEVER = 1e-9  # the probability of a transition that was never seen


@dataclass(eq=False)
class Pattern:
    recognising: Array  # (inputs,) of unit length
    generating: Array  # (inputs,) the input that it predicts
    posture: Array  # (joints, 3) further generating weights; NaN for a joint that it never saw
    number: int  # counts recruitments, so it names the pattern while others come and go
    born: int  # step
    last_won: int = 0
    wins: int = 0

    def learn(self, code: Array, posture: Array, step: int) -> None:
        self.wins += 1
        self.last_won = step
        rate = max(1 / self.wins, SLOWEST_LEARNING)
        self.recognising = self.recognising + rate * (code - self.recognising)
        self.recognising /= np.linalg.norm(self.recognising)
        self.generating = self.generating + rate * (code - self.generating)
        known = np.where(np.isnan(self.posture), posture, self.posture)
        self.posture = known + rate * np.nan_to_num(posture - known)


class PatternNetwork:
    def __init__(self, settings: PatternSettings, seed: int = 0) -> None:
        self.settings = settings
        self.random = np.random.default_rng(seed)
        self.patterns: list[Pattern] = []
        self.counts = np.zeros((0, 0))  # [k, j]: the steps in which j won after k, or k went on winning
        self.winner: int | None = None
        self.match = np.nan  # the winner's cosine with the last input
        self.steps = 0
        self.recruited = 0

    @property
    def gamma(self) -> float:
        return noise_scale(self.settings.margin, self.settings.chance)

    def perceive(self, code: Array, posture: Array) -> None:
        """One step with input: an (inputs,) code of unit length, and the posture that goes with it."""
        matches = np.array([pattern.recognising @ code for pattern in self.patterns])
        # With w at least ε, lateral inhibition is at most b, and cannot hide a transition that is new.
        net = matches + self._lateral(self.settings.chance)
        if self.settings.learning:
            net = np.append(net, self.settings.threshold)  # the free neuron
        if not len(net):
            return
        before = self.winner
        self.winner = int(noisy_winner(net, self.gamma, self.random))
        self.match = matches[self.winner] if self.winner < len(matches) else 1.0
        if self.settings.learning:
            self._learn(before, self.winner, code, posture)

    def replay(self) -> None:
        """One step without input: noise and lateral input choose the next winner."""
        self.match = np.nan
        if self.patterns:
            self.winner = int(noisy_winner(self._lateral(NEVER), self.gamma, self.random))

    def _lateral(self, least: float) -> Array:
        if self.winner is None:
            return np.zeros(len(self.patterns))
        row = self.counts[self.winner]
        probability = np.clip(row / max(row.sum(), 1), least, 1 - least)  # (patterns,)
        lateral = lateral_input(probability, self.gamma)
        lateral[self.winner] = 0
        return lateral

    def _learn(self, before: int | None, winner: int, code: Array, posture: Array) -> None:
        self.steps += 1
        if winner == len(self.patterns):
            self.recruited += 1
            self.patterns.append(Pattern(code, code, posture, self.recruited, self.steps))
            self.counts = np.pad(self.counts, (0, 1))
        self.patterns[winner].learn(code, posture, self.steps)
        if before is not None:
            self.counts[before, winner] += 1
        if (spare := self._spare(winner)) is not None:
            del self.patterns[spare]
            self.counts = np.delete(self.counts, spare, axis=0)
            self.counts = np.delete(self.counts, spare, axis=1)
            self.winner = winner - (spare < winner)

    def _spare(self, winner: int) -> int | None:
        """A pattern to prune: a rare winner, a younger double of the winner, or the stalest when full.

        Cauchy noise now and then recruits a pattern for a motion that is well known. Left alone,
        such doubles would add up without end.
        """
        alike = (1 + self.settings.threshold) / 2
        winning = self.patterns[winner].recognising
        for index, pattern in enumerate(self.patterns):
            rare = self.steps - pattern.born >= PROBATION and pattern.wins < FEWEST_WINS
            double = index > winner and pattern.recognising @ winning > alike
            if index != winner and (rare or double):
                return index
        if len(self.patterns) > CAPACITY:
            return int(np.argmin([pattern.last_won for pattern in self.patterns]))
        return None


def successions(counts: Array) -> Array:
    """[k, j]: the probability that j is the next other pattern to win after k."""
    changes = counts * (1 - np.eye(len(counts)))
    return changes / np.maximum(changes.sum(axis=1, keepdims=True), 1)


def cycle_order(counts: Array) -> list[int]:
    """The patterns from the oldest on, each followed by its likeliest successor that is still free."""
    order: list[int] = []
    free = list(range(len(counts)))
    while free:
        likeliest = int(counts[order[-1], free].argmax()) if order else 0
        order.append(free.pop(likeliest))
    return order
