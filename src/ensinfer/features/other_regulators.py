"""Features of a pair that come from the other regulators' known edges. Its own and its twins' never enter."""

import numpy as np

from ensinfer.evidence.coexpression import NEAREST, mean_over
from ensinfer.evidence.collection import Evidence
from ensinfer.evidence.score_matrix import ScoreMatrix
from ensinfer.features.base import Block, Features, RowFeatures, WeightPrior
from ensinfer.features.training import Training
from ensinfer.numerics import divide, unit_rows

SHARPNESS = 2.0  # of the weights on similar regulators, for each standard deviation of likeness


class OtherRegulators:
    def __init__(self, evidence: Evidence, blend: ScoreMatrix, training: Training) -> None:
        self.evidence = evidence
        self.blend = blend
        self.assayed = training.regulators
        self.edges = training.edges[self.assayed].astype(np.float32)
        self.known = training.known[self.assayed].astype(np.float32)
        self.twins = training.twins
        self.shares = 1 / np.bincount(self.twins)[self.twins[self.assayed]].astype(np.float32)  # twins count once
        self.sizes = self.edges.sum(axis=1)
        self.score_profiles = unit_rows(blend.scores[self.assayed] - blend.target_mean)
        # Where edges are listed both ways, as in STRING, who regulates r gives away whom r regulates.
        among = self.edges[:, evidence.regulators[self.assayed]]
        self.undirected = (among * among.T).sum() > 0.5 * among.sum()

    def features(self, rows: np.ndarray) -> Features:
        others = (self.twins[rows, None] != self.twins[self.assayed]) * self.shares
        count = others.sum(axis=1, keepdims=True).clip(1)
        bound = others @ self.edges
        assays = others @ self.known
        prevalence = (bound.sum(axis=1, keepdims=True) + 1) / (assays.sum(axis=1, keepdims=True) + 2)
        floor = 0.5 * prevalence + 0.5 / count

        def log_odds(share: np.ndarray) -> np.ndarray:
            return np.log((share + floor) / (1 - share.clip(max=1) + floor))

        def among_alike(likeness: np.ndarray) -> np.ndarray:
            """Popularity among the regulators that resemble this one."""
            centred = likeness - (likeness * others).sum(axis=1, keepdims=True) / count
            z = divide(centred, np.sqrt((centred**2 * others).sum(axis=1, keepdims=True) / count))
            weights = np.exp(SHARPNESS * z.clip(max=4)) * others
            return log_odds(divide(weights, weights.sum(axis=1, keepdims=True)) @ self.edges) - popularity

        share = divide(bound, assays)
        popularity = log_odds(share)
        scores = self.blend.scores[rows] - self.blend.target_mean
        centred = scores - scores.mean(axis=1, keepdims=True)
        selective = divide(others, np.sqrt(self.sizes))
        features = {
            "popularity": popularity - log_odds(prevalence),
            "unbound": (bound == 0).astype(np.float32),
            "selective_popularity": log_odds(divide(selective, selective.sum(axis=1, keepdims=True)) @ self.edges)
            - popularity,
            "alike_in_scores": among_alike(unit_rows(scores) @ self.score_profiles.T),
            "alike_in_targets": among_alike(divide(centred @ self.edges.T, np.sqrt(self.sizes))),
        }
        if coexpression := self.evidence.coexpression:
            genes = self.evidence.regulators
            features["alike_in_expression"] = among_alike(
                coexpression.unit[genes[rows]] @ coexpression.unit[genes[self.assayed]].T
            )
            features["neighbours_popularity"] = (
                log_odds(mean_over(share, coexpression.neighbours[:, :NEAREST])) - popularity
            )
        if not self.undirected:
            # A regulator is often transcribed with its targets, and so shares its own regulators with them.
            upstream = self.edges[:, self.evidence.regulators[rows]].T * others
            rarity = np.log(self.edges.shape[1] / self.sizes.clip(1))
            features["shared_regulators"] = np.log1p((upstream * rarity) @ self.edges)
        return features


def _prepare(evidence: Evidence, blend: ScoreMatrix, training: Training) -> RowFeatures | None:
    return OtherRegulators(evidence, blend, training).features if training.edges.any() else None


BLOCK = Block(
    "other_regulators",
    _prepare,
    reads_labels_of="other regulators",
    from_expression=False,
    other_priors={"popularity": WeightPrior(0, 0.3, family="popularity")},
)
