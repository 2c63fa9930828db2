"""When a mean over trees or sweeps is precise enough to stop."""

import numpy as np

from ensinfer.kernels.jit import summing


@summing
def squared_error(sums: np.ndarray, squares: float, count: int) -> float:
    """Of the mean of `count` vectors, added over its entries. `squares` is the sum of all their squared entries."""
    explained = 0.0
    for entry in range(len(sums)):
        explained += sums[entry] ** 2
    return (squares - explained / count) / (count * (count - 1))
