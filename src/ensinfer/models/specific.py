"""The part of a score that belongs to the pair, beyond its regulator's and its target's general tendencies."""

import numpy as np

from ensinfer.numerics import divide


def specific_scores(scores: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """Each row less its mean, and less what the target's mean score with the other regulators predicts."""
    sizes = candidates.sum(axis=1, keepdims=True, dtype=np.float32)
    centred = np.where(candidates, scores, np.float32(0))
    centred -= candidates * divide(centred.sum(axis=1, keepdims=True), sizes)
    total = centred.sum(axis=0)
    count = candidates.sum(axis=0, dtype=np.float32)
    for row, among, size in zip(centred, candidates, sizes[:, 0], strict=True):
        tendency = divide(total - row, count - among) * among
        tendency -= among * divide(tendency.sum(), size)
        row -= tendency * divide(row @ tendency, tendency @ tendency).clip(0)
    return centred
