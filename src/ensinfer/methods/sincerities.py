"""A shift in a regulator's distribution over the cells predicts the next shift in the target's."""

from itertools import pairwise

import numpy as np
from pydantic import Field

from ensinfer.errors import NotApplicableError
from ensinfer.inputs.dataset import Dataset, Series
from ensinfer.methods.base import Method, by_target
from ensinfer.methods.trajectories import pooled_series
from ensinfer.numerics import divide
from ensinfer.settings import Settings

FEWEST_BINS = 5


class Parameters(Settings):
    bins: int = Field(10, ge=FEWEST_BINS, le=30, description="Time bins; fewer distinct times are used as they are.")


def time_bins(series: Series, most: int) -> tuple[list[np.ndarray], np.ndarray]:
    """Each bin's samples, and its time."""
    centres, bins, sizes = np.unique(series.times, return_inverse=True, return_counts=True)
    if len(centres) > most or sizes.min() < 2:
        edges = np.unique(np.quantile(series.times, np.linspace(0, 1, most + 1)))
        centres, bins = (edges[:-1] + edges[1:]) / 2, (np.searchsorted(edges, series.times) - 1).clip(0)
    filled = np.unique(bins)
    return [series.samples[bins == one] for one in filled], centres[filled]


def kolmogorov_smirnov(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For each row, the largest gap between the two empirical distribution functions."""
    m, n = first.shape[1], second.shape[1]
    values = np.hstack([first, second])
    order = values.argsort(axis=1)
    gaps = np.where(order < m, n, -m).cumsum(axis=1)[:, :-1]
    return (np.abs(gaps) * (np.diff(np.take_along_axis(values, order, axis=1)) > 0)).max(axis=1) / (m * n)


def _scaled(rows: np.ndarray, among: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows, on the scale where each column of `among` is centred and of length 1; and those lengths."""
    lengths = np.linalg.norm(among - among.mean(axis=0), axis=0) * (np.ptp(among, axis=0) > 1e-12 * among.max(axis=0))
    return np.ascontiguousarray(divide(rows - among.mean(axis=0), lengths)), lengths


def _coefficients(dataset: Dataset, bins: list[np.ndarray], times: np.ndarray, targets: np.ndarray) -> np.ndarray:
    from ensinfer.kernels.ridge import cross_validated_ridge

    values = dataset.expression
    rates = (
        np.array([kolmogorov_smirnov(values[:, a], values[:, b]) for a, b in pairwise(bins)]) / np.diff(times)[:, None]
    )
    predictors = rates[:-1, dataset.regulators]
    design, lengths = _scaled(predictors, predictors)
    scaled = [_scaled(predictors, np.delete(predictors, row, axis=0))[0] for row in range(len(predictors))]
    folds = np.array([np.delete(fold, row, axis=0) for row, fold in enumerate(scaled)])
    left_out = np.array([fold[row] for row, fold in enumerate(scaled)])
    found = by_target(lambda target: cross_validated_ridge(design, folds, left_out, rates[1:, target].copy()), targets)
    return divide(found, lengths[:, None])


def sincerities(dataset: Dataset, parameters: Parameters, targets: np.ndarray, seed: int) -> np.ndarray:
    binned = [time_bins(series, parameters.bins) for series in pooled_series(dataset)]
    usable = [(bins, times) for bins, times in binned if len(bins) >= FEWEST_BINS and np.median([*map(len, bins)]) > 1]
    if not usable:
        raise NotApplicableError(f"needs {FEWEST_BINS} time points with several samples each")
    branches = [_coefficients(dataset, bins, times, np.arange(len(dataset.genes))) for bins, times in usable]
    return np.max([divide(found, found.max()) for found in branches], axis=0)[:, targets]


METHOD = Method(
    name="sincerities",
    summary="Ridge coefficient of a regulator's distributional shift on the target's next one.",
    citation="Papili Gao et al. (2018), Bioinformatics 34:258",
    parameters=Parameters,
    run=sincerities,
    seconds=lambda size, given: size.genes * (4e-4 + 1.2e-6 * size.regulators) * (given.bins / 10) ** 3,
    needs_time=True,
    shardable=False,
    at_genome_scale=False,
    libraries=("numba",),
)
