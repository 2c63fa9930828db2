"""SINCERITIES' non-negative ridge regression: many predictors, a handful of rows, and so solved in the rows."""

import numpy as np

from ensinfer.kernels.jit import inner, kernel
from ensinfer.kernels.linear import add_scaled, cholesky_row, cholesky_solve, dot

GRID = 100


@inner
def _solve(design: np.ndarray, response: np.ndarray, penalty: float, state: tuple) -> None:
    """Leaves the residual, and each predictor's correlation with it: the coefficient is its positive part / penalty.

    Alternates between the active predictors and the residual, starting from the last call's.
    """
    active, gram, lower, residual, correlations = state
    n = len(response)
    for _ in range(50):
        for row in range(n):
            for column in range(row + 1):
                lower[row, column] = gram[row, column] / penalty + (row == column)
            cholesky_row(lower, row)
            residual[row] = response[row]
        cholesky_solve(lower, n, residual)
        correlations[:] = 0
        for row in range(n):
            add_scaled(correlations, residual[row], design[row])
        changes = 0
        for predictor in range(len(active)):
            changes += (correlations[predictor] > 0) != active[predictor]
        if changes == 0:
            return
        for predictor in range(len(active)):
            if (correlations[predictor] > 0) != active[predictor]:
                active[predictor] = not active[predictor]
                for row in range(n):
                    value = design[row, predictor] if active[predictor] else -design[row, predictor]
                    for column in range(row + 1):
                        gram[row, column] += value * design[column, predictor]


@kernel
def _path(design: np.ndarray, response: np.ndarray, ratio: float, coefficients: np.ndarray) -> np.ndarray:
    """glmnet's grid of penalties, in the response's units. Fills in each one's coefficients, in those units too."""
    n, count = design.shape
    centred = response - response.mean()
    size = np.sqrt(dot(centred, centred))
    coefficients[0] = 0
    if response.max() - response.min() < 1e-12 * abs(response.max()) or size == 0:
        return np.zeros(1)
    centred /= size
    state = (np.zeros(count, np.bool_), np.zeros((n, n)), np.empty((n, n)), np.empty(n), np.zeros(count))
    residual, correlations = state[3], state[4]
    for row in range(n):
        add_scaled(correlations, centred[row], design[row])
    penalties = 1000 * np.abs(correlations).max() * ratio ** (np.arange(GRID) / (GRID - 1))
    if penalties[0] < 1e-9:
        return np.zeros(1)
    for step in range(1, GRID):
        _solve(design, centred, penalties[step], state)
        for predictor in range(count):
            coefficients[step, predictor] = max(correlations[predictor], 0.0) * (size / penalties[step])
        if step >= 4 and dot(residual, residual) < 0.001:
            break
    return penalties[: step + 1] * size / np.sqrt(n)


@kernel
def cross_validated_ridge(
    design: np.ndarray, folds: np.ndarray, left_out: np.ndarray, response: np.ndarray
) -> np.ndarray:
    """The coefficients at the penalty with the least leave-one-out error.

    `design` is rows x predictors, each centred and of length 1. folds[k] is the same without row k, and left_out[k]
    is that row on the fold's scale.
    """
    n, count = design.shape
    ratio = 0.01 if n < count else 1e-4
    full, partial = np.empty((GRID, count)), np.empty((GRID, count))
    grid = _path(design, response, ratio, full)
    errors = np.zeros(len(grid))
    for row in range(n if len(grid) > 1 else 0):
        rest = np.delete(response, row)
        own_grid = _path(folds[row], rest, ratio, partial)
        predictions = np.array([rest.mean() + dot(partial[step], left_out[row]) for step in range(len(own_grid))])
        errors += (np.interp(grid, own_grid[::-1], predictions[::-1]) - response[row]) ** 2
        errors[grid < own_grid[-1]] = np.inf
    return full[errors.argmin()].copy()
