"""What a score is worth, learnt from regulators that the scoring model had not seen."""

from typing import NamedTuple

import numpy as np

from ensinfer.numerics import sigmoid
from ensinfer.stacking.mixed_logistic import Belief, fit_mixed_logistic

# The curve bends at the 20th best score, the 80th, the 320th and so on, and is flat above the first.
FIRST_KNOT, KNOT_GROWTH = 20, 4
RISE = Belief(0, 3, lowest=0)  # of the log-odds from one knot to the next
BINS = 500  # the fit sees counts in these, which narrow to single pairs at the top


class Calibration(NamedTuple):
    scores: np.ndarray  # ascending
    log_odds: np.ndarray

    @classmethod
    def fit(cls, scores: np.ndarray, labels: np.ndarray) -> "Calibration":
        """A monotone logistic spline. Isotonic regression would trust single pairs, or on bins flatten the top."""
        ordered, edge_scores = np.sort(scores), np.sort(scores[labels])
        from_top = FIRST_KNOT * KNOT_GROWTH ** np.arange(15)
        knots = np.unique([ordered[0], *ordered[-from_top[from_top < len(ordered)]]]).astype(np.float64)
        if len(knots) == 1:
            return cls(knots, np.log([(labels.sum() + 0.5) / ((~labels).sum() + 0.5)]))
        floors = np.unique([ordered[0], *ordered[-np.geomspace(1, len(ordered), BINS).astype(np.int64)]])
        starts = np.searchsorted(ordered, floors)
        sizes = np.diff(starts, append=len(ordered))
        hits = np.diff(np.searchsorted(edge_scores, floors), append=len(edge_scores))
        ramps = ((ordered[starts + sizes // 2, None] - knots[:-1]) / np.diff(knots)).clip(0, 1).astype(np.float32)
        is_edge, counts = np.repeat([True, False], len(sizes)), np.concatenate([hits, sizes - hits]).astype(np.float64)
        *rises, lowest = fit_mixed_logistic(
            np.vstack([ramps, ramps]), is_edge, counts, np.zeros(len(counts), int), [RISE] * (len(knots) - 1)
        )
        return cls(knots, np.cumsum([lowest, *rises]))

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        return sigmoid(np.interp(scores, self.scores, self.log_odds))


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
