"""The blended score of a pair, seen from its regulator, its target, its rivals and its co-expressed genes."""

import numpy as np

from ensinfer.evidence.coexpression import mean_over
from ensinfer.evidence.collection import Evidence
from ensinfer.evidence.score_matrix import ScoreMatrix
from ensinfer.features.base import Block, Features, RowFeatures, WeightPrior
from ensinfer.features.layer_scores import relative_scores
from ensinfer.features.training import Training
from ensinfer.numerics import divide, fisher, unit_rows


def score_in_network(matrix: ScoreMatrix, evidence: Evidence, rows: np.ndarray) -> Features:
    scores = matrix.scores[rows]
    second, first = matrix.best_two
    features = {
        **relative_scores(matrix, evidence, rows),
        "row_mean": matrix.row_mean[rows],
        "target_mean": matrix.target_mean,
        "rival": np.where(scores >= first, second, first) - first.mean(),
        "hub_and_score": (matrix.hub[rows] - matrix.hub.mean()) * scores / np.float32(matrix.row_spread.mean()),
    }
    if coexpression := evidence.coexpression:
        features["neighbours"] = mean_over(scores, coexpression.neighbours)
        # A regulator's activity shows in its best targets, even where its own mRNA hides it.
        targets = coexpression.unit[matrix.best_targets[rows]]
        signs = np.sign(np.einsum("rtn,rn->rt", targets, coexpression.unit[evidence.regulators[rows]]))
        activity = np.einsum("rt,rtn->rn", signs, targets)
        features["activity"] = fisher(np.abs(unit_rows(activity) @ coexpression.unit.T))
        features["coherence"] = divide(np.linalg.norm(activity, axis=1, keepdims=True), targets.shape[1])
    return features


def _prepare(evidence: Evidence, blend: ScoreMatrix, training: Training) -> RowFeatures:
    return lambda rows: {"blend": blend.scores[rows], **score_in_network(blend, evidence, rows)}


BLOCK = Block("blended_score", _prepare, other_priors={"blend": WeightPrior(1, 0.2, lowest=0)})
