"""Remembers the paths of one trial's flat dots, and shows them to the proposer every so often."""

from collections import deque

import numpy as np
import torch
from scipy.special import log_expit

from model.arrays import Array, padded
from model.gestalt.proposer.features import LAGS, features
from model.gestalt.proposer.network import KIND, NO_JOINT, Proposer
from model.observers.search.cloud import Cloud
from model.observers.search.hints import Hints

PAUSE = 0.06  # the least seconds between two looks
QUIET = 0.2  # the seconds without a doubt of the tracker's, after which looks are half as frequent
LEAP = 0.15  # in cloud sizes, by which a step must differ from the dot's velocity to begin another path
STRANGER = 0.02  # the least probability that a dot is no joint of the body at hand
EAGERNESS = 10.0  # by which binding a dot is favoured, as the density counts only those that are bound
WEIGHT = 1.5  # of the proposer's log odds, beside the density's
SIDE_WEIGHT = 0.15  # of one pair's, since a body's pairs mostly repeat each other
BODY_WEIGHT = 0.15


class Lookout:
    """Keeps all by slot, so that a dot that was dark at the last look still has its hints."""

    def __init__(self, proposer: Proposer) -> None:
        self.proposer = proposer
        self.now = 0.0
        self.looked = self.doubted = -np.inf  # when last
        self.times: deque[float] = deque()
        self.places: deque[Array] = deque()  # (slots, 2) at each of those times
        self.born: Array = np.empty(0)  # (slots,) when each path began
        self.odds: Array = np.zeros((len(KIND), 0), np.float32)  # this and the next two as in Hints
        self.agreement: Array = np.zeros((3, 0, 0), np.float32)
        self.depth: Array = np.zeros(0)

    def step(self, cloud: Cloud) -> Hints | None:
        """None unless there are flat dots."""
        self.now += cloud.seconds
        if not (cloud.flat and len(cloud.slots)):
            return None
        resumed = not self.times or self.times[-1] < self.now - cloud.seconds - 1e-9
        self._remember(cloud)
        if not cloud.sure.all():
            self.doubted = self.now
        pause = PAUSE if self.now < self.doubted + QUIET else 2 * PAUSE
        fresh = resumed or cloud.changed or not cloud.seconds or self.now >= self.looked + pause
        if fresh:
            self._look(cloud)
        return Hints(self.odds, self.agreement, self.depth, fresh).among(cloud.slots)

    def _remember(self, cloud: Cloud) -> None:
        slots = max(len(self.born), cloud.slots[-1] + 2)  # the last stays empty, for hidden joints
        self.born = padded(self.born, (slots,), self.now)
        self.odds = padded(self.odds, (len(KIND), slots))
        self.agreement = padded(self.agreement, (3, slots, slots))
        self.depth = padded(self.depth, (slots,))

        places = np.full((slots, 2), np.nan)
        places[cloud.slots] = cloud.position[:, :2]
        before = padded(self.places[-1], places.shape, np.nan) if self.places else places
        miss = np.linalg.norm((places - before)[cloud.slots] - cloud.seconds * cloud.velocity[:, :2], axis=1)
        leapt = miss > LEAP * cloud.size + 5 * cloud.noise
        self.born[cloud.slots[cloud.new | leapt | cloud.changed]] = self.now
        if len(new := cloud.slots[cloud.new]):
            self.odds[:, new] = self.agreement[:, new] = self.agreement[:, :, new] = self.depth[new] = 0

        if self.times and not cloud.seconds:
            self.times.pop()
            self.places.pop()
        self.times.append(self.now)
        self.places.append(places)
        while self.times[0] < self.now - LAGS[-1] - PAUSE:
            self.times.popleft()
            self.places.popleft()

    def _paths(self, slots: Array) -> Array:
        """(dots, lags, 2), each from the nearest frame."""
        times, wanted = np.array(self.times), self.now - LAGS
        frames = np.abs(times[:, None] - wanted).argmin(axis=0)
        places = [padded(self.places[frame], (len(self.born), 2), np.nan)[slots] for frame in frames]
        known = (times[frames] >= self.born[slots, None]) & (np.abs(times[frames] - wanted) < PAUSE)
        return np.where(known[..., None], np.stack(places, axis=1), np.nan)

    @torch.inference_mode()
    def _look(self, cloud: Cloud) -> None:
        self.looked = self.now
        slots, size = cloud.slots, max(cloud.size, 1e-30)
        paths = (self._paths(slots) - cloud.position[:, :2].mean(axis=0)) / size
        seen = features(torch.tensor(paths.clip(-1e3, 1e3)[None], dtype=torch.float32))
        kind, depth, same_body, same_side = (each[0] for each in self.proposer(seen))

        chance = kind.softmax(dim=1).numpy().T + 1e-6  # (kinds + 1, dots)
        self.odds[:, slots] = WEIGHT * np.log(EAGERNESS * chance[KIND] / (chance[NO_JOINT] + STRANGER))
        sides = np.array([0, 1, -1], np.float32)[:, None, None]
        of_sides = SIDE_WEIGHT * sides**2 * log_expit(sides * same_side.numpy())
        agreement = WEIGHT * (of_sides + BODY_WEIGHT * log_expit(same_body.numpy()))  # (3, dots, dots)
        self.agreement[:, slots[:, None], slots] = agreement * ~np.eye(len(slots), dtype=bool)
        self.depth[slots] = size * (depth * seen.unit).numpy()
