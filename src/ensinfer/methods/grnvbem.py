"""Variational Bayes for a first-order autoregression in which each edge may be absent."""

import warnings

import numpy as np
from pydantic import Field

from ensinfer.inputs.dataset import Dataset
from ensinfer.methods.base import Method, by_target
from ensinfer.methods.trajectories import TimeSettings, Transitions, trajectories
from ensinfer.numerics import divide, unit_rows

# The model's priors have a fixed scale. This is about the spread of the data that it was designed for.
SPREAD = 0.15


class Parameters(TimeSettings):
    max_regulators: int = Field(
        31, ge=1, description="Preselected for a target by partial lagged correlation; the cost is cubic in it."
    )
    centre: bool = Field(True, description="Centre each gene, and bring all to the scale that the priors assume.")
    tolerance: float = Field(1e-4, ge=0, description="Stop when no probability moves this much; 0 as the original.")
    max_sweeps: int = Field(5000, ge=1, description="Stop here at the latest, with a warning.")


def grnvbem(dataset: Dataset, parameters: Parameters, targets: np.ndarray, seed: int) -> np.ndarray:
    from ensinfer.kernels.variational import edge_log_odds

    before, after, _ = Transitions.of(trajectories(dataset, parameters.max_points))
    unit_before, unit_after = unit_rows(before), unit_rows(after)
    regulators = unit_before[dataset.regulators]
    varies = regulators.any(axis=1)
    if parameters.centre:
        means = before.mean(axis=1, keepdims=True)
        before, after = (SPREAD * divide(values - means, (before - means).std()) for values in (before, after))
    unconverged = []

    def evidence(target: int) -> np.ndarray:
        scores = np.zeros(len(regulators))
        if not unit_after[target].any():
            return scores
        own, future = unit_before[target], unit_after[target]
        partial = divide((regulators @ (future - (future @ own) * own)) ** 2, (1 - (regulators @ own) ** 2).clip(0))
        pool = np.flatnonzero(varies & (dataset.regulators != target))
        chosen = np.sort(pool[np.argsort(-partial[pool], kind="stable")[: parameters.max_regulators]])
        design, response = before[[*dataset.regulators[chosen], target]], after[target]
        log_odds, weights, converged = edge_log_odds(
            design @ design.T,
            design @ response,
            response @ response,
            len(response),
            parameters.tolerance,
            parameters.max_sweeps,
        )
        if not converged:
            unconverged.append(target)
        scores[chosen] = np.copysign(np.logaddexp(0, log_odds), weights)[:-1]  # -ln(1 - p), as p itself rounds to 1
        return scores

    scores = by_target(evidence, targets)
    if unconverged:
        warnings.warn(f"grnvbem: {len(unconverged)} targets stopped at {parameters.max_sweeps} sweeps", stacklevel=1)
    return scores


METHOD = Method(
    name="grnvbem",
    summary="-ln(1 - p) for the variational probability p of the edge in a first-order autoregression.",
    citation="Sanchez-Castillo et al. (2018), Bioinformatics 34:964",
    parameters=Parameters,
    run=grnvbem,
    seconds=lambda size, given: (
        size.genes * 1.3e-8 * min(given.max_regulators, size.regulators) ** 3 + 5e-8 * size.pairs
    ),
    needs_time=True,
    signed=True,
    libraries=("numba",),
)
