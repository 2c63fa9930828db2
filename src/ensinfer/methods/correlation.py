"""Plain correlation: the baseline that benchmarks find hard to beat."""

from typing import Literal

import numpy as np
from pydantic import Field

from ensinfer.inputs.dataset import Dataset
from ensinfer.methods.base import Method, by_block
from ensinfer.numerics import row_ranks, unit_rows
from ensinfer.settings import Settings


class Parameters(Settings):
    kind: Literal["pearson", "spearman"] = Field("pearson", description="Correlate the values, or their ranks.")


def correlation(dataset: Dataset, parameters: Parameters, targets: np.ndarray, seed: int) -> np.ndarray:
    profiles = unit_rows(row_ranks(dataset.expression) if parameters.kind == "spearman" else dataset.expression)
    regulators = profiles[dataset.regulators]
    return by_block(lambda block: regulators @ profiles[block].T, targets)


METHOD = Method(
    name="correlation",
    summary="Correlation of regulator and target over all samples.",
    citation="Pearson (1895), Proc R Soc Lond 58:240",
    parameters=Parameters,
    run=correlation,
    seconds=lambda size, given: size.pairs * (5e-9 + 4e-11 * size.samples),
    directed=False,
    signed=True,
    shardable=False,
)
