"""Features of a pair that come from the regulator's own known targets.

None of them depends on whether the pair itself is a known edge. So a known edge looks just as it would if it were
missing from the list, and the known edges can teach a model what the missing ones look like.
"""

from functools import partial

import numpy as np

from ensinfer.features.base import Features
from ensinfer.features.gene_neighbours import GeneNeighbours
from ensinfer.features.target_neighbours import Adjacent, Coexpressed, Pairs

COBINDING_PENALTY = 20
TRUST_PSEUDOCOUNT = 5
# These mean something else for a global regulator than for one with a handful of targets.
BY_SIZE = ("targets", "regulators", "kernel", "nearest_target", "unsigned_activity", "like_regulator", "cobinding")
USUAL_LOG_TARGETS = 3


class Degrees:
    """How many edges the two genes have, and what the pair's own evidence is worth for this regulator."""

    def __init__(self, edges: np.ndarray, pair_scores: np.ndarray) -> None:
        self.pair_scores = pair_scores
        self.means = pair_scores.mean(axis=1)
        self.spreads = pair_scores.std(axis=1) + np.float32(1e-3)
        self.of_targets = (pair_scores.sum(axis=1, where=edges) - self.means * edges.sum(axis=1)) / self.spreads

    def features(self, pairs: Pairs) -> Features:
        scores = self.pair_scores[pairs.rows, pairs.genes]
        standard = (scores - self.means[pairs.rows]) / self.spreads[pairs.rows]
        trust = (self.of_targets[pairs.rows] - pairs.listed * standard) / (pairs.targets + TRUST_PSEUDOCOUNT)
        return {
            "pair_score": scores,
            "mean_pair_score": self.means[pairs.rows],
            "trusted_pair_score": np.tanh(trust) * np.arcsinh(standard),
            "targets": np.log(pairs.targets + 0.5),
            "regulators": np.log(pairs.regulators + 0.5),
            "unbound": pairs.regulators == 0,
        }


class Cobinding:
    """Whether the gene's other regulators share targets with this one."""

    def __init__(self, edges: np.ndarray) -> None:
        from scipy.sparse import csr_array

        sparse = csr_array(edges, dtype=np.float32)
        overlaps = (sparse @ sparse.T).toarray()
        # One inverse gives each regulator's ridge regression on all the others, and each gene's leverage in it.
        inverse = np.linalg.inv(overlaps + COBINDING_PENALTY * np.eye(len(edges))).astype(np.float32)
        self.diagonal = inverse.diagonal()
        self.solved = inverse @ sparse
        self.leverages = self.solved.sum(axis=0, where=edges)
        self.votes = 1 / (overlaps.diagonal() + 2)
        np.fill_diagonal(overlaps, 0)
        self.voted = (overlaps * self.votes) @ sparse
        self.all_votes = self.votes @ sparse

    def features(self, pairs: Pairs) -> Features:
        solved = self.solved[pairs.rows, pairs.genes]
        residuals = solved / self.diagonal[pairs.rows]
        predicted = pairs.listed - residuals / (1 - self.leverages[pairs.genes] + solved * residuals)
        own_part = pairs.listed * (self.all_votes[pairs.genes] - self.votes[pairs.rows])
        return {
            "cobinding": np.arcsinh(predicted / 0.02),
            "cobinding_share": predicted,
            "shared_targets": np.log((self.voted[pairs.rows, pairs.genes] - own_part).clip(0) + 0.02),
        }


class OwnTargetFeatures:
    """Rows are those of `edges`, and `regulators` gives their positions among the genes."""

    def __init__(
        self, edges: np.ndarray, regulators: np.ndarray, pair_scores: np.ndarray, neighbours: GeneNeighbours
    ) -> None:
        self.edges = edges
        self.with_edges = partial(
            OwnTargetFeatures, regulators=regulators, pair_scores=pair_scores, neighbours=neighbours
        )
        self.targets = edges.sum(axis=1, dtype=np.float32)
        self.regulators = edges.sum(axis=0, dtype=np.float32)
        self.blocks: list[Degrees | Coexpressed | Cobinding | Adjacent] = [
            Degrees(edges, pair_scores),
            Coexpressed(edges, regulators, neighbours),
            Cobinding(edges),
        ]
        if neighbours.adjacency:
            self.blocks.append(Adjacent(edges, regulators, neighbours.adjacency))

    def of(self, positions: np.ndarray) -> Features:
        """One value a pair, for ascending flat positions in `edges`."""
        rows, genes = np.divmod(positions, self.edges.shape[1])
        listed = self.edges[rows, genes].astype(np.float32)
        pairs = Pairs(rows, genes, listed, self.targets[rows] - listed, self.regulators[genes] - listed)
        features = {name: values for block in self.blocks for name, values in block.features(pairs).items()}
        size = np.tanh((features["targets"] - USUAL_LOG_TARGETS) / 3)
        return features | {f"{name} by size": features[name] * size for name in BY_SIZE}

    def table(self, positions: np.ndarray) -> np.ndarray:
        """Pairs x features."""
        return np.array(list(self.of(positions).values()), np.float32).T
