"""Runs a bank of views for each trial, and states the leader's state as a percept."""

from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import softmax

from model.arrays import Array, Batch
from model.errors import GestaltError
from model.gestalt.codes import Activity
from model.gestalt.model import GestaltModel
from model.observers.confidence import Confidence, strongest
from model.observers.interface import Body, Given, Observer, Percept, Rivals
from model.observers.interpreter import Interpreter
from model.observers.neural.bank import Bank, tilt_error
from model.observers.neural.presence import Presence, signs
from model.observers.rivals import filled
from model.settings.observer import ObserverSettings
from model.tracking.dots import Dots

PLACES = 6  # rivals that a percept reports
RIVALRY = 0.01  # the difference in error at which a rival has 1/e of the weight
WATCHABLE = 0.45  # the error up to which the leader's posture goes to the behaviour module
# Log odds of a right binding, as in Confidence. Fitted on training people whom the model had not learned.
CONFIDENCE = (-3.1, -0.75, -1.8)
LEAD_WEIGHT = 2.1  # and of the lead over the best rival, as a share of the leader's error
LEAST_ERROR = 0.02  # that is added to the leader's there
SPARE_WEIGHT = -0.45  # and of the log of one more than the dots that are left over
LEADS = (-0.5, 1.5)  # beyond which a lead counts no more


@dataclass(frozen=True)
class Leader(Batch):
    """What one trial's best copy holds."""

    binding: Array  # (joints, slots)
    errors: Array  # (joints, slots)
    signs: Array  # (3,) of a body being there
    error: Array  # () of the whole
    lead: Array  # () over the best rival
    position: Array  # (slots, 3) canonical
    gestalt: Activity
    latent: Activity
    expected: Activity
    rivals: Rivals  # itself first


class NeuralObserver(Observer):
    def __init__(self, model: GestaltModel, settings: ObserverSettings, trials: int) -> None:
        super().__init__(model, settings, trials)
        if not self.suits(model):
            raise GestaltError(
                "the neural observer needs a model of 3D points with population codes; "
                "choose the gradient observer"
            )
        typical = _typical_posture(model)
        self.banks = [Bank(model, typical) for _ in range(trials)]
        self.interpreter = Interpreter(model, trials)
        self.confidence = Confidence(trials, CONFIDENCE)
        self.presence = Presence()
        self._imagined: Activity | None = None  # the last frame's, in closed loop

    @staticmethod
    def suits(model: GestaltModel) -> bool:
        codes = model.settings.codes
        return model.dims == 3 and codes.population and not codes.pooled

    def step(self, dots: Dots, given: Given) -> Percept:
        settings = self.settings
        for trial, bank in enumerate(self.banks):
            own = slice(trial, trial + 1)
            imagined = self._imagined and {name: code[own] for name, code in self._imagined.items()}
            bank.step(dots[own], given[own], settings, imagined)
            if bank.changed:
                self.interpreter.forget(trial)
        leader = Leader.stack([self._leader(bank) for bank in self.banks])
        best = leader.rivals[:, 0]

        present = np.asarray(dots.visible.any(axis=1))
        if given.assignment is None:
            spare = dots.visible.sum(axis=1) - (best.assignment >= 0).sum(axis=1)
            odds = LEAD_WEIGHT * leader.lead + SPARE_WEIGHT * np.log1p(spare)
            confidence = self.confidence.step(leader.binding, best.assignment, leader.errors, dots, odds)
            confidence[dots.flat] /= 2  # the mirror image casts the same dots
        else:
            confidence = present.astype(float)
        presence = self.presence.step(leader.signs, dots)

        # The behaviour module watches the dots where they are bound, and the expectation where they are not.
        unbound = 1 - leader.binding.sum(axis=2, keepdims=True)
        watched = leader.binding @ leader.position + unbound * best.posture
        watched[~(present & (leader.error < WATCHABLE))] = np.nan
        reading, dreamt = self.interpreter.read_posture(watched, dots.seconds, settings.behaviour, leader)
        self._imagined = reading.expected if settings.behaviour.closed_loop else None
        posture = np.where(present[:, None, None], best.posture, np.nan)
        posture = np.where(reading.imagining[:, None, None], dreamt, posture)
        body = Body(
            leader.binding,
            best.assignment,
            best.perspective,
            posture,
            confidence,
            reading,
            leader.rivals,
            presence=presence,
        )
        return Percept((body,))

    def _leader(self, bank: Bank) -> Leader:
        seen = bank.seen
        order = bank.ranking()[:PLACES]
        assignment = strongest(seen.binding[order])
        # Once the leader is grown, copies that bind as it does are no rivals to it.
        differs = (assignment != assignment[0]).any(axis=1) | (not bank.grown[0])
        differs[0] = True
        order, assignment = order[differs], assignment[differs]
        error = bank.error[order]
        lead = (error[1:].min(initial=np.inf) - error[0]) / (error[0] + LEAST_ERROR)
        view = seen.perspective if len(seen.perspective.scale) == 1 else seen.perspective[order]
        rivals = Rivals(softmax(-error / RIVALRY), assignment, view, seen.posture[order], bank.latest[order])
        return Leader(
            seen.binding[0],
            seen.errors[0],
            signs(seen, float(tilt_error(seen.perspective.rotation[0], self.settings.neural))),
            bank.latest[0],
            np.clip(lead, *LEADS),
            seen.position[0],
            _first(seen.gestalt),
            _first(seen.latent),
            _first(seen.expected),
            filled(rivals, PLACES, len(self.model.points), with_errors=True),
        )


def _first(activity: Activity) -> Activity:
    return {name: code[0] for name, code in activity.items()}


def _typical_posture(model: GestaltModel) -> Array:
    """(joints, 3) what the posture VAE generates from the middle of its prior."""
    vae = model.vaes["posture"]
    latents = vae.encode(torch.zeros(vae.shape))[0].shape
    return model.codes.position(vae.decode(torch.zeros(latents)).numpy()).astype(float)
