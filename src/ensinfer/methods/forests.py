"""What GENIE3, dynGENIE3 and OutPredict share: one forest a target, on predictors that are ranked once."""

from typing import Annotated

import numpy as np
from pydantic import Field

from ensinfer.inputs.dataset import Dataset
from ensinfer.methods.base import other_regulators, seed_for
from ensinfer.numerics import divide

Trees = Annotated[
    Annotated[int, Field(ge=1)] | None,
    Field(description="Trees for each target. Null: shallow ones, until its ranking has settled."),
]
# A forest that grows until it has settled has shallow trees: deep nodes take most of the time, and add mostly noise.
TOLERANCE, MOST_TREES, DEPTH = 0.04, 400, 5


class Forests:
    def __init__(self, dataset: Dataset, predictors: np.ndarray, seed: int, own_past: bool = False) -> None:
        """`predictors` is regulators x rows. With `own_past`, a regulator may be used to predict itself."""
        from ensinfer.kernels.tree import rank_codes

        self.dataset, self.seed, self.own_past = dataset, seed, own_past
        self.codes = rank_codes(predictors)
        self.twins = np.unique(self.codes, axis=1, return_inverse=True)[1].ravel()  # branches share their trunk

    def grow(
        self,
        target: int,
        response: np.ndarray,
        n_trees: int | None,
        odds: np.ndarray | None = None,
        equal_trees: bool = False,
        out_of_bag: bool = False,
    ) -> tuple[np.ndarray, np.ndarray]:
        """The regulators' shares of the gain, and the out-of-bag predictions if asked for."""
        from ensinfer.kernels.forest import grow_forest
        from ensinfer.kernels.tree import Workspace

        pool = other_regulators(self.dataset, -1 if self.own_past else target)
        if odds is not None:
            pool = pool[odds[pool] > 0]
        work, state = Workspace.for_codes(self.codes, odds, self.twins), seed_for(self.seed, self.dataset.genes[target])
        response = np.ascontiguousarray(response)
        length = (n_trees, 0.0, len(response)) if n_trees else (MOST_TREES, TOLERANCE, DEPTH)
        gains, predictions = grow_forest(self.codes, response, pool, *length, equal_trees, out_of_bag, work, state)
        return divide(gains, gains.sum()), predictions
