"""Features from the genes' order on the chromosome: a bacterial regulator often lies beside its operon."""

import numpy as np

from ensinfer.stacking.profiles import Profiles
from ensinfer.stacking.surroundings import Features, Surroundings, fisher

REACH = 4  # genes on each side that may share an operon


class Chromosome:
    def __init__(self, profiles: Profiles, scores: Surroundings) -> None:
        self.profiles, self.scores = profiles, scores
        order = profiles.loci.argsort()
        steps = np.arange(len(order))[:, None] + np.arange(-REACH, REACH + 1)
        self.adjacent = np.empty(steps.shape, np.int64)
        self.adjacent[order] = order[steps.clip(0, len(order) - 1)]
        # An adjacent gene counts as far as it is co-expressed, which is what marks an operon.
        likeness = np.column_stack([(profiles.unit * profiles.unit[genes]).sum(axis=1) for genes in self.adjacent.T])
        weights = likeness.clip(0) ** 4 * (np.abs(profiles.loci[self.adjacent] - profiles.loci[:, None]) <= REACH)
        self.weights = weights / weights.sum(axis=1, keepdims=True).clip(1e-6)

    def _over_operon(self, values: np.ndarray) -> np.ndarray:
        return np.sum(
            [
                values.take(genes, axis=1) * weights
                for genes, weights in zip(self.adjacent.T, self.weights.T, strict=True)
            ],
            axis=0,
        )

    def features(self, rows: np.ndarray) -> Features:
        genes, scores = self.scores.evidence.regulators[rows], self.scores.scores[rows]
        distances = np.abs(self.profiles.loci[genes, None] - self.profiles.loci).clip(max=500).astype(np.float32)
        beside, nearby = np.exp(-distances / 3), np.exp(-distances / 12)
        return {
            "beside": beside,
            "nearby": nearby,
            "operon_beside": self._over_operon(beside),
            "nearby_together": nearby * fisher(self.profiles.unit[genes] @ self.profiles.unit.T),
            "operon_score": self._over_operon(scores) - scores,
        }
