"""One trial's rival copies of the network. The first leads, losers are dropped, and new ones are seeded."""

from dataclasses import replace

import numpy as np

from model.arrays import Array, padded
from model.gestalt.codes import Activity
from model.gestalt.model import GestaltModel
from model.gestalt.points import limbs
from model.motion.joints import mirror_order
from model.observers.confidence import strongest
from model.observers.interface import ANOTHER_BODY, Given, Perspective
from model.observers.neural.seeds import Seeds, tilt
from model.observers.rule.adaptation import adapt, step_shares
from model.observers.rule.extensions import follow_body, hidden_error
from model.observers.rule.network import Pass, perceive
from model.observers.rule.state import State, as_seen
from model.settings.neural import NeuralSettings
from model.settings.observer import ObserverSettings
from model.tracking.dots import Dots

ROUND = 16  # steps that a copy gets before it may lead, or be dropped
KEPT = 3  # copies that outlast a round
SCOUTS = 3  # new copies in a round, while the leader fits well
FACINGS = 6  # of the new copies in a full round, those that only face another way than the leader
DOUBTS = 3  # and those that are the leader with second thoughts on a limb; twice as many in a full round
REFITTED = 2  # and those that have its binding, or the mirror image, with the view fitted anew
CALM = 0.12  # the error up to which the leader fits well
PATIENCE = (8, 22)  # rounds that a leader which fits well, or badly, must win before the search rests
REST = 4  # new copies then start in only one of so many rounds
ALARM = 0.6  # a leader's error that rises by this much starts a full round at once
MEMORY = 0.05  # the share of a step's error in the running one
NEWCOMER = 0.5  # the share of its lead that a new copy is credited with
LEAD = 0.9  # a rival takes over with an error below this share of the leader's
TILT_ERROR = 0.3  # that a view upside down is charged, at the strongest expectation of an upright body
LATE_BIAS = -3.0  # of a dot that appears while others are bound


