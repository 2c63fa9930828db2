"""Sparse Bayesian regression of each gene on a few regulators in the same sample. Needs no time."""

from dataclasses import replace

import numpy as np

from ensinfer.inputs.dataset import Dataset
from ensinfer.inputs.perturbations import responses
from ensinfer.methods.base import Method
from ensinfer.methods.sparse_bayes import Regression, SamplerSettings, inclusion_evidence, response_curves, stabilised

# Samples are seldom independent and the model is never exact. Counting them in full would make every faint
# dependence certain, and leave nothing to rank by.
WORTH_OF_A_SAMPLE, MOST_SAMPLES = 0.25, 500


def bayes_steady(dataset: Dataset, parameters: SamplerSettings, targets: np.ndarray, seed: int) -> np.ndarray:
    values = stabilised(dataset).expression
    genes, samples = values.shape
    regression = Regression(
        responses=stabilised(replace(dataset, expression=responses(dataset))).expression,
        covariates=np.zeros((genes, 0, samples)),
        regulators=response_curves(values[dataset.regulators]),
        nuisances=np.empty((0, samples)),
        independent_rows=min(max(WORTH_OF_A_SAMPLE * samples, min(samples, 20)), MOST_SAMPLES),
    )
    return inclusion_evidence(dataset, regression, parameters, seed)[:, targets]


METHOD = Method(
    name="bayes_steady",
    summary="Posterior odds that the regulator belongs in a sparse model of the target in the same sample.",
    citation="This project",
    parameters=SamplerSettings,
    run=bayes_steady,
    seconds=lambda size, given: size.genes * given.all_sweeps * (2e-6 + 1e-7 * size.regulators),
    signed=True,
    shardable=False,
    settled={"rounds": 4, "sweeps": None},
    libraries=("numba",),
)
