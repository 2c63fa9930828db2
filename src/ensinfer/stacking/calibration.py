"""What a score is worth, learnt from regulators that the scoring model had not seen."""

from typing import NamedTuple

import numpy as np

SMALLEST_BIN = 30
BIN_GROWTH = 1.4


class Calibration(NamedTuple):
    scores: np.ndarray  # ascending
    probabilities: np.ndarray

    @classmethod
    def fit(cls, scores: np.ndarray, labels: np.ndarray) -> "Calibration":
        """Isotonic regression on bins that narrow towards the top, where plain isotonic would trust single pairs."""
        from scipy.optimize import isotonic_regression

        ordered, edge_scores = np.sort(scores), np.sort(scores[labels])
        from_top = np.cumsum(SMALLEST_BIN * BIN_GROWTH ** np.arange(60)).astype(np.int64)
        floors = np.unique([ordered[0], *ordered[-from_top[from_top < len(ordered) - SMALLEST_BIN]]])
        starts = np.searchsorted(ordered, floors)
        sizes = np.diff(starts, append=len(ordered))
        hits = np.diff(np.searchsorted(edge_scores, floors), append=len(edge_scores))
        fitted = isotonic_regression((hits + labels.mean()) / (sizes + 1), weights=sizes)
        first = fitted.blocks[:-1]
        centres = np.add.reduceat(ordered[starts + sizes // 2] * sizes, first) / fitted.weights
        return cls(centres, fitted.x[first])

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        return np.interp(scores, self.scores, self.probabilities)


class Cutoff(NamedTuple):
    top_edges: int  # of the final network
    score: float
    held_out_pairs: int
    precision: float
    recall: float


def cutoffs(final: np.ndarray, held_out: np.ndarray, labels: np.ndarray) -> list[Cutoff]:
    """How the held-out pairs fared above the score of the network's 10th, 20th, 50th, ... edge."""
    final, ordered, edge_scores = np.sort(final), np.sort(held_out), np.sort(held_out[labels])
    table = []
    for top in (digit * 10**power for power in range(1, 9) for digit in (1, 2, 5)):
        if top > len(final):
            break
        called, hits = (len(group) - int(np.searchsorted(group, final[-top])) for group in (ordered, edge_scores))
        if called >= 10:  # fewer give no estimate worth printing
            table.append(Cutoff(top, float(final[-top]), called, hits / called, hits / len(edge_scores)))
    return table
