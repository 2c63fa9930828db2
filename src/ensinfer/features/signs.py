"""Features that are positive where a regulator would activate a gene. None uses the pair's own known sign."""

import numpy as np

from ensinfer.evidence.coexpression import neighbour_matrix
from ensinfer.evidence.collection import Evidence
from ensinfer.features.base import Features
from ensinfer.features.gene_neighbours import GeneNeighbours
from ensinfer.numerics import divide, tail

CLEAR_CORRELATION = 0.3  # a larger one says little more about the sign
PSEUDOCOUNT = 2
LIKELY_EDGES_A_GENE = 1


class SignFeatures:
    def __init__(self, evidence: Evidence, neighbours: GeneNeighbours, signs: np.ndarray, log_odds: np.ndarray) -> None:
        """`signs` is regulators x genes: 1, -1, or 0 where none is known. `log_odds` rank the pairs without labels."""
        self.evidence = evidence
        self.neighbours = neighbours
        self.signs = signs
        self.gene_totals = signs.sum(axis=0, dtype=np.float32)
        self.gene_counts = np.count_nonzero(signs, axis=0).astype(np.float32)
        self.shares = _shares_of_the_vote(evidence, log_odds)

    def general(self, rows: np.ndarray) -> Features:
        """Without the regulator's own known signs."""
        evidence = self.evidence
        regulators = evidence.regulators[rows]
        unit = self.neighbours.coexpression.unit
        profiles = self.neighbours.coexpression.whitened
        own = self.signs[rows]
        features = {
            "activation": np.ones(1, np.float32),
            "other_regulators": (self.gene_totals - own) / (self.gene_counts - np.abs(own) + PSEUDOCOUNT),
            "correlation": np.tanh(unit[regulators] @ unit.T / CLEAR_CORRELATION),
            "likeness": np.tanh(profiles[regulators] @ profiles.T / CLEAR_CORRELATION),
            "vote": np.zeros((len(rows), len(unit)), np.float32),
        }
        for name, signs in evidence.signs.items():
            measured = evidence.measured[name][rows] if name in evidence.measured else True
            vote = signs[rows] * measured * tail(evidence.ranks[evidence.layers.index(name), rows]) / 2
            features[f"layer: {name}"] = vote
            features["vote"] += self.shares[name] * vote
        return features

    def own(self, rows: np.ndarray, general: np.ndarray) -> Features:
        """From the regulator's other known signs, and from `general`, the log-odds without them."""
        neighbours = self.neighbours
        alike = neighbours.coexpression.whitened_neighbours
        signs = self.signs[rows].astype(np.float32)
        known = np.abs(signs)

        def of_others(values: np.ndarray) -> np.ndarray:
            return values.sum(axis=1, keepdims=True) - values

        others = of_others(known)
        total = of_others(signs)
        # The regulator's activity is the mean of its targets, each times its sign.
        profiles = neighbours.coexpression.whitened
        activity = signs @ profiles @ profiles.T - signs * np.vecdot(profiles, profiles)
        leaning = np.tanh(general)
        features = {
            "general": general,
            "outweighed_general": general * others / (others + 2 * PSEUDOCOUNT),
            "usual_sign": np.log((others + total + 1) / (others - total + 1)),
            "activity": np.arcsinh(10 * activity / np.sqrt(others + 1)) / 2,
            "alike_targets": np.arcsinh(10 * _weighted(signs, alike, neighbours.ridge_weights)),
            # A repressor that represses itself rises with its targets, so a regulator may break the general rule.
            "trusted_general": 3 * leaning * of_others(signs * leaning) / (others + PSEUDOCOUNT),
        }
        if adjacency := neighbours.adjacency:
            features["operon"] = 4 * np.tanh(_weighted(signs, adjacency.genes, adjacency.linkage))
        return features


def _weighted(values: np.ndarray, genes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each row and gene, the weighted sum of the row over the gene's neighbours."""
    return (neighbour_matrix(genes, weights) @ values.T).T


def _shares_of_the_vote(evidence: Evidence, log_odds: np.ndarray) -> dict[str, np.float32]:
    """A layer that finds the likeliest edges is also believed about their signs."""
    ranked = log_odds[evidence.candidates]
    place = max(0, len(ranked) - LIKELY_EDGES_A_GENE * log_odds.shape[1])
    likely = evidence.candidates & (log_odds >= np.partition(ranked, place)[place])
    merits = []
    for name in evidence.signs:
        ranks = evidence.ranks[evidence.layers.index(name)][likely & evidence.measured.get(name, True)]
        merits.append(max(0, (tail(ranks) - 1).sum() / (len(ranks) + PSEUDOCOUNT)) ** 3)  # tails average 1 by chance
    return dict(zip(evidence.signs, divide(np.array(merits), sum(merits)).astype(np.float32), strict=True))