class Bank:
    seen: Pass  # the last one, of every copy

    def __init__(self, model: GestaltModel, typical: Array) -> None:
        self.model = model
        self.seeds = Seeds(typical, limbs(model.points, model.bones), mirror_order(model.points))
        self.state = State.blank(as_seen(1, 3), len(model.points), 0, 0)
        self.error = np.zeros(1)  # (copies,) running
        self.latest = np.zeros(1)  # (copies,) in the last pass
        self.age = np.zeros(1)  # (copies,) steps
        self.clock = 0.0  # steps into the round
        self.wins = 0  # rounds that the leader's binding has outlasted
        self.changed = False  # whether the last frame has brought another leader

    @property
    def grown(self) -> Array:
        """(copies,) which have had their first round."""
        return self.age >= ROUND - 1e-6

    def ranking(self) -> Array:
        """The leader, then the others by their errors. Beside a grown leader, only grown copies count."""
        others = 1 + np.argsort(self.error[1:], kind="stable")
        return np.append(0, others[self.grown[others] | ~self.grown[0]])

    def step(self, dots: Dots, given: Given, settings: ObserverSettings, imagined: Activity | None) -> None:
        """Takes one trial's frame. `seen` is then its last pass, with the copies in the same order."""
        self.changed = False
        self._meet(dots, given, settings)
        if settings.neural.follow:
            self.state = follow_body(self.state, dots)
        for share in step_shares(dots):
            self._select(dots, given, settings)
            seen = perceive(self.model, self.state, dots, given, settings.gradient, settings.neural)
            if imagined:
                expected = {
                    name: np.broadcast_to(code, seen.expected[name].shape) for name, code in imagined.items()
                }
                seen = replace(seen, expected=expected)
            self.seen = seen
            if dots.visible.any():
                self._judge(float(share[0]), settings)
                self.state = adapt(self.state, seen, given, settings, settings.neural, share)

    def _meet(self, dots: Dots, given: Given, settings: ObserverSettings) -> None:
        """If most dots are new, it begins again, from the view that it has."""
        afresh = 2 * dots.new.sum() > dots.visible.sum()
        late = LATE_BIAS if settings.neural.competition and not afresh else _first_bias(settings)
        self.state = self.state.with_dots(dots.new, late)
        if afresh:
            self.changed = True
            self._begin(dots, given, settings)

    def _begin(self, dots: Dots, given: Given, settings: ObserverSettings) -> None:
        """A full round, in which the leader is as young as its rivals."""
        self._keep([0])
        self.age[:] = self.clock = self.wins = 0
        self._seed(dots, given, settings, full=True)

    def _judge(self, share: float, settings: ObserverSettings) -> None:
        """Each copy's error: of its bound pairs, and of joints left hidden though dots are free."""
        possible = min(len(self.model.points), int(self.seen.visible.sum()))
        unbound = np.maximum(possible - self.seen.binding.sum(axis=(1, 2)), 0)
        error = self.seen.strain.sum(axis=1) + hidden_error(self.seen, settings.neural) * unbound
        self.latest = error / possible + tilt_error(self.seen.perspective.rotation, settings.neural)

        young = ~self.grown
        self.error += np.where(young, 1, MEMORY * share) * (self.latest - self.error)
        if not young[0]:  # the error swings with the posture, so a newcomer is placed by the leader's
            placed = self.error[0] + NEWCOMER * (self.latest - self.latest[0])
            self.error = np.where(young, np.maximum(placed, self.latest / 2), self.error)
        self.age += share
        self.clock += share

    def _select(self, dots: Dots, given: Given, settings: ObserverSettings) -> None:
        if not _has_rivals(given, settings):
            self._keep([0])
            return
        if not dots.visible.any():
            return
        if self.grown[0] and self.latest[0] > self.error[0] + ALARM:
            self._begin(dots, given, settings)
            return

        rank = np.where(self.grown, self.error, np.inf)
        rank[0] = LEAD * self.error[0]
        if self.clock < ROUND - 1e-6:
            if (best := int(rank.argmin())) > 0:
                self._lead_with([best, *(copy for copy in range(len(rank)) if copy != best)])
            return
        distinct: dict[bytes, int] = {}
        assignments = strongest(self.seen.binding)
        for copy in np.argsort(rank, kind="stable").tolist():
            distinct.setdefault(assignments[copy].tobytes(), copy)
        kept = list(distinct.values())[:KEPT]
        self._lead_with(kept)
        self.clock = 0.0
        self.wins += 1
        full = bool(self.error[0] > CALM)
        if self.wins >= PATIENCE[full] and self.wins % REST:
            return
        if given.assignment is None and settings.neural.competition:
            self._doubt(dots, kept[0], 2 * DOUBTS if full else DOUBTS, settings)
        self._seed(dots, given, settings, full)

    def _doubt(self, dots: Dots, leader: int, count: int, settings: ObserverSettings) -> None:
        """`leader` is its place in the last pass."""
        binding = self.seen.binding[leader]  # (joints, slots)
        hidden = 1 - binding.sum(axis=1)
        strain = self.seen.strain[leader] + hidden_error(self.seen, settings.neural) * hidden
        binding = padded(binding, self.state.bias.shape[1:])  # dots may have come since
        room = settings.neural.views - len(self.age)
        if room >= count + REFITTED:
            self._add(self.seeds.refitted(self.state[:1], binding, dots.position[0], settings.neural))
            self._add(self.seeds.doubting(self.state[:1], binding, strain, count))

    def _lead_with(self, copies: list[int]) -> None:
        before, after = strongest(self.seen.binding[[0, copies[0]]])
        self.changed |= bool((before != after).mean() > ANOTHER_BODY)
        if (before != after).any():
            self.wins = 0
        self._keep(copies)

    def _keep(self, copies: list[int]) -> None:
        if copies != list(range(len(self.age))):
            self.state = self.state[copies]
            self.error, self.latest, self.age = self.error[copies], self.latest[copies], self.age[copies]

    def _seed(self, dots: Dots, given: Given, settings: ObserverSettings, full: bool) -> None:
        count = settings.neural.views - len(self.age)
        if count <= 0 or not _has_rivals(given, settings):
            return
        leader = self.state.perspective[0]
        views = []
        facings = min(FACINGS if full else SCOUTS, count) if self.age[0] else 0
        if facings:
            views.append(self.seeds.beside(leader, facings))
        if full and count > facings:
            views.append(self.seeds.around(dots.position[dots.visible], count - facings, settings.neural))
        _, joints, slots = self.state.bias.shape
        self._add(State.blank(Perspective.join(views), joints, slots, _first_bias(settings)))

    def _add(self, fresh: State) -> None:
        self.state = State.join([self.state, fresh])
        self.error, self.latest, self.age = (
            np.append(values, np.zeros(len(fresh.scale))) for values in (self.error, self.latest, self.age)
        )


def tilt_error(rotation: Array, settings: NeuralSettings) -> Array:
    return TILT_ERROR * settings.upright * tilt(rotation)


def _has_rivals(given: Given, settings: ObserverSettings) -> bool:
    return settings.neural.rival_views and given.perspective is None


def _first_bias(settings: ObserverSettings) -> float:
    """Under competition every pair starts even, and the binding is a blur."""
    return 0.0 if settings.neural.competition else settings.gradient.initial_bias
