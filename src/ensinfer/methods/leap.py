"""The strongest correlation of a regulator with the target's present or later values."""

import numpy as np
from pydantic import Field

from ensinfer.errors import NotApplicableError
from ensinfer.inputs.dataset import Dataset
from ensinfer.methods.base import Method, by_block
from ensinfer.methods.trajectories import TimeSettings, trajectories
from ensinfer.numerics import unit_rows

MIN_PAIRS = 3


class Parameters(TimeSettings):
    max_lag: float = Field(0.1, ge=0, lt=1, description="Longest lag, as a share of the median series' length.")
    max_points: int = Field(500, ge=4, description="Single cells are pooled into at most this many bins a branch.")


def leap(dataset: Dataset, parameters: Parameters, targets: np.ndarray, seed: int) -> np.ndarray:
    series = [trajectory.values for trajectory in trajectories(dataset, parameters.max_points)]
    median_length = np.median([values.shape[1] for values in series])
    longest = max(1, int(parameters.max_lag * median_length)) if parameters.max_lag else 0
    series = [values for values in series if values.shape[1] > longest]
    if sum(values.shape[1] - longest for values in series) < MIN_PAIRS:
        raise NotApplicableError(f"needs at least {MIN_PAIRS} pairs of time points {longest} steps apart")

    def window(genes: np.ndarray, lag: int) -> np.ndarray:
        return unit_rows(np.hstack([values[genes, lag : values.shape[1] - longest + lag] for values in series]))

    leading = window(dataset.regulators, 0)

    def strongest(block: np.ndarray) -> np.ndarray:
        highest, lowest = np.zeros((2, len(leading), len(block)))
        for lag in range(longest + 1):
            lagged = leading @ window(block, lag).T
            np.maximum(highest, lagged, out=highest)
            np.minimum(lowest, lagged, out=lowest)
        return np.where(highest >= -lowest, highest, lowest)

    return by_block(strongest, targets)


METHOD = Method(
    name="leap",
    summary="Largest lagged correlation, with lags taken within each series.",
    citation="Specht and Li (2017), Bioinformatics 33:764",
    parameters=Parameters,
    run=leap,
    seconds=lambda size, given: size.pairs * (2 + given.max_lag * size.steps / 3) * (5e-9 + 4e-11 * size.steps),
    needs_time=True,
    signed=True,
)
