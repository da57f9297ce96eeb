"""What an experiment is given: recordings, trained networks, and a way to spread its work."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from model.arrays import Array
from model.experiments.job_cache import JobCache
from model.gestalt.files import save_model
from model.gestalt.model import GestaltModel
from model.motion.recordings import Recordings
from model.progress import Progress, silent

T = TypeVar("T")
Arrays = dict[str, Array]


@dataclass(frozen=True)
class Context:
    recordings: Recordings  # one that is missing raises a GestaltError, and the report says so
    cache: JobCache
    quick: bool = False
    progress: Progress = silent  # runs from 0 to 1 in each call that does work

    def size(self, full: T, quick: T) -> T:
        """A count, length or grid: the one for a full run, or the one for a quick look."""
        return quick if self.quick else full

    @property
    def seeds(self) -> range:
        """One for each independently trained network."""
        return range(self.size(10, 2))

    def map(self, job: Callable[..., Mapping[str, Any]], calls: Iterable[Sequence[Any]]) -> Arrays:
        """Runs `job(*arguments)` for each call, in parallel, and stacks each of the arrays that it names.

        The job is a function at the top of a module. What it returns depends on its arguments alone,
        which are numbers, settings, motions, trials and paths from `networks`. Each call's result is
        kept on disk, so a call should be worth a second or more.
        """
        results = self.each(job, calls)
        return {name: np.stack([result[name] for result in results]) for name in results[0]}

    def each(self, job: Callable[..., Mapping[str, Any]], calls: Iterable[Sequence[Any]]) -> list[Arrays]:
        """Like `map`, for results that differ in shape."""
        files = self.cache.files(_save_arrays, ".npz", [(job, *call) for call in calls], self.progress)
        return [_load_arrays(file) for file in files]

    def networks(self, train: Callable[..., GestaltModel], *arguments: Any) -> list[Path]:
        """The model file of `train(*arguments, seed)` for each seed. Experiments share equal ones."""
        return self.trained([(train, *arguments, seed) for seed in self.seeds])

    def trained(self, calls: Iterable[Sequence[Any]]) -> list[Path]:
        """The model file of each (train, *arguments)."""
        return self.cache.files(_save_network, ".safetensors", calls, self.progress)


def _save_arrays(path: Path, job: Callable[..., Mapping[str, Any]], *arguments: Any) -> None:
    np.savez_compressed(path, allow_pickle=False, **job(*arguments))


def _load_arrays(path: Path) -> Arrays:
    with np.load(path, allow_pickle=False) as archive:
        return dict(archive)


def _save_network(path: Path, train: Callable[..., GestaltModel], *arguments: Any) -> None:
    save_model(train(*arguments), path)
