"""Two sparse matrices' product where it is dense, as that of cells' counts and regulons is."""

import numpy as np

from ensinfer.kernels.jit import kernel

Rows = tuple[np.ndarray, np.ndarray, np.ndarray]  # a CSR matrix's starts, columns and values; the first two unsigned


@kernel
def dense_product(left: Rows, right: Rows, width: int) -> np.ndarray:
    """SciPy would first count the result's entries, and then store it sparsely."""
    starts, columns, values = left
    right_starts, right_columns, right_values = right
    product = np.zeros((len(starts) - 1, width), np.float32)
    for row in range(len(product)):
        sums = product[row]
        for entry in range(starts[row], starts[row + 1]):
            inner, value = columns[entry], np.float32(values[entry])
            for other in range(right_starts[inner], right_starts[inner + 1]):
                sums[right_columns[other]] += value * right_values[other]
    return product
