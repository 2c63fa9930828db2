"""Partial rank correlation of each pair, given all other genes."""

import numpy as np
from pydantic import Field

from ensinfer.errors import NotApplicableError
from ensinfer.inputs.dataset import Dataset
from ensinfer.methods.base import Method
from ensinfer.numerics import row_ranks, unit_rows
from ensinfer.settings import Settings

SINGULAR = 1e-8  # an eigenvalue of the correlation matrix below this is taken as 0
LEAST_SHRINKAGE = 1e-6


class Parameters(Settings):
    shrinkage: float | None = Field(
        None,
        ge=0,
        le=1,
        description="Weight of the identity in the correlation matrix. "
        "Unset: 0 with at least twice as many samples as genes, else the Schäfer-Strimmer estimate.",
    )


def estimate_shrinkage(profiles: np.ndarray, eigenvalues: np.ndarray) -> float:
    """The summed variances of the correlations over their summed squares, without forming them."""
    samples, squares = profiles.shape[1], profiles**2
    correlations = (eigenvalues**2).sum() - (squares.sum(axis=1) ** 2).sum()
    products = (squares.sum(axis=0) ** 2).sum() - (squares**2).sum()
    variances = samples / (samples - 1) * (products - correlations / samples)
    return float(np.clip(variances / max(correlations, 1e-300), LEAST_SHRINKAGE, 1 - LEAST_SHRINKAGE))


def ppcor(dataset: Dataset, parameters: Parameters, targets: np.ndarray, seed: int) -> np.ndarray:
    profiles = unit_rows(row_ranks(dataset.expression))
    genes, samples = profiles.shape
    # Both Gram matrices have the same eigenvalues, so the smaller one serves.
    eigenvalues, vectors = np.linalg.eigh(profiles @ profiles.T if genes < samples else profiles.T @ profiles)
    eigenvalues = eigenvalues.clip(0)
    invertible = genes < samples and eigenvalues[0] > SINGULAR

    shrinkage = parameters.shrinkage
    if shrinkage is None:
        shrinkage = 0 if invertible and samples >= 2 * genes else estimate_shrinkage(profiles, eigenvalues)
    if shrinkage == 0 and not invertible:
        raise NotApplicableError("shrinkage 0 needs more samples than genes, and no two genes ranked alike")

    shrunk = (1 - shrinkage) * eigenvalues + shrinkage
    if genes < samples:
        factor = vectors / np.sqrt(shrunk)
        diagonal, sign = (factor**2).sum(axis=1), -1
    else:  # Woodbury: the precision matrix is (I - factor @ factor.T) / shrinkage
        factor = profiles @ vectors * np.sqrt((1 - shrinkage) / shrunk)
        diagonal, sign = 1 - (factor**2).sum(axis=1), 1
    factor /= np.sqrt(diagonal)[:, None]
    return sign * factor[dataset.regulators] @ factor[targets].T


METHOD = Method(
    name="ppcor",
    summary="Partial Spearman correlation given all other genes, shrunk when samples are few.",
    citation="Kim (2015), Commun Stat Appl Methods 22:665",
    parameters=Parameters,
    run=ppcor,
    seconds=lambda size, given: (
        1e-7 * size.values + 1e-10 * size.genes * min(size.genes, size.samples) * (size.samples + size.regulators)
    ),
    directed=False,
    signed=True,
    shardable=False,
)
