"""Stochastic gradient boosting, reduced to the gains of its predictors."""

import numpy as np

from ensinfer.kernels.jit import kernel
from ensinfer.kernels.random import draw_to_front
from ensinfer.kernels.tree import Workspace, grow_tree


@kernel
def boosting_importance(
    codes: np.ndarray,
    response: np.ndarray,
    pool: np.ndarray,
    max_rounds: int,
    draws: int,
    max_depth: int,
    learning_rate: float,
    n_held_out: int,
    window: int,
    work: Workspace,
    state: np.uint64,
) -> np.ndarray:
    """Each predictor's share of all gains, times the number of rounds.

    Stops once the last `window` rounds together raised the error on their own held-out rows; 0 never stops.
    """
    n = len(response)
    residual = response - response.mean()
    weights = np.ones(n, np.int32)
    order = np.arange(n).astype(np.uint32)
    improvements = np.zeros(max(window, 1))
    work.gains[:] = 0
    all_gains, rounds = 0.0, 0
    while rounds < max_rounds:
        state = draw_to_front(order, 0, n_held_out, state)
        for place in range(n_held_out):
            work.held_out[place] = order[place]
            weights[order[place]] = 0
        n_rows = 0
        for row in range(n):  # ascending, which keeps reading the codes cache-friendly
            work.rows[n_rows] = row
            n_rows += weights[row]
        gain, state = grow_tree(codes, residual, weights, n_rows, n_held_out, pool, draws, max_depth, work, state)
        all_gains += gain

        improvement = 0.0
        for row in order[:n_held_out]:
            improvement += residual[row] ** 2 - (residual[row] - learning_rate * work.fit[row]) ** 2
            weights[row] = 1
        for row in range(n):
            residual[row] -= learning_rate * work.fit[row]
        improvements[rounds % len(improvements)] = improvement
        rounds += 1
        if 0 < window <= rounds and improvements.sum() < 0:
            break
    return work.gains * (rounds / all_gains if all_gains > 0 else 0.0)
