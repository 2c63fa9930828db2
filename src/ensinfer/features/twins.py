"""Regulators that share most of their targets, as the members of a heterodimer or a gene family do.

One twin's edges give away the other's, which says nothing of how well a regulator without a twin is predicted.
"""

import numpy as np

from ensinfer.numerics import divide

SHARED = 0.5


def twin_groups(edges: np.ndarray) -> np.ndarray:
    """For each regulator, the position of the first of its group. One without a twin is its own group."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    groups = np.arange(len(edges))
    assayed = np.flatnonzero(edges.any(axis=1))
    if len(assayed) < 2:
        return groups
    targets = csr_array(edges[assayed], dtype=np.float64)
    sizes = targets.sum(axis=1)
    shared = (targets @ targets.T).toarray()
    # In a dense gold standard any two regulators share the popular targets, and only the excess over that counts.
    bound = targets.sum(axis=0)
    own = targets @ bound
    by_others = (own[:, None] - sizes[:, None] - shared).clip(0)  # the third regulators' edges to a row's targets
    expected = divide(by_others * sizes, (sizes.sum() - sizes[:, None] - sizes).clip(0))
    expected = np.minimum(np.maximum(expected, expected.T), shared)
    linked = shared - expected > SHARED * (np.maximum(sizes[:, None], sizes) - expected)
    labels = connected_components(linked, directed=False)[1]
    groups[assayed] = assayed[np.unique(labels, return_index=True)[1]][labels]
    return groups
