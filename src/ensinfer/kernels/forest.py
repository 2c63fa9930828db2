"""A random forest, reduced to the importance of its predictors and its out-of-bag predictions."""

import numpy as np

from ensinfer.kernels.jit import kernel
from ensinfer.kernels.random import advance, below
from ensinfer.kernels.settling import squared_error
from ensinfer.kernels.tree import Workspace, grow_tree

FEWEST_TREES = 20


@kernel
def grow_forest(
    codes: np.ndarray,
    response: np.ndarray,
    pool: np.ndarray,
    n_trees: int,
    tolerance: float,
    max_depth: int,
    equal_trees: bool,
    out_of_bag: bool,
    work: Workspace,
    state: np.uint64,
) -> tuple[np.ndarray, np.ndarray]:
    """Each predictor's gain, and each row's mean prediction by the trees that did not draw it (else NaN).

    With `equal_trees`, a tree's gains count as shares of its own total. It stops before `n_trees` once the
    standard error of the predictors' shares, as one vector, is below `tolerance`.
    """
    n, draws = len(response), max(1, int(len(pool) ** 0.5))
    centred = response - response.mean()
    weights = np.empty(n, np.int32)
    importance, predictions, votes = np.zeros(len(codes)), np.zeros(n), np.zeros(n)
    total = squares = 0.0
    for grown in range(1, n_trees + 1):
        weights[:] = 0
        for _ in range(n):
            state = advance(state)
            weights[below(state, n)] += 1
        n_rows = 0
        for row in range(n):
            work.rows[n_rows] = work.held_out[row - n_rows] = row
            n_rows += weights[row] > 0
        n_held_out = (n - n_rows) * out_of_bag
        work.gains[:] = 0
        gain, state = grow_tree(codes, centred, weights, n_rows, n_held_out, pool, draws, max_depth, work, state)
        scale = 1 / gain if equal_trees and gain > 0 else 1.0
        for predictor in range(len(codes)):
            importance[predictor] += work.gains[predictor] * scale
            squares += (work.gains[predictor] * scale) ** 2
        total += gain * scale
        for row in work.held_out[:n_held_out]:
            predictions[row] += work.fit[row]
            votes[row] += 1
        settles = tolerance > 0 and grown >= FEWEST_TREES
        if settles and squared_error(importance, squares, grown) <= (tolerance * total / grown) ** 2:
            break
    return importance, predictions / votes + response.mean()
