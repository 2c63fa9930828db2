"""A random forest predicts each target from the regulators in the same sample."""

import numpy as np
from pydantic import Field

from ensinfer.inputs.dataset import Dataset
from ensinfer.methods.base import Method, by_target, other_regulators, seed_for
from ensinfer.settings import Settings


class Parameters(Settings):
    n_trees: int = Field(1000, ge=1, description="Trees for each target.")


def genie3(dataset: Dataset, parameters: Parameters, targets: np.ndarray, seed: int) -> np.ndarray:
    from ensinfer.kernels.forest import forest_importance
    from ensinfer.kernels.tree import Workspace, rank_codes

    codes = rank_codes(dataset.expression[dataset.regulators])

    def importance(target: int) -> np.ndarray:
        pool = other_regulators(dataset, target)
        return forest_importance(
            codes,
            dataset.expression[target],
            pool,
            parameters.n_trees,
            max(1, int(len(pool) ** 0.5)),
            Workspace.for_codes(codes),
            seed_for(seed, dataset.genes[target]),
        )

    return by_target(importance, targets)


METHOD = Method(
    name="genie3",
    title="GENIE3",
    summary="Importance of each regulator in a random forest that predicts the target.",
    citation="Huynh-Thu et al. (2010), PLoS ONE 5:e12776",
    parameters=Parameters,
    run=genie3,
    libraries=("numba",),
)
