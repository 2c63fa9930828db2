"""Small array functions that several stages share. NumPy only, as importing SciPy's statistics takes 0.5 s."""

import numpy as np


def unit_rows(values: np.ndarray) -> np.ndarray:
    """Rows centred and of length 1, so that their products are correlations. A constant row becomes 0."""
    centred = values - values.mean(axis=1, keepdims=True)
    centred[np.ptp(values, axis=1) == 0] = 0
    return divide(centred, np.linalg.norm(centred, axis=1, keepdims=True))


def standardised(values: np.ndarray) -> np.ndarray:
    """Rows with mean 0 and variance 1."""
    return unit_rows(values) * values.shape[1] ** 0.5


def divide(numerator: np.ndarray, denominator: np.ndarray | float) -> np.ndarray:
    """The quotient, and 0 where the denominator is."""
    return numerator / np.where(denominator == 0, np.inf, denominator).astype(np.result_type(numerator, 1.0))


def mean_ranks(values: np.ndarray) -> np.ndarray:
    """Ranks of a vector from 1 upwards; equal values share their mean rank."""
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(sizes) - (sizes - 1) / 2)[group]


def row_ranks(values: np.ndarray) -> np.ndarray:
    return np.array([mean_ranks(row) for row in values])


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-log_odds.clip(-80, 80)))


def fisher(correlations: np.ndarray) -> np.ndarray:
    """Fisher's z, kept finite at 1."""
    return np.arctanh(np.float32(0.98) * correlations)


def quantiles(values: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Where each value falls among values[reference], strictly between 0 and 1; ties share the middle."""
    result = np.empty(values.shape, np.float32)
    among = values[reference]
    result[reference] = mean_ranks(among) / (len(among) + 1)
    ordered, others = np.sort(among), values[~reference]
    ranks = (np.searchsorted(ordered, others, "left") + np.searchsorted(ordered, others, "right") + 1) / 2
    result[~reference] = ranks / (len(among) + 1)
    return result.clip(max=1 - 2**-24, out=result)  # which float32 could round to 1


def tail(quantiles: np.ndarray) -> np.ndarray:
    """Stretches the top of a ranking, where the edges are: the best tenth starts at 2.3, the best hundredth at 4.6."""
    return -np.log(1 - quantiles)


def at(cube: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Pairs x layers, from layers x regulators x genes and flat positions."""
    return cube.reshape(len(cube), -1).take(pairs, axis=1).T
