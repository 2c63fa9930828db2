"""What a level-1 method is."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ensinfer import parallel
from ensinfer.inputs.dataset import Dataset, Effort
from ensinfer.inputs.size import Size, method_megabytes
from ensinfer.settings import Settings

# Matrix products see targets in blocks of this size, whatever the threads and shards, and so round alike.
TARGET_BLOCK = 32


@dataclass(frozen=True)
class Method:
    name: str
    summary: str
    citation: str
    parameters: type[Settings]
    # (dataset, parameters, positions of the target genes, seed) -> regulators x targets
    run: Callable[[Dataset, Any, np.ndarray, int], np.ndarray]
    seconds: Callable[[Size, Any], float]  # on one core, from the data's size and the parameters
    needs_time: bool = False
    uses_priors: bool = False
    directed: bool = True
    signed: bool = False  # scores carry the sign of the effect, and their magnitude ranks
    shardable: bool = True  # a part of the targets costs about that part of the time
    megabytes: Callable[[Size], float] = method_megabytes
    settled: Mapping[str, Any] = field(default_factory=dict)  # the cheaper defaults, for all but small data
    at_genome_scale: bool = True  # if not, it costs more there than it adds, and runs only if asked for by name
    # Why it would be skipped on these data, or "". It must be quick, as the check before a run asks.
    why_unsuited: Callable[[Dataset], str] = lambda dataset: ""
    libraries: tuple[str, ...] = ()  # what its conda environment needs besides NumPy

    def settings(self, effort: Effort, **given: Any) -> Settings:
        """What the user set always wins."""
        return self.parameters(**{**({} if effort == "full" else self.settled), **given})


def seed_for(seed: int, name: str) -> np.uint64:
    """A seed from a name, so that a target's result does not depend on which other targets are run with it."""
    digest = hashlib.blake2b(f"{seed} {name}".encode(), digest_size=8).digest()
    return np.uint64(int.from_bytes(digest, "little"))


def blocks_of(items: np.ndarray, size: int = TARGET_BLOCK) -> list[np.ndarray]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def by_target(column: Callable[[int], np.ndarray], targets: np.ndarray) -> np.ndarray:
    """One column of scores a target, in parallel."""
    return np.stack(list(parallel.each(column, targets)), axis=1)


def by_block(columns: Callable[[np.ndarray], np.ndarray], targets: np.ndarray) -> np.ndarray:
    return np.concatenate(list(parallel.each(columns, blocks_of(targets))), axis=1)


def other_regulators(dataset: Dataset, target: int) -> np.ndarray:
    """Positions among the regulators of all but the target."""
    return np.flatnonzero(dataset.regulators != target).astype(np.uint32)
