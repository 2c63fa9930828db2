"""Dense linear algebra on matrices so small that calling LAPACK would cost more than the work."""

import numpy as np

from ensinfer.kernels.jit import inner, summing


@summing
def dot(first: np.ndarray, second: np.ndarray) -> float:
    total = first.dtype.type(0)
    for place in range(len(first)):
        total += first[place] * second[place]
    return total


@summing
def add_scaled(into: np.ndarray, factor: float, values: np.ndarray) -> None:
    scale = into.dtype.type(factor)
    for place in range(len(into)):
        into[place] += scale * values[place]


@inner
def cholesky_row(lower: np.ndarray, row: int) -> float:
    """Extend a Cholesky factor in place by the matrix row in lower[row, : row + 1]. Returns the squared pivot."""
    for column in range(row + 1):
        rest = lower[row, column]
        for earlier in range(column):
            rest -= lower[row, earlier] * lower[column, earlier]
        lower[row, column] = rest / lower[column, column] if column < row else np.sqrt(max(rest, 1e-300))
    return rest


@inner
def cholesky_solve(lower: np.ndarray, size: int, vector: np.ndarray) -> None:
    """Replace vector[:size] by the solution."""
    for row in range(size):
        rest = vector[row]
        for column in range(row):
            rest -= lower[row, column] * vector[column]
        vector[row] = rest / lower[row, row]
    for row in range(size - 1, -1, -1):
        rest = vector[row]
        for below in range(row + 1, size):
            rest -= lower[below, row] * vector[below]
        vector[row] = rest / lower[row, row]
