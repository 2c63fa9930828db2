"""What a score is worth, learnt from regulators that the scoring model had not seen."""

from typing import NamedTuple

import numpy as np

from ensinfer.features.base import WeightPrior
from ensinfer.models.mixed_logistic import fit_mixed_logistic
from ensinfer.numerics import sigmoid

# The curve bends at the 20th best score, the 80th, the 320th and so on, and is flat above the first.
FIRST_KNOT, KNOT_GROWTH = 20, 4
RISE = WeightPrior(0, 3, lowest=0)  # of the log-odds from one knot to the next
TILT = 0.02
BINS = 500  # the fit sees counts in these, which narrow to single pairs at the top


class Calibration(NamedTuple):
    scores: np.ndarray  # ascending
    log_odds: np.ndarray

    @classmethod
    def fit(cls, scores: np.ndarray, labels: np.ndarray) -> Calibration:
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

    def as_log_odds(self, scores: np.ndarray) -> np.ndarray:
        """With a slight tilt, so that scores keep their order where the curve is flat."""
        tilt = TILT * (scores - self.scores[-1])
        return (np.interp(scores, self.scores, self.log_odds) + tilt).astype(np.float32)


IDENTITY = Calibration(np.array([-80.0, 80.0]), np.array([-80.0, 80.0]))  # for scores that are log-odds already
