"""Run a method in this process."""

import time

import numpy as np

from ensinfer.errors import NotApplicableError
from ensinfer.evidence.layer import Layer
from ensinfer.inputs.dataset import Dataset
from ensinfer.methods.base import TARGET_BLOCK, Method
from ensinfer.settings import Settings


def require_time(needs_time: bool, dataset: Dataset) -> None:
    if needs_time and not dataset.series:
        raise NotApplicableError("needs time series or pseudotime, and the data set has none")


def shard_targets(genes: int, shard: int, shards: int) -> np.ndarray:
    """Whole blocks of targets, so that a shard's arithmetic is that of the whole run. It may be empty."""
    blocks = -(-genes // TARGET_BLOCK)
    return np.arange(genes)[TARGET_BLOCK * (blocks * shard // shards) : TARGET_BLOCK * (blocks * (shard + 1) // shards)]


def run_native(
    method: Method, dataset: Dataset, parameters: Settings, seed: int = 0, shard: tuple[int, int] = (0, 1)
) -> Layer:
    require_time(method.needs_time, dataset)
    start, targets = time.perf_counter(), shard_targets(len(dataset.genes), *shard)
    values = method.run(dataset, parameters, targets, seed) if len(targets) else np.empty((len(dataset.regulators), 0))
    layer = Layer.checked(method.name, values, dataset, method.signed, targets)
    return layer.noting(parameters=parameters.model_dump(), seconds=time.perf_counter() - start)
