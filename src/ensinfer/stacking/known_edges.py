"""Features of a pair that come from the other regulators' known edges. A regulator's own never enter."""

import numpy as np

from ensinfer.numerics import divide, unit_rows
from ensinfer.stacking.surroundings import NEAREST, Features, Surroundings, mean_over
from ensinfer.stacking.training import Training

SHARPNESS = 2.0  # of the weights on similar regulators, for each standard deviation of likeness


class KnownEdges:
    def __init__(self, training: Training, scores: Surroundings) -> None:
        self.scores, self.evidence, self.assayed = scores, scores.evidence, training.regulators
        self.edges, self.known = (
            labels[self.assayed].astype(np.float32) for labels in (training.edges, training.known)
        )
        self.sizes = self.edges.sum(axis=1)
        self.score_profiles = unit_rows(scores.scores[self.assayed] - scores.target_mean)
        # Where edges are listed both ways, as in STRING, who regulates r gives away whom r regulates.
        among = self.edges[:, self.evidence.regulators[self.assayed]]
        self.undirected = (among * among.T).sum() > 0.5 * among.sum()

    def features(self, rows: np.ndarray) -> Features:
        others = (rows[:, None] != self.assayed).astype(np.float32)
        count = others.sum(axis=1, keepdims=True).clip(1)
        bound, assays = others @ self.edges, others @ self.known
        prevalence = (bound.sum(axis=1, keepdims=True) + 1) / (assays.sum(axis=1, keepdims=True) + 2)
        floor = 0.5 * prevalence + 0.5 / count

        def log_odds(share: np.ndarray) -> np.ndarray:
            return np.log((share + floor) / (1 - share.clip(max=1) + floor))

        def among_alike(likeness: np.ndarray) -> np.ndarray:
            """Popularity among the regulators that resemble this one."""
            centred = (likeness - (likeness * others).sum(axis=1, keepdims=True) / count) * others
            z = divide(centred, np.sqrt((centred**2).sum(axis=1, keepdims=True) / count))
            weights = np.exp(SHARPNESS * z.clip(max=4)) * others
            return log_odds(divide(weights, weights.sum(axis=1, keepdims=True)) @ self.edges) - popularity

        share = divide(bound, assays)
        popularity, scores = log_odds(share), self.scores.scores[rows] - self.scores.target_mean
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
        if profiles := self.evidence.profiles:
            genes = self.evidence.regulators
            features["alike_in_expression"] = among_alike(
                profiles.unit[genes[rows]] @ profiles.unit[genes[self.assayed]].T
            )
            features["neighbours_popularity"] = (
                log_odds(mean_over(share, profiles.neighbours[:, :NEAREST])) - popularity
            )
        if not self.undirected:
            # A regulator is often transcribed with its targets, and so shares its own regulators with them.
            upstream = self.edges[:, self.evidence.regulators[rows]].T * others
            rarity = np.log(self.edges.shape[1] / self.sizes.clip(1))
            features["shared_regulators"] = np.log1p((upstream * rarity) @ self.edges)
        return features
