"""How well scores rank the true edges. Tied scores are one threshold, so their order never matters."""

from typing import NamedTuple

import numpy as np


class Ranking(NamedTuple):
    """The counts at each distinct score of a true edge, best first: all that any metric here needs."""

    hits: np.ndarray  # true edges at or above the score
    called: np.ndarray  # pairs at or above it
    called_above: np.ndarray  # pairs strictly above it
    pairs: int

    @classmethod
    def of(cls, scores: np.ndarray, labels: np.ndarray) -> Ranking:
        """There must be a true edge."""
        ordered = np.sort(scores)
        if np.isnan(ordered[-1]):
            raise FloatingPointError("a score is not a number")
        of_edges = np.sort(scores[labels])
        # Plain methods, as this runs for every regulator, split and predictor, and mostly on a handful of edges.
        firsts = (of_edges.searchsorted(of_edges) == np.arange(len(of_edges))).nonzero()[0][::-1]
        below, not_above = ordered.searchsorted(of_edges[firsts]), ordered.searchsorted(of_edges[firsts], "right")
        return cls(len(of_edges) - firsts, len(scores) - below, len(scores) - not_above, len(scores))

    @property
    def edges(self) -> int:
        return int(self.hits[-1])

    @property
    def prevalence(self) -> float:
        return self.edges / self.pairs

    @property
    def _new_hits(self) -> np.ndarray:
        return self.hits - np.concatenate([[0], self.hits[:-1]])

    @property
    def average_precision(self) -> float:
        return float(self._new_hits @ (self.hits / self.called)) / self.edges

    @property
    def auprc_trapezoid(self) -> float:
        """The paper's area. It starts at precision 1, which flatters a predictor whose best scores tie."""
        before = np.where(self.called_above > 0, (self.hits - self._new_hits) / self.called_above.clip(1), 1)
        return float(self._new_hits @ (before + self.hits / self.called)) / 2 / self.edges

    @property
    def auroc(self) -> float:
        misses, misses_above = self.called - self.hits, self.called_above - self.hits + self._new_hits
        return 1 - float(self._new_hits @ (misses + misses_above)) / 2 / self.edges / max(self.pairs - self.edges, 1)

    @property
    def early_precision(self) -> float:
        """Precision among as many top pairs as there are edges; a tie across the cut counts pro rata."""
        inside = ((self.edges - self.called_above) / (self.called - self.called_above)).clip(0, 1)
        return float(self._new_hits @ inside) / self.edges

    def precision_at(self, recalls: np.ndarray) -> np.ndarray:
        """At the first threshold that reaches each recall."""
        return (self.hits / self.called)[np.searchsorted(self.hits / self.edges, recalls - 1e-12)]
