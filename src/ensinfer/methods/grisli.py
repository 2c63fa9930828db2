"""Stability selection of the regulators that explain each target's velocity."""

import numpy as np
from pydantic import Field

from ensinfer import parallel
from ensinfer.inputs.dataset import Dataset
from ensinfer.methods.base import Method, blocks_of
from ensinfer.methods.trajectories import TimeSettings, Trajectory, Transitions, trajectories
from ensinfer.numerics import divide

PATH_FLOOR = 1e-6  # of the penalty at which a path starts


class Parameters(TimeSettings):
    path_length: int = Field(10, ge=1, le=30, description="Regulators that each lasso path selects.")
    resamples: int = Field(300, ge=2, description="Random halves of the samples.")
    min_weight: float = Field(0.0, ge=0, le=1, description="Regulators are rescaled at random between this and 1.")


def kernel_velocities(times: np.ndarray, values: np.ndarray, width: float | None = None) -> np.ndarray:
    """Each cell's mean slope to later cells and to earlier ones, weighted by their nearness in time and expression."""
    gram, gaps = values.T @ values, times - times[:, None]
    distances = (gram.diagonal() + gram.diagonal()[:, None] - 2 * gram).clip(0)

    def bandwidth(squares: np.ndarray) -> float:
        return float(np.quantile(squares, 0.1, method="hazen") or squares.mean() or 1)

    exponents = -distances / (2 * (width or bandwidth(distances))) - gaps**2 / (2 * bandwidth(gaps**2))
    slopes = np.zeros_like(gaps)
    for side in (gaps > 0, gaps < 0):
        peak = exponents.max(axis=1, where=side, initial=exponents.min(), keepdims=True)  # or all could underflow
        weights = gaps**2 * np.exp(exponents - peak, where=side, out=np.zeros_like(gaps))
        slopes += divide(divide(weights, weights.sum(axis=1, keepdims=True)), gaps) / 2
    return values @ slopes.T - values * slopes.sum(axis=1)


def states_and_velocities(series: list[Trajectory], single_cells: bool) -> tuple[np.ndarray, np.ndarray]:
    before, after, steps = Transitions.of(series)
    if not single_cells:
        return before, (after - before) / steps
    return np.hstack([one.values for one in series]), np.hstack(
        [kernel_velocities(one.times, one.values) for one in series]
    )


def grisli(dataset: Dataset, parameters: Parameters, targets: np.ndarray, seed: int) -> np.ndarray:
    from ensinfer.kernels.lasso import area_rewards, path_ages

    states, velocities = states_and_velocities(trajectories(dataset, parameters.max_points), dataset.pseudotime)
    varies = np.ptp(states, axis=1, keepdims=True) > 0
    predictors, n = (states * varies)[dataset.regulators], states.shape[1]
    length = min(parameters.path_length, len(predictors), n // 2)
    blocks = [velocities[block] * varies[block] for block in blocks_of(targets)]

    def rewards(number: int) -> np.ndarray:
        """Two consecutive numbers are the two halves of one split."""
        half = np.split(np.random.default_rng([seed, number // 2]).permutation(n), [n // 2])[number % 2]
        weights = np.random.default_rng([seed, number, 1]).uniform(parameters.min_weight, 1, (len(predictors), 1))
        design = predictors[:, half] * weights
        products = np.vstack([block[:, half] @ design.T for block in blocks])
        floors = PATH_FLOOR * np.abs(products).max(axis=1)
        return area_rewards(path_ages(design @ design.T, products, length, floors), length)

    total = np.zeros((len(targets), len(predictors)), np.int32)
    for earned in parallel.each(rewards, range(parameters.resamples)):
        total += earned
    return total.T / (parameters.resamples * length)


METHOD = Method(
    name="grisli",
    summary="How early and how often the regulator enters lasso paths for the target's velocity.",
    citation="Aubin-Frankowski and Vert (2020), Bioinformatics 36:4774",
    parameters=Parameters,
    run=grisli,
    seconds=lambda size, given: size.pairs * given.resamples * 4e-9 * given.path_length,
    needs_time=True,
    settled={"resamples": 40},
    at_genome_scale=False,
    libraries=("numba",),
)
