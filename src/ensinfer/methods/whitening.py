"""Damping the trends that many genes share, so that what a few genes share can be seen."""

import numpy as np

from ensinfer.numerics import divide


def whitened(unit: np.ndarray, shrinkage: float) -> np.ndarray:
    """Genes x principal components, the strongest last, each of length sqrt(v / (v + odds of the shrinkage)).

    `unit` has rows whose products are correlations, and v is the component's eigenvalue.
    """
    ridge = shrinkage / (1 - shrinkage)
    if len(unit) < unit.shape[1]:  # both Gram matrices have the same eigenvalues, so the smaller one serves
        eigenvalues, vectors = np.linalg.eigh(unit @ unit.T)
        eigenvalues = eigenvalues.clip(0)
        return vectors * np.sqrt(eigenvalues / (eigenvalues + ridge)) * unit.any(axis=1, keepdims=True)
    eigenvalues, vectors = np.linalg.eigh(unit.T @ unit)
    return unit @ (vectors / np.sqrt(eigenvalues.clip(0) + ridge))


def relative_to_row_and_column(scores: np.ndarray) -> np.ndarray:
    """Each score over the geometric mean of its row's and its column's mean magnitude."""
    magnitudes = np.abs(scores)
    return divide(divide(scores, np.sqrt(magnitudes.mean(axis=1, keepdims=True))), np.sqrt(magnitudes.mean(axis=0)))
