"""A random forest, reduced to the importance of its predictors."""

import numpy as np

from ensinfer.kernels.jit import kernel
from ensinfer.kernels.random import advance, below
from ensinfer.kernels.tree import Workspace, grow_tree


@kernel
def forest_importance(
    codes: np.ndarray,
    response: np.ndarray,
    pool: np.ndarray,
    n_trees: int,
    draws: int,
    work: Workspace,
    state: np.uint64,
) -> np.ndarray:
    """Each predictor's share of a tree's gain, averaged over the trees that made a cut."""
    n = len(response)
    centred = response - response.mean()
    weights = np.empty(n, np.int32)
    importance = np.zeros(len(codes))
    grown = 0
    for _ in range(n_trees):
        weights[:] = 0
        for _ in range(n):
            state = advance(state)
            weights[below(state, n)] += 1
        n_rows = 0
        for row in range(n):
            work.rows[n_rows] = row
            n_rows += weights[row] > 0
        work.gains[:] = 0
        gain, state = grow_tree(codes, centred, weights, n_rows, 0, pool, draws, n, work, state)
        if gain > 0:
            grown += 1
            for predictor in range(len(codes)):
                importance[predictor] += work.gains[predictor] * (1 / gain)
    return importance / max(grown, 1)
