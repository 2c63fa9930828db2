"""Run a method in this process."""

import time

import numpy as np

from ensinfer.engines.scores import Scores
from ensinfer.errors import NotApplicableError
from ensinfer.inputs.dataset import Dataset
from ensinfer.methods.base import Method
from ensinfer.settings import Settings


def run_native(method: Method, dataset: Dataset, parameters: Settings, seed: int = 0) -> Scores:
    if method.needs_time and not dataset.series:
        raise NotApplicableError("needs time series or pseudotime, and the data set has none")
    start = time.perf_counter()
    values = method.run(dataset, parameters, np.arange(len(dataset.genes)), seed).astype(np.float32)
    values[np.arange(len(values)), dataset.regulators] = 0
    if not np.isfinite(values).all():
        target = dataset.genes[int(np.argmin(np.isfinite(values).all(axis=0)))]
        raise FloatingPointError(f"{method.name} gave the target {target!r} a score that is not finite")
    return Scores(method.name, values, method.signed, parameters.model_dump(), time.perf_counter() - start)
