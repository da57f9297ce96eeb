"""Several bodies in one trial: a search for each, on the dots around it, and one more for a newcomer."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from model.arrays import Array
from model.geometry import distances
from model.observers.interface import BODY_SEEN
from model.observers.search.cloud import Cloud
from model.observers.search.outcome import Outcome
from model.observers.search.search import Search
from model.settings.search import SearchSettings

FOUND = 0.6  # the clarity from which a newcomer counts as a body
AROUND_CM = 45.0  # from a body's joints, within which it may take a dot
AROUND_STEPS = 8  # after which those dots are chosen anew
NEIGHBOURHOOD = 3.5  # of a dot, in the radius that holds half a body's number of dots
BARRED_SECONDS = 0.5  # for which a body leaves alone a dot that it has lost to another
GONE_SECONDS = 0.3  # after which a body that is not seen gives up its place
RETURN_SECONDS = 3.0  # within which a body that appears near a lost one is that one
RETURN_CM = 100.0  # this near, and as much again each second


@dataclass
class Place:
    """One of the percept's bodies."""

    search: Search | None = None
    slots: Array = field(default_factory=lambda: np.empty(0, int))  # of the dots around it
    barred: dict[int, float] = field(default_factory=dict)  # slot -> until when
    seen: float = -np.inf  # when last
    centre: Array = field(default_factory=lambda: np.zeros(3))  # where


class Crowd:
    def __init__(self, new_search: Callable[[], Search], bodies: int) -> None:
        self.new_search = new_search
        self.places = [Place() for _ in range(bodies)]
        self.seeker = new_search()
        self.rng = np.random.default_rng(0)
        self.now = 0.0

    def step(self, cloud: Cloud, settings: SearchSettings) -> list[Outcome | None]:
        """One for each place; None where it shows no body."""
        self.now += cloud.seconds
        outcomes = [self._follow(place, cloud, settings) for place in self.places]
        outcomes = self._share(outcomes)
        free = np.flatnonzero(~np.isin(cloud.slots, _held(outcomes)))
        if not all(outcomes) and 2 * len(free) > len(self.seeker.body.template):
            outcome = self.seeker.step(self._promising(cloud.among(free)), settings)
            if outcome and outcome.clarity > FOUND and (k := self._place_for(outcome)) is not None:
                self.places[k] = Place(self.seeker, outcome.cloud.slots, {}, self.now, _centre(outcome))
                self.seeker = self.new_search()
                outcomes[k] = replace(outcome, changed=True)
        elif self.seeker.last:
            self.seeker = self.new_search()
        return outcomes

    def _follow(self, place: Place, cloud: Cloud, settings: SearchSettings) -> Outcome | None:
        if (search := place.search) is None:
            return None
        # The dots around a body seldom change, and the search is quicker while they do not.
        if search.last and (search.pace.age % AROUND_STEPS == 0 or cloud.new.any()):
            place.slots = _around(search.last, cloud)
        place.barred = {slot: until for slot, until in place.barred.items() if until > self.now}
        dots = cloud.dots_in(np.setdiff1d(place.slots, list(place.barred)) if place.barred else place.slots)
        outcome = search.step(cloud.among(dots[dots >= 0]), settings)
        if outcome and outcome.presence > BODY_SEEN:
            place.seen, place.centre = self.now, _centre(outcome)
            return outcome
        if self.now > place.seen + GONE_SECONDS:
            place.search = None
        return None

    def _share(self, outcomes: list[Outcome | None]) -> list[Outcome | None]:
        """A dot that several bodies hold stays with the one that would miss it most."""
        held = _held(outcomes)
        for slot in np.flatnonzero(np.bincount(held) > 1).tolist():
            claims = {k: each for k, each in enumerate(outcomes) if each and slot in each.slots}
            for k in sorted(claims, key=lambda k: _need(claims[k], slot, held))[:-1]:
                self.places[k].barred[slot] = self.now + BARRED_SECONDS
                outcomes[k] = claims[k].without(slot)
        return outcomes

    def _promising(self, free: Cloud) -> Cloud:
        """The dots around the seeker's body; else those around any dot, as a beam is lost in a wide scene."""
        if self.seeker.last and self.seeker.last.presence > BODY_SEEN:
            return free.among(free.dots_in(_around(self.seeker.last, free)))
        if free.hints:
            return free
        gaps = np.linalg.norm(free.position - self.rng.choice(free.position), axis=1)
        radius = NEIGHBOURHOOD * np.sort(gaps)[len(self.seeker.body.template) // 2]
        return free.among(np.flatnonzero(gaps <= radius))

    def _place_for(self, newcomer: Outcome) -> int | None:
        """That of a body just lost near by, or else the one that is longest unused."""
        away = self.now - np.array([place.seen for place in self.places])  # (places,) in seconds
        gaps = np.array([place.centre for place in self.places]) - _centre(newcomer)
        cm = newcomer.scored.perspective.scale[0] * np.linalg.norm(gaps, axis=1)
        lost = (away > 0) & (away < RETURN_SECONDS) & (cm < RETURN_CM * (1 + away))
        if lost.any():
            return int(np.where(lost, cm, np.inf).argmin())
        return int(away.argmax()) if away.max() > GONE_SECONDS else None


def _held(outcomes: list[Outcome | None]) -> Array:
    """The slots that are bound, once for each body that holds them."""
    slots = np.concatenate([[-1], *(each.slots for each in outcomes if each)])
    return slots[slots >= 0]


def _joints(outcome: Outcome) -> Array:
    """(joints, 3) the leader's, as seen."""
    joints = outcome.scored.perspective.to_seen(outcome.scored.hypotheses.posture)[0]
    return joints * [1, 1, not outcome.cloud.flat]


def _centre(outcome: Outcome) -> Array:
    return _joints(outcome).mean(axis=0)


def _around(outcome: Outcome, cloud: Cloud) -> Array:
    """The slots of a body's own dots, wherever they now are, and of those that are near it."""
    own = cloud.dots_in(outcome.slots)
    joints = np.vstack([cloud.position[own[own >= 0]], _joints(outcome)])
    cm = outcome.scored.perspective.scale[0] * distances(cloud.position, joints)
    return cloud.slots[cm.min(axis=1) < AROUND_CM]


def _need(outcome: Outcome, slot: int, held: Array) -> float:
    """What a body would lose by giving up that dot, for none or for one that nobody holds."""
    slots = outcome.cloud.slots
    gain = outcome.scored.gain[0, (outcome.slots == slot).argmax()]  # (dots,)
    return float(gain[slots == slot][0] - gain[~np.isin(slots, held)].max(initial=0))
