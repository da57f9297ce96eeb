"""The order of the points in a frame, which is that of the columns in an exported table."""

from collections.abc import Sequence

import numpy as np

from model.arrays import Array


class Columns:
    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng
        self.label: Array = np.empty(0, int)  # what each column shows

    def fill(self, wanted: Sequence[int]) -> None:
        """Shows just these labels, in a new order if they are others than before."""
        if sorted(wanted) != sorted(self.label):
            self.label = self.rng.permutation(np.array(wanted, int))

    def shuffle(self, among: Array | slice = slice(None)) -> None:
        self.label = self.label.copy()
        self.label[among] = self.rng.permutation(self.label[among])
