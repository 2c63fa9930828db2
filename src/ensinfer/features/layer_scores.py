"""Each layer's score of a pair, relative to its scores of the pair's regulator, target and neighbours."""

import numpy as np

from ensinfer.evidence.coexpression import NEAREST, mean_over
from ensinfer.evidence.collection import Evidence
from ensinfer.evidence.score_matrix import ScoreMatrix
from ensinfer.features.base import Block, Features, RowFeatures, WeightPrior
from ensinfer.features.training import Training


def relative_scores(matrix: ScoreMatrix, evidence: Evidence, rows: np.ndarray) -> Features:
    scores = matrix.scores[rows]
    reverse = np.zeros_like(scores)
    reverse[:, evidence.regulators] = matrix.scores[:, evidence.regulators[rows]].T
    features = {
        "in_target": (scores - matrix.target_mean) / matrix.target_spread,
        "in_regulator": (scores - matrix.row_mean[rows]) / matrix.row_spread[rows],
        "reverse": reverse,
        "hub": matrix.hub[rows] - matrix.hub.mean(),
    }
    if evidence.coexpression:
        features["nearest"] = mean_over(scores, evidence.coexpression.neighbours[:, :NEAREST])
    return features


def _prepare(evidence: Evidence, blend: ScoreMatrix, training: Training) -> RowFeatures:
    return lambda rows: {
        f"{layer}: {name}": values
        for layer, matrix in evidence.tail_ranks.items()
        for name, values in relative_scores(matrix, evidence, rows).items()
    }


BLOCK = Block("layer_scores", _prepare, prior=WeightPrior(0, 0.05, family="layers"))
