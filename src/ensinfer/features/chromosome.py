"""Features from the genes' order on the chromosome: a bacterial regulator often lies beside its operon."""

from functools import reduce

import numpy as np

from ensinfer.evidence.coexpression import NEAREST, Coexpression, mean_over
from ensinfer.evidence.collection import Evidence
from ensinfer.evidence.score_matrix import ScoreMatrix
from ensinfer.features.base import SMALL_EFFECT, Block, Features, RowFeatures, WeightPrior
from ensinfer.features.training import Training
from ensinfer.numerics import fisher

REACH = 4  # genes on each side that may share an operon
RARE_BUT_STRONG = WeightPrior(0, 2)


class Chromosome:
    def __init__(self, coexpression: Coexpression, regulators: np.ndarray) -> None:
        self.coexpression = coexpression
        self.regulators = regulators
        unit = coexpression.unit
        loci = coexpression.loci
        order = loci.argsort()
        steps = np.arange(len(order))[:, None] + np.arange(-REACH, REACH + 1)
        self.adjacent = np.empty(steps.shape, np.int64)
        self.adjacent[order] = order[steps.clip(0, len(order) - 1)]
        # An adjacent gene counts as far as it is co-expressed, which is what marks an operon.
        correlations = np.column_stack([(unit * unit[genes]).sum(axis=1) for genes in self.adjacent.T])
        weights = correlations.clip(0) ** 4 * (np.abs(loci[self.adjacent] - loci[:, None]) <= REACH)
        self.weights = weights / weights.sum(axis=1, keepdims=True).clip(1e-6)

    def over_operon(self, values: np.ndarray) -> np.ndarray:
        pairs = zip(self.adjacent.T, self.weights.T, strict=True)
        return reduce(np.add, (values.take(genes, axis=1) * weights for genes, weights in pairs))

    def proximity(self, rows: np.ndarray) -> Features:
        """All are about 0 for a target that is far from the regulator."""
        coexpression = self.coexpression
        genes = self.regulators[rows]
        distances = np.abs(coexpression.loci[genes, None] - coexpression.loci).clip(max=500).astype(np.float32)
        beside = np.exp(-distances / 3)
        nearby = np.exp(-distances / 12)
        features = {
            "beside": beside,
            "nearby": nearby,
            "operon_beside": self.over_operon(beside),
            "nearby_together": nearby * fisher(coexpression.unit[genes] @ coexpression.unit.T),
            "module_nearby": mean_over(nearby, coexpression.whitened_neighbours[:, :NEAREST]),
        }
        return features | (self._by_annotation(genes) if (coexpression.operons >= 0).any() else {})

    def _by_annotation(self, genes: np.ndarray) -> Features:
        operons = self.coexpression.operons
        forward = self.coexpression.forward_strand
        placed = (operons[genes, None] >= 0) & (operons >= 0)
        steps = np.where(placed, operons - operons[genes, None], 100).clip(-100, 100).astype(np.float32)
        upstream = steps == np.where(forward[genes, None], -1, 1)
        return {
            "same_operon": (steps == 0).astype(np.float32),
            # The two share the DNA between their promoters.
            "divergent_operon": (upstream & (forward[genes, None] != forward)).astype(np.float32),
            "operon_nearby": np.exp(-np.abs(steps) / 2),
        }


def _prepare(evidence: Evidence, blend: ScoreMatrix, training: Training) -> RowFeatures | None:
    coexpression = evidence.coexpression
    if not coexpression or not len(coexpression.loci):
        return None
    chromosome = Chromosome(coexpression, evidence.regulators)

    def features(rows: np.ndarray) -> Features:
        scores = blend.scores[rows]
        return {**chromosome.proximity(rows), "operon_score": chromosome.over_operon(scores) - scores}

    return features


BLOCK = Block(
    "chromosome", _prepare, from_expression=False, prior=RARE_BUT_STRONG, other_priors={"operon_score": SMALL_EFFECT}
)
