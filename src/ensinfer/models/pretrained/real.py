"""Logistic regressions that learnt on real data. They read few and plain features, as real sets are few."""

import numpy as np

from ensinfer.evidence.coexpression import Coexpression
from ensinfer.evidence.collection import Evidence
from ensinfer.evidence.score_matrix import ScoreMatrix
from ensinfer.features.base import Features
from ensinfer.features.expression import expression_features
from ensinfer.features.layer_scores import relative_scores
from ensinfer.features.modules import Modules
from ensinfer.methods.whitening import relative_to_row_and_column
from ensinfer.models.pretrained.kinetic import expression_layers, mean_tail_rank
from ensinfer.numerics import quantiles, tail

# On real data the others, most of all those that use lags, are often at chance.
DEPENDABLE = ("bayes_steady", "correlation", "genie3", "grnboost2", "pidc")
PRECISION = "portia"
OF_EXPRESSION = ("together", "opposed", "is_regulator", "regulator_cohesion_rank")


def consensus_of(evidence: Evidence) -> np.ndarray:
    """The mean tail rank in the dependable methods or, without any, in all methods."""
    layers = expression_layers(evidence)
    return mean_tail_rank(evidence, [name for name in DEPENDABLE if name in layers] or layers)


class RealFeatures:
    def __init__(self, evidence: Evidence, coexpression: Coexpression) -> None:
        self.evidence = evidence
        # In single cells, abundance and a target's spread tell how often a gene is detected rather than what it does.
        in_bulk = 1 - coexpression.single_cells
        self.relevance = {
            "regulator_spread_rank": coexpression.has_spreads,
            "regulator_mean_rank": in_bulk * coexpression.has_means,
            "target_mean_rank": in_bulk * coexpression.has_means,
            "target_spread_rank": in_bulk * coexpression.has_spreads,
        }
        self.consensus = consensus_of(evidence)
        correlations = coexpression.whitened[evidence.regulators] @ coexpression.whitened.T * evidence.candidates
        whitened = tail(quantiles(np.abs(relative_to_row_and_column(correlations)), evidence.candidates))
        has_precision = PRECISION in evidence.native
        self.precision = tail(evidence.ranks[evidence.layers.index(PRECISION)]) if has_precision else whitened
        self.matrix = ScoreMatrix((self.consensus + self.precision + whitened) / 3, evidence.candidates)
        self.modules = Modules(coexpression, evidence.regulators, self.matrix)

    def of(self, rows: np.ndarray) -> Features:
        expression = expression_features(self.evidence, rows)
        relative = relative_scores(self.matrix, self.evidence, rows)
        return {
            "consensus": self.consensus[rows],
            "precision": self.precision[rows],
            "row_mean": self.matrix.row_mean[rows],
            **{name: relative[name] for name in ("in_regulator", "in_target")},
            **self.modules.features(rows),
            **{name: expression[name] for name in OF_EXPRESSION},
            **{name: expression[name] * relevance for name, relevance in self.relevance.items()},
        }
