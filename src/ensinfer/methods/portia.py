"""Entries of a shrunk precision matrix, each relative to the others of its regulator and of its target."""

import numpy as np
from pydantic import Field

from ensinfer.inputs.dataset import Dataset
from ensinfer.methods.base import Method
from ensinfer.methods.whitening import relative_to_row_and_column, whitened
from ensinfer.numerics import unit_rows
from ensinfer.settings import Settings


class Parameters(Settings):
    shrinkage: float = Field(0.8, gt=0, lt=1, description="Weight of the identity in the correlation matrix.")


def portia(dataset: Dataset, parameters: Parameters, targets: np.ndarray, seed: int) -> np.ndarray:
    # The precision matrix is a multiple of I - factor @ factor.T.
    factor = whitened(unit_rows(dataset.expression), parameters.shrinkage)
    factor /= np.sqrt(1 - (factor**2).sum(axis=1, keepdims=True))
    partial = factor[dataset.regulators] @ factor.T
    partial[np.arange(len(partial)), dataset.regulators] = 0
    return relative_to_row_and_column(partial)[:, targets]


METHOD = Method(
    name="portia",
    summary="Strongly shrunk partial correlation, relative to the regulator's and the target's others.",
    citation="Passemiers et al. (2022), Bioinformatics 38:2802",
    parameters=Parameters,
    run=portia,
    seconds=lambda size, given: (
        3e-8 * size.pairs + 1e-10 * size.genes * min(size.genes, size.samples) * (size.samples + size.regulators)
    ),
    directed=False,
    signed=True,
    shardable=False,
)
