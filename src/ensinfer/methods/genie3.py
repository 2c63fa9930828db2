"""A random forest predicts each target from the regulators in the same sample."""

import numpy as np

from ensinfer.inputs.dataset import Dataset
from ensinfer.inputs.perturbations import responses
from ensinfer.inputs.size import forest_seconds
from ensinfer.methods.base import Method, by_target
from ensinfer.methods.forests import Forests, Trees
from ensinfer.settings import Settings


class Parameters(Settings):
    n_trees: Trees = 1000


def genie3(dataset: Dataset, parameters: Parameters, targets: np.ndarray, seed: int) -> np.ndarray:
    forests = Forests(dataset, dataset.expression[dataset.regulators], seed)
    explained = responses(dataset)
    return by_target(
        lambda target: forests.grow(target, explained[target], parameters.n_trees, equal_trees=True)[0],
        targets,
    )


METHOD = Method(
    name="genie3",
    summary="Importance of each regulator in a random forest that predicts the target.",
    citation="Huynh-Thu et al. (2010), PLoS ONE 5:e12776",
    parameters=Parameters,
    run=genie3,
    seconds=lambda size, given: forest_seconds(size, size.samples, given.n_trees),
    settled={"n_trees": None},
    libraries=("numba",),
)
