"""Boosted shallow trees predict each target, until they stop improving on held-out samples."""

import numpy as np
from pydantic import Field

from ensinfer.inputs.dataset import Dataset
from ensinfer.inputs.perturbations import responses
from ensinfer.methods.base import Method, by_target, other_regulators, seed_for
from ensinfer.settings import Settings


class Parameters(Settings):
    n_trees: int = Field(5000, ge=1, description="Most boosting rounds for a target.")
    early_stop_window: int = Field(25, ge=0, description="Rounds over which the error must fall; 0 never stops.")
    learning_rate: float = Field(0.01, gt=0, le=1, description="Share of each tree's prediction that is added.")
    max_depth: int = Field(3, ge=1, description="Depth of a tree.")
    max_features: float = Field(0.1, gt=0, le=1, description="Share of the regulators drawn at each node.")
    subsample: float = Field(0.9, gt=0, le=1, description="Share of the samples that each tree learns from.")


def grnboost2(dataset: Dataset, parameters: Parameters, targets: np.ndarray, seed: int) -> np.ndarray:
    from ensinfer.kernels.boosting import boosting_importance
    from ensinfer.kernels.tree import Workspace, rank_codes

    codes = rank_codes(dataset.expression[dataset.regulators])
    samples = len(dataset.samples)
    explained = responses(dataset)

    def importance(target: int) -> np.ndarray:
        pool = other_regulators(dataset, target)
        if len(pool) == 0 or np.ptp(explained[target]) == 0:  # would never stop early
            return np.zeros(len(codes))
        return boosting_importance(
            codes,
            explained[target],
            pool,
            parameters.n_trees,
            max(1, int(parameters.max_features * len(pool))),
            parameters.max_depth,
            parameters.learning_rate,
            samples - max(1, int(parameters.subsample * samples)),
            parameters.early_stop_window,
            Workspace.for_codes(codes),
            seed_for(seed, dataset.genes[target]),
        )

    return by_target(importance, targets)


METHOD = Method(
    name="grnboost2",
    summary="Importance of each regulator in gradient-boosted trees that stop early.",
    citation="Moerman et al. (2019), Bioinformatics 35:2159",
    parameters=Parameters,
    run=grnboost2,
    seconds=lambda size, given: (
        size.genes
        * min(given.n_trees, 4 / given.learning_rate if given.early_stop_window else given.n_trees)
        * 1e-9
        * (2600 + size.samples * 6 + (160 + size.samples) * given.max_features * size.regulators)
    ),
    settled={"learning_rate": 0.04, "early_stop_window": 10},
    libraries=("numba",),
)
