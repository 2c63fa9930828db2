"""Nearest neighbours among a few thousand points in a few dimensions, where brute force beats any tree."""

import numpy as np

from ensinfer.kernels.jit import inner, kernel


@inner
def _count_within(distances: np.ndarray, radius: np.float32) -> int:
    count = np.int32(0)
    for point in range(len(distances)):
        count = np.int32(count + (distances[point] <= radius))
    return count


@inner
def _radius(distances: np.ndarray, k: int, guess: np.float32) -> np.float32:
    """A radius that holds k points or, where distances tie, the fewest beyond that. Counting vectorises."""
    low, high = np.float32(0), guess
    while _count_within(distances, high) < k:
        low, high = high, np.float32(2) * high
    for _ in range(24):
        middle = np.float32(0.5) * (low + high)
        count = _count_within(distances, middle)
        if count == k:
            return middle
        low, high = (middle, high) if count < k else (low, middle)
    return high


@kernel
def neighbour_log_odds(queries: np.ndarray, points: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    """Log-odds of the label among each query's k nearest points (dimensions x points), by Manhattan distance.

    Votes fall with distance, so that few queries tie.
    """
    points = np.concatenate((points[:, labels], points[:, ~labels]), axis=1).copy()
    n_true = labels.sum()
    distances, votes = np.empty(len(labels), np.float32), np.empty(len(labels), np.int32)
    result = np.empty(len(queries))
    for query in range(len(queries)):
        distances[:] = 0
        for dimension in range(len(points)):
            value, coordinates = queries[query, dimension], points[dimension]
            for point in range(len(distances)):
                distances[point] += abs(coordinates[point] - value)
        radius = _radius(distances, k, np.float32(len(points)))
        for point in range(len(distances)):  # in 1/65536ths, as sums of integers vectorise
            votes[point] = np.int32(np.float32(65536) / (np.float32(1) + distances[point])) * (
                distances[point] <= radius
            )
        true, false = votes[:n_true].sum(), votes[n_true:].sum()
        prior = (true + false) / k + 1
        result[query] = np.log((true + prior) / (false + prior))
    return result
