"""Follows which stick figure fits one trial's dots, by a hidden Markov model over action, phase and view."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from model.arrays import Array
from model.geometry import standing_turn
from model.gestalt.behaviour.network import TICK
from model.gestalt.model import GestaltModel
from model.motion.joints import JOINTS
from model.observers.form.figures import Figures, figures
from model.observers.form.jumping import Jumping
from model.observers.interface import Perspective, Rivals
from model.tracking.dots import Dots

PAUSE = 1 / 32  # the least seconds between two looks
MEMORY_SECONDS = 1.0  # of the dots' place, size and axis, and of the evidence
MOST_DOTS = 32
LEAST_POOLED = 8  # dots, before their place and size mean anything
BEATEN = 0.99  # the probability that the dots are joints, above which the form is not looked at
STRAY = 0.03  # the share of dots that lie on no limb
LEAK = 1e-4  # the chance in a look that the action or the view has changed
# By dimensions, the log odds over a formless cloud that each dot must earn. Scrambled walkers earn less.
DUE = {2: 0.3, 3: 0.8}
BODY_LEVEL = (8.0, 3.0)  # the further evidence at which a body is as likely as not; and what gives e to 1


class Form(NamedTuple):
    rivals: Rivals  # of one place, with no joint bound
    presence: float


class FormWatcher:
    """Of one trial. It costs next to nothing while the dots keep to their paths."""

    def __init__(self, model: GestaltModel) -> None:
        self.behaviour = model.behaviour if model.points == JOINTS else None
        self._jumping = Jumping()
        self._waited = 0.0  # since the last look
        self._begin(0)

    def step(self, dots: Dots, trial: int, rival: float) -> Form | None:
        """A body, if that is likelier than the `rival` probability that the dots are its joints."""
        if not self.behaviour or rival > BEATEN or not 0 < dots.visible[trial].sum() <= MOST_DOTS:
            self._dims, self._jumping = 0, Jumping()
            return None
        visible, seconds = dots.visible[trial], float(dots.seconds[trial])
        points, dims = dots.position[trial, visible], 2 if dots.flat[trial] else 3
        if not self._jumping.step(points, dots.velocity[trial, visible], seconds):
            self._dims = 0
            return None
        if dims != self._dims:
            self._begin(dims)
        self._waited += seconds
        if self._waited >= PAUSE:
            self._look(figures(self.behaviour, dims), points)
            self._waited = 0.0
        return self._form if self._form and self._form.presence >= rival else None

    def _begin(self, dims: int) -> None:
        self._dims = dims
        self._waited = PAUSE
        self._form: Form | None = None
        self._pooled = 0.0  # dots, as far as they are remembered
        self._middle, self._spread = np.zeros(3), np.zeros((3, 3))
        self._belief: Array | None = None  # (forward or backward, views, postures)
        self._odds = 0.0

    def _look(self, known: Figures, points: Array) -> None:
        kept = np.exp(-self._waited / MEMORY_SECONDS)
        self._pool(points, kept)
        variances, axes = np.linalg.eigh(self._spread)
        if self._pooled < LEAST_POOLED or variances[-1] <= 0:
            return
        height = np.sqrt(variances[-1])
        axis = axes[:, -1]
        standing = standing_turn(axis if axis[1] >= 0 else -axis)
        upright = ((points - self._middle) @ standing.T / height)[:, : self._dims]  # (dots, dims)
        # The rival is a Gaussian cloud of the dots' own spread.
        relative = np.maximum(variances[-self._dims :] / variances[-1], 0.01)
        cloud = np.exp(-self._dims / 2) / np.sqrt(np.prod(2 * np.pi * relative))
        fit = np.log(STRAY + (1 - STRAY) * known.densities(upright) / cloud).sum(axis=0)
        peak = fit.max()
        belief = self._expected(known) * np.exp(fit - peak).reshape(len(known.turns), -1)
        self._belief = belief / belief.sum()
        self._odds = kept * self._odds + peak + np.log(belief.sum()) - DUE[self._dims] * len(points)
        self._form = self._likeliest(known, self._belief, standing, height)

    def _likeliest(self, known: Figures, belief: Array, standing: Array, height: float) -> Form:
        order, view, best = np.unravel_index(belief.argmax(), belief.shape)
        near = [best, *known.neighbours[:, best]]
        posture = np.average(known.postures[near], axis=0, weights=belief[order, view, near])
        rotation = known.turns[view].T @ standing
        scale = known.height[best] / height
        shift = known.middle[best] - scale * rotation @ self._middle
        perspective = Perspective(rotation[None], np.array([scale]), shift[None])
        rivals = Rivals(np.ones(1), np.full((1, len(JOINTS)), -1), perspective, posture[None])
        level, softness = BODY_LEVEL
        return Form(rivals, float(expit((self._odds - level) / softness)))

    def _pool(self, points: Array, kept: float) -> None:
        self._pooled = kept * self._pooled + len(points)
        share = len(points) / self._pooled
        step = points.mean(axis=0) - self._middle
        offsets = points - points.mean(axis=0)
        own = offsets.T @ offsets / len(points)
        self._spread = (1 - share) * (self._spread + share * np.outer(step, step)) + share * own
        self._middle = self._middle + share * step

    def _expected(self, known: Figures) -> Array:
        """The belief, moved on through the cycles."""
        shape = (2, len(known.turns), len(known.postures))
        even = np.full(shape, 1 / np.prod(shape))
        if self._belief is None:
            return even
        belief = self._belief
        ticks = min(self._waited, MEMORY_SECONDS) / TICK
        steps = int(np.ceil(ticks / 0.75))  # each leaves a doubt about the pace
        for _ in range(steps):
            moved = np.array([own[:, source] for own, source in zip(belief, known.neighbours, strict=True)])
            belief = belief + ticks / steps * (moved - belief)
        return (1 - LEAK) * belief + LEAK * even
