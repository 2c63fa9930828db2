"""A random forest predicts each target's rate of transcription: its change plus its decay."""

import numpy as np
from pydantic import Field

from ensinfer.inputs.dataset import Dataset
from ensinfer.inputs.size import forest_seconds
from ensinfer.methods.base import Method, by_target
from ensinfer.methods.forests import Forests, Trees
from ensinfer.methods.trajectories import TimeSettings, Trajectory, Transitions, steady_profiles, trajectories
from ensinfer.numerics import divide


class Parameters(TimeSettings):
    n_trees: Trees = 500
    decay: float | None = Field(None, ge=0, description="Decay rate of every gene. Unset: each gene's, from the data.")


def decay_rates(series: list[Trajectory]) -> np.ndarray:
    """The fastest exponential that joins a gene's highest and lowest value in any series."""
    floor = min(one.values.min() for one in series)
    rates = []
    for times, values, _ in series:
        logs = np.log(np.maximum(values - floor, 1e-6))
        rates.append(divide(np.ptp(logs, axis=1), np.abs(times[values.argmax(axis=1)] - times[values.argmin(axis=1)])))
    return np.max(rates, axis=0)


def dyngenie3(dataset: Dataset, parameters: Parameters, targets: np.ndarray, seed: int) -> np.ndarray:
    series, steady = trajectories(dataset, parameters.max_points), steady_profiles(dataset)
    before, after, steps = Transitions.of(series)
    decay = decay_rates(series) if parameters.decay is None else np.full(len(before), parameters.decay)
    predictors = np.hstack([before[dataset.regulators], steady[dataset.regulators]])
    # In a steady sample, a gene's own value is the answer.
    forests = Forests(dataset, predictors, seed, own_past=steady.size == 0)

    def importance(target: int) -> np.ndarray:
        transcription = (after[target] - before[target]) / steps + decay[target] * before[target]
        response = np.concatenate([transcription, decay[target] * steady[target]])
        shares = forests.grow(target, response, parameters.n_trees)[0] * (dataset.regulators != target)
        return divide(shares, shares.sum())

    return by_target(importance, targets)


METHOD = Method(
    name="dyngenie3",
    summary="Importance of each regulator in a random forest that predicts the target's rate of transcription.",
    citation="Huynh-Thu and Geurts (2018), Sci Rep 8:3384",
    parameters=Parameters,
    run=dyngenie3,
    seconds=lambda size, given: forest_seconds(size, size.steps + size.steady, given.n_trees),
    needs_time=True,
    settled={"n_trees": None},
    at_genome_scale=False,
    libraries=("numba",),
)
