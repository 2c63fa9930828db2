"""How many of a gene's neighbours are a regulator's known targets, and how like the gene those are."""

import numpy as np

from ensinfer.kernels.jit import kernel


@kernel
def weigh_targets(
    edges: np.ndarray, rows: np.ndarray, genes: np.ndarray, neighbours: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Over the neighbours that are targets: the sum of their weights, and the largest. Each is kinds x pairs.

    `weights` is genes x neighbours x kinds.
    """
    kinds = weights.shape[2]
    total = np.zeros((kinds, len(rows)), np.float32)
    largest = np.zeros((kinds, len(rows)), np.float32)
    for pair in range(len(rows)):
        targets = edges[rows[pair]]
        gene = genes[pair]
        for place in range(neighbours.shape[1]):
            if targets[neighbours[gene, place]]:
                for kind in range(kinds):
                    weight = weights[gene, place, kind]
                    total[kind, pair] += weight
                    largest[kind, pair] = max(largest[kind, pair], weight)
    return total, largest
