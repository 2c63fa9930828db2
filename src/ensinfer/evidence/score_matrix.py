"""One score for every pair, with the statistics of its rows and columns that features compare a pair with."""

from functools import cached_property

import numpy as np

BEST_TARGETS = 10


class ScoreMatrix:
    def __init__(self, scores: np.ndarray, candidates: np.ndarray) -> None:
        centre = np.float32(scores.mean(where=candidates, dtype=np.float64))
        self.scores = np.where(candidates, scores - centre, np.float32(0))
        # Some of the overall spread is mixed in, so that a row or column of near ties does not blow up.
        floor = 0.1 * self.scores.var() + np.float32(1e-12)
        self.target_mean = self.scores.mean(axis=0)
        self.target_spread = np.sqrt(self.scores.var(axis=0) + floor)
        self.row_mean = self.scores.mean(axis=1, keepdims=True)
        self.row_spread = np.sqrt(self.scores.var(axis=1, keepdims=True) + floor)
        count = min(BEST_TARGETS, max(1, scores.shape[1] // 4))
        self.best_targets = np.argpartition(-self.scores, count - 1)[:, :count].copy()
        self.hub = np.take_along_axis(self.scores, self.best_targets, axis=1).mean(axis=1, keepdims=True)

    @cached_property
    def best_two(self) -> np.ndarray:
        """Each target's second best score, and its best."""
        padded = np.vstack([self.scores, np.zeros_like(self.scores[:1])])
        return np.partition(padded, len(padded) - 2, axis=0)[-2:].copy()
