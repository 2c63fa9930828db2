"""Lasso Granger regressions on smoothed lags, under several settings, combined by a Borda count."""

from typing import Annotated

import numpy as np
from pydantic import Field, PositiveFloat

from ensinfer import parallel
from ensinfer.errors import NotApplicableError
from ensinfer.inputs.dataset import Dataset
from ensinfer.methods.base import Method, blocks_of
from ensinfer.methods.trajectories import TimeSettings, Trajectory, trajectories
from ensinfer.numerics import mean_ranks, unit_rows
from ensinfer.settings import CommaList

FEWEST_ROWS = 10
TOLERANCE = 3e-4  # on standardised coefficients; about glmnet's
Values = Annotated[list[PositiveFloat], CommaList]


class Parameters(TimeSettings):
    penalties: Values = Field(
        [0.2, 0.1, 0.05], min_length=1, description="Lasso penalties, for a response of variance 1."
    )
    lag_steps: Values = Field([1, 3], min_length=1, description="Distances between lags, in median time steps.")
    lags: int = Field(2, ge=1, le=20, description="Lags of each regulator.")
    kernel_width: float = Field(0.5, gt=0, description="Width of the smoothing kernel, in squared median time steps.")
    replicates: int = Field(3, ge=1, description="Runs of each setting; all but the first mask values at random.")
    masked: float = Field(0.2, ge=0, lt=1, description="Chance that a value is masked in those.")
    masked_zeros: float = Field(0.0, ge=0, lt=1, description="Chance that a zero is masked, in every run.")


def smooth(times: np.ndarray, values: np.ndarray, kept: np.ndarray, at: np.ndarray, width: float) -> np.ndarray:
    """Genes x `at`: the kernel-weighted mean of each gene's kept values."""
    exponents = (times[:, None] - at) ** 2 / width
    # Relative to the nearest sample, and never 0, so that neither a gap nor a mask leaves nothing to average.
    weights = np.exp(-np.minimum(exponents - exponents.min(axis=0), 600))
    kept = kept | ~kept.any(axis=1, keepdims=True)
    return (values * kept) @ weights / (kept @ weights)


def lagged_design(
    series: list[Trajectory], masks: list[np.ndarray], lags: np.ndarray, width: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Genes x lags x rows of smoothed values, and genes x rows of responses and of whether each was kept."""
    designs, responses, kept = [], [], []
    for (times, values, _), mask in zip(series, masks, strict=True):
        rows = times - times[0] >= lags[-1] * (1 - 1e-9)
        designs.append(np.stack([smooth(times, values, mask, times[rows] - lag, width) for lag in lags], axis=1))
        responses.append(values[:, rows])
        kept.append(mask[:, rows])
    return np.concatenate(designs, axis=2), np.hstack(responses), np.hstack(kept)


def granger_weights(design: np.ndarray, response: np.ndarray, penalties: np.ndarray) -> np.ndarray:
    """Penalties x regulators. `design` is genes x lags x rows, with the target's own, unpenalised lags last."""
    from ensinfer.kernels.lasso import lasso_path, standardise_rows

    genes, lags, rows = design.shape
    factors = np.repeat([genes / max(genes - 1, 1), 0.0], [(genes - 1) * lags, lags])
    flat = standardise_rows(design.reshape(-1, rows))
    path = lasso_path(flat, unit_rows(response[None])[0].astype(np.float32), factors, penalties, TOLERANCE)
    return np.abs(path).reshape(len(penalties), genes, lags).sum(axis=2)[:, :-1]


def _borda(dataset: Dataset, lagged: tuple[np.ndarray, np.ndarray, np.ndarray], penalties: np.ndarray) -> np.ndarray:
    """Targets x regulators: 1 / rank^2 of each non-zero weight, summed over the penalties."""
    design, responses, kept = lagged
    varies = np.ptp(design, axis=(1, 2)) > 1e-9 * np.abs(design).max(axis=(1, 2))  # smoothing leaves rounding
    design = ((design - design.mean(axis=2, keepdims=True)) * varies[:, None, None]).astype(np.float32)

    def weights(block: np.ndarray) -> np.ndarray:
        found = np.zeros((len(penalties), len(block), len(dataset.regulators)), np.float32)
        for place, target in enumerate(block):
            others, rows = dataset.regulators != target, np.flatnonzero(kept[target])
            if len(rows) > 2:
                own = design[np.append(dataset.regulators[others], target)].take(rows, axis=2)
                found[:, place, others] = granger_weights(own, responses[target, rows], penalties)
        return found

    points = np.zeros((len(design), len(dataset.regulators)))
    for run in np.concatenate(list(parallel.each(weights, blocks_of(np.arange(len(design))))), axis=1):
        points[run > 0] += mean_ranks(-run[run > 0]) ** -2
    return points


def singe(dataset: Dataset, parameters: Parameters, targets: np.ndarray, seed: int) -> np.ndarray:
    series = trajectories(dataset, parameters.max_points)
    step = np.median(np.concatenate([np.diff(one.times) for one in series]))
    generator, penalties = np.random.default_rng(seed), np.sort(parameters.penalties)[::-1].astype(float)
    points, runs = np.zeros((len(dataset.genes), len(dataset.regulators))), 0
    for replicate in range(parameters.replicates):
        chances = [
            (1 - parameters.masked * (replicate > 0)) * (1 - parameters.masked_zeros * (one.values == 0))
            for one in series
        ]
        masks = [generator.random(chance.shape) < chance for chance in chances]
        for lag_step in parameters.lag_steps:
            lags = step * lag_step * np.arange(1, parameters.lags + 1)
            lagged = lagged_design(series, masks, lags, parameters.kernel_width * step**2)
            if lagged[1].shape[1] >= FEWEST_ROWS:
                points += _borda(dataset, lagged, penalties)
                runs += len(penalties)
    if not runs:
        raise NotApplicableError(f"needs {FEWEST_ROWS} time points that have {parameters.lags} steps before them")
    return (points / runs).T[:, targets]


METHOD = Method(
    name="singe",
    summary="Borda count of lasso Granger regressions on kernel-smoothed lags.",
    citation="Deshpande et al. (2022), Cell Rep 38:110333",
    parameters=Parameters,
    run=singe,
    seconds=lambda size, given: size.pairs * given.replicates * len(given.lag_steps) * given.lags * 7e-9 * size.steps,
    needs_time=True,
    shardable=False,
    settled={"replicates": 1},
    at_genome_scale=False,
    libraries=("numba",),
)
