"""Sparse Bayesian regression of each gene's next value on its own past and a few regulators' past."""

import numpy as np
from pydantic import Field

from ensinfer.inputs.dataset import Dataset
from ensinfer.methods.base import Method
from ensinfer.methods.sparse_bayes import Regression, SamplerSettings, inclusion_evidence, response_curves, stabilised
from ensinfer.methods.trajectories import Trajectory, Transitions, WindowSettings, trajectories, window_length

# Protein trails its mRNA, so a regulator acts through a blend of the window before last, the last and the present one.
PROTEIN_BLEND = (0.25, 0.6, 0.15)
# Something outside the network may push a gene from the start of a series until this share of it has passed.
PERTURBATION_ENDS = (0.25, 0.5, 0.75, 1.0)
MOST_PERTURBED_SERIES = 250
# Residuals are correlated in time, so a window is worth less than one independent observation.
WORTH_OF_A_WINDOW = 2 / 3


class Parameters(SamplerSettings, WindowSettings):
    perturbations: bool = Field(True, description="Allow for an outside push on a gene in each series.")


def windows(values: np.ndarray, length: int) -> np.ndarray:
    """Means over the window that ends at each time but the first, preceded by those one and two windows earlier.

    Before a series starts, its genes are taken to have rested at their first values.
    """
    sums = np.cumsum(np.pad(values, ((0, 0), (3 * length, 0)), mode="edge"), axis=1)
    means = (sums[:, length:] - sums[:, :-length]) / length
    return np.stack([means[:, 1 + shift * length :][:, : values.shape[1] - 1] for shift in range(3)])


def perturbation_columns(series: list[Trajectory], length: int) -> np.ndarray:
    """One for each series and each time at which its perturbation might end."""
    rows = np.cumsum([0, *(len(one.times) - 1 for one in series)])
    columns = []
    for (times, _, _), first, last in zip(series, rows[:-1], rows[1:], strict=True):
        elapsed = (times - times[0]) / np.ptp(times)
        acting = np.unique([(elapsed > 0) & (elapsed <= end + 1e-9) for end in PERTURBATION_ENDS], axis=0)
        pushes = windows(acting[acting.any(axis=1)].astype(float), length)[2]
        columns.append(np.pad(pushes, ((0, 0), (first, rows[-1] - last))))
    return np.vstack(columns)


def bayes_lag(dataset: Dataset, parameters: Parameters, targets: np.ndarray, seed: int) -> np.ndarray:
    series = trajectories(stabilised(dataset), parameters.max_points)
    rows = len(Transitions.of(series).steps)
    length = parameters.window or window_length(series)
    lagged = np.concatenate([windows(one.values, length) for one in series], axis=2)
    perturbed = parameters.perturbations and len(series) <= MOST_PERTURBED_SERIES
    regression = Regression(
        responses=lagged[2],
        covariates=lagged[:2].swapaxes(0, 1),
        regulators=response_curves(np.tensordot(PROTEIN_BLEND, lagged[:, dataset.regulators], 1)),
        nuisances=perturbation_columns(series, length) if perturbed else np.empty((0, rows)),
        independent_rows=WORTH_OF_A_WINDOW * rows / length,
    )
    return inclusion_evidence(dataset, regression, parameters, seed)[:, targets]


METHOD = Method(
    name="bayes_lag",
    summary="Posterior odds that the regulator belongs in a sparse model of the target's next value.",
    citation="This project",
    parameters=Parameters,
    run=bayes_lag,
    seconds=lambda size, given: size.genes * given.all_sweeps * (5e-6 + 1e-7 * size.regulators),
    needs_time=True,
    signed=True,
    shardable=False,
    settled={"rounds": 6, "sweeps": None},
    libraries=("numba",),
)
