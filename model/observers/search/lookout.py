"""Remembers the paths of one trial's flat dots, and shows them to the proposer every so often."""

from dataclasses import replace

import numpy as np

from model.arrays import Array, padded
from model.gestalt.proposer.features import LAGS
from model.gestalt.proposer.network import Proposer
from model.observers.search.cloud import Cloud
from model.observers.search.hints import Hints

PAUSE = 0.06  # the least seconds between two looks
QUIET = 0.2  # the seconds without a doubt of the tracker's, after which looks are half as frequent
LEAP = 0.15  # in cloud sizes, by which a step must differ from the dot's velocity to begin another path


class Lookout:
    def __init__(self, proposer: Proposer) -> None:
        self.proposer = proposer
        self.ago: Array = np.zeros(1)  # (frames,) in seconds, the latest first
        self.places: Array = np.full((1, 0, 2), np.nan)  # (frames, slots, 2)
        self.hints: Hints | None = None  # of the last look
        self.looked: Array = np.empty(0, int)  # (slots,) each dot's number in that look, or -1
        self.waited = self.quiet = 0.0  # the seconds since that look, and since the tracker's last doubt

    def step(self, cloud: Cloud) -> Hints | None:
        """None unless there are flat dots."""
        self.ago += cloud.seconds
        self.waited += cloud.seconds
        if not (cloud.flat and len(cloud.slots)):
            self.hints = None
            return None
        self._remember(cloud)
        self.quiet = (self.quiet + cloud.seconds) * cloud.sure.all()
        pause = PAUSE if self.quiet < QUIET else 2 * PAUSE
        if self.hints and cloud.seconds and not cloud.changed and self.waited < pause:
            self.looked[cloud.slots[cloud.new]] = -1
            return replace(self.hints.among(self.looked[cloud.slots]), fresh=False)
        paths = (self._paths(cloud.slots) - cloud.position[:, :2].mean(axis=0)) / max(cloud.size, 1e-30)
        self.hints = Hints.of(self.proposer, paths)
        self.waited = 0.0
        self.looked[:] = -1
        self.looked[cloud.slots] = np.arange(len(cloud.slots))
        return self.hints

    def _remember(self, cloud: Cloud) -> None:
        slots = max(len(self.looked), cloud.slots[-1] + 1)
        self.looked = padded(self.looked, (slots,), -1)
        past = padded(self.places, (len(self.ago), slots, 2), np.nan)
        now = np.full((slots, 2), np.nan)
        now[cloud.slots] = cloud.position[:, :2]
        miss = (now - past[0])[cloud.slots] - cloud.seconds * cloud.velocity[:, :2]
        leapt = np.linalg.norm(miss, axis=1) > LEAP * cloud.size + 5 * cloud.noise
        past[:, cloud.slots[cloud.new | leapt | cloud.changed]] = np.nan
        kept = (self.ago > 0) & (self.ago < LAGS[-1] + PAUSE)
        self.ago = np.append(0, self.ago[kept])
        self.places = np.concatenate([now[None], past[kept]])

    def _paths(self, slots: Array) -> Array:
        """(dots, lags, 2), each from the nearest frame."""
        offsets = np.abs(self.ago[:, None] - LAGS)  # (frames, lags)
        paths = self.places[offsets.argmin(axis=0), slots[:, None]]
        paths[:, offsets.min(axis=0) >= PAUSE] = np.nan
        return paths
