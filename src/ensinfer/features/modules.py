"""Regulons show as small modules once the shared trends are damped. A pair borrows from its target's module."""

import numpy as np

from ensinfer.evidence.coexpression import Coexpression, mean_over, neighbour_matrix
from ensinfer.evidence.collection import Evidence
from ensinfer.evidence.score_matrix import ScoreMatrix
from ensinfer.features.base import Block, Features, RowFeatures
from ensinfer.features.training import Training
from ensinfer.numerics import divide

SHARPNESS = 3  # the power of a neighbour's correlation that is its weight
NO_MODULE = 0.05  # the weight of the average score, which a gene without close neighbours keeps


class Modules:
    def __init__(self, coexpression: Coexpression, regulators: np.ndarray, matrix: ScoreMatrix) -> None:
        self.coexpression = coexpression
        self.regulators = regulators
        self.matrix = matrix
        weights = coexpression.whitened_correlations.clip(0) ** SHARPNESS
        weights /= weights.sum(axis=1, keepdims=True) + NO_MODULE
        self.averaging = neighbour_matrix(coexpression.whitened_neighbours, weights)
        # Of each gene's whitened correlations with all genes.
        profiles = coexpression.whitened
        self.spreads = np.sqrt(((profiles @ (profiles.T @ profiles)) * profiles).sum(axis=1).clip(0) / len(profiles))

    def features(self, rows: np.ndarray) -> Features:
        genes = self.regulators[rows]
        profiles = self.coexpression.whitened
        z = divide(profiles[genes] @ profiles.T, np.sqrt(self.spreads[genes, None] * self.spreads))
        size = np.log1p(z**2 / 2)
        scores = self.matrix.scores[rows]
        in_module = self.averaging @ scores.T
        return {
            "whitened_together": size * (z > 0),
            "whitened_opposed": size * (z < 0),
            "module": in_module.T,
            "wider_module": (self.averaging @ in_module).T,
            "whitened_neighbours": mean_over(scores, self.coexpression.whitened_neighbours),
        }


def _prepare(evidence: Evidence, blend: ScoreMatrix, training: Training) -> RowFeatures | None:
    return Modules(evidence.coexpression, evidence.regulators, blend).features if evidence.coexpression else None


BLOCK = Block("modules", _prepare)
