"""The order in which the dots reach the observer."""

from collections.abc import Sequence

import numpy as np

from model.arrays import Array


class Slots:
    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.source: Array = np.empty(0, int)  # what each slot shows; -1 for nothing

    def fill(self, wanted: Sequence[int]) -> None:
        """Shows just these sources. Those already shown keep their slots, so that no binding is lost."""
        source = np.where(np.isin(self.source, wanted), self.source, -1)
        new = self.rng.permutation(np.setdiff1d(wanted, source))
        source = np.append(source, np.full(max(0, len(new) - (source < 0).sum()), -1))
        source[np.flatnonzero(source < 0)[: len(new)]] = new
        self.source = source

    def shuffle(self, among: Array | slice = slice(None)) -> None:
        self.source = self.source.copy()
        self.source[among] = self.rng.permutation(self.source[among])
