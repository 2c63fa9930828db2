"""Whether a gene's neighbours, in expression and on the chromosome, are known targets of a regulator."""

from typing import NamedTuple

import numpy as np

from ensinfer.features.base import Features
from ensinfer.features.gene_neighbours import OFFSETS, Adjacency, GeneNeighbours
from ensinfer.numerics import divide

LEADING_COMPONENTS = 100


class Pairs(NamedTuple):
    rows: np.ndarray  # ascending
    genes: np.ndarray
    listed: np.ndarray  # 1 for a known edge: what each feature takes out again
    targets: np.ndarray  # the regulator's other known targets
    regulators: np.ndarray  # the gene's other known regulators


class Support(NamedTuple):
    """Over the neighbours of a pair's gene that are known targets of its regulator."""

    total: np.ndarray
    largest: np.ndarray


class Neighbourhood:
    """A table of each gene's neighbours, and named weights for them."""

    def __init__(self, edges: np.ndarray, neighbours: np.ndarray, weights: Features, alike: np.ndarray) -> None:
        """`alike` is weighed further by how far two genes have the same known regulators, the pair's own aside."""
        self.edges = edges
        self.neighbours = neighbours
        packed = np.packbits(edges.T, axis=1)
        shared = np.column_stack([np.bitwise_count(packed & packed[genes]).sum(axis=1) for genes in neighbours.T])
        degrees = edges.sum(axis=0)
        different = degrees[:, None] + degrees[neighbours] - 2 * shared.astype(np.int64)
        # The neighbour is a target, so the pair's regulator is among the different, or the shared for a listed pair.
        self.tables = []
        for both, one in ((shared, different - 1), (shared - 1.0, different)):
            agreement = {"shared": alike * both / (both + one + 0.5), "agreeing": alike / (1 + one.clip(0))}
            self.tables.append(np.stack([*weights.values(), *agreement.values()], axis=2, dtype=np.float32))
        self.names = [*weights, *agreement]

    def support(self, pairs: Pairs) -> dict[str, Support]:
        from ensinfer.kernels.known_targets import weigh_targets

        total, largest = weigh_targets(self.edges, pairs.rows, pairs.genes, self.neighbours, self.tables[0])
        listed = np.flatnonzero(pairs.listed)
        total[:, listed], largest[:, listed] = weigh_targets(
            self.edges, pairs.rows[listed], pairs.genes[listed], self.neighbours, self.tables[1]
        )
        return dict(zip(self.names, map(Support, total, largest, strict=True), strict=True))


class Coexpressed:
    """Whether the gene is expressed like the known targets, whatever the regulator's own transcript does."""

    def __init__(self, edges: np.ndarray, regulators: np.ndarray, neighbours: GeneNeighbours) -> None:
        self.edges = edges
        self.regulators = regulators
        self.coexpression = neighbours.coexpression
        genes = self.coexpression.whitened_neighbours
        likeness = self.coexpression.whitened_correlations
        weights = {
            "ridge": neighbours.ridge_weights,
            "likeness": likeness,
            "distant_ridge": neighbours.distant_weights,
            "distant": likeness * (neighbours.distant_weights != 0),
        }
        self.near = Neighbourhood(edges, genes, weights, likeness.clip(0) ** 2)
        self.popularity = np.vecdot(neighbours.ridge_weights, edges.sum(axis=0, dtype=np.float32)[genes])
        self.profiles = np.ascontiguousarray(self.coexpression.whitened[:, -LEADING_COMPONENTS:])
        self.lengths = np.vecdot(self.profiles, self.profiles)
        self.usual = np.vecdot(self.profiles @ (self.profiles.T @ self.profiles), self.profiles) / len(self.profiles)

    def _latent(self, pairs: Pairs) -> np.ndarray:
        """Likeness to the regulator; its sum over the targets; and the sum of its squares, which ignores the sign."""
        parts = []
        rows, starts = np.unique(pairs.rows, return_index=True)
        for row, genes in zip(rows, np.split(pairs.genes, starts[1:]), strict=True):
            own = self.profiles[genes]
            targets = self.profiles[self.edges[row]]
            if len(targets) < targets.shape[1]:
                loadings = own @ targets.T
                squares = np.vecdot(loadings, loadings)
            else:
                squares = np.vecdot(own @ (targets.T @ targets), own)
            parts.append([own @ self.profiles[self.regulators[row]], own @ targets.sum(axis=0), squares])
        return np.hstack(parts)

    def features(self, pairs: Pairs) -> Features:
        near = self.near.support(pairs)
        to_regulator, total, squares = self._latent(pairs)
        itself = pairs.listed * self.lengths[pairs.genes]
        usual = self.usual[pairs.genes]
        return {
            "kernel": np.arcsinh(near["ridge"].total / 0.02),
            "distant_kernel": np.arcsinh(near["distant_ridge"].total / 0.02),
            "distant_nearest": 3 * near["distant"].largest,
            "kernel_share": near["ridge"].total,
            "nearest_target": 3 * near["likeness"].largest,
            "coregulated_target": 3 * near["shared"].largest,
            "coregulated_targets": np.log1p(near["shared"].total / 0.01) / 2,
            "agreeing_target": 3 * near["agreeing"].largest,
            "neighbours_regulators": np.log((self.popularity[pairs.genes] - near["ridge"].total).clip(0) + 0.3),
            "activity": np.arcsinh(divide(total - itself, np.sqrt(usual * (pairs.targets + 1)))) / 2,
            "unsigned_activity": np.log(0.1 + divide(squares - itself**2 + usual, usual * (pairs.targets + 1))),
            "like_regulator": 3 * np.abs(to_regulator),
            "mean_expression": self.coexpression.mean_rank[pairs.genes],
            "spread": self.coexpression.spread_rank[pairs.genes],
            "cohesion": self.coexpression.cohesion_rank[pairs.genes],
        }


class Adjacent:
    """Whether the genes beside this one on the chromosome are known targets."""

    def __init__(self, edges: np.ndarray, regulators: np.ndarray, adjacency: Adjacency) -> None:
        self.places = adjacency.places
        self.regulator_places = np.where(adjacency.present[regulators].any(axis=1), self.places[regulators], -np.inf)
        fading = 0.7 ** (np.abs(OFFSETS) - 1)
        weights = {
            "upstream": adjacency.linkage * (OFFSETS < 0),
            "downstream": adjacency.linkage * (OFFSETS > 0),
            "close_upstream": adjacency.linkage * (OFFSETS < 0) * fading**2,
            "close_downstream": adjacency.linkage * (OFFSETS > 0) * fading**2,
            "operon": adjacency.same_operon,
            "coexpressed": adjacency.same_strand * adjacency.likeness,
            "divergent": (adjacency.present & ~adjacency.same_strand & (OFFSETS == -1)),
            "window": adjacency.present * fading,
        }
        self.possible = {name: values.sum(axis=1, dtype=np.float32) for name, values in weights.items()}
        self.near = Neighbourhood(edges, adjacency.genes, weights, adjacency.same_strand * fading)

    def features(self, pairs: Pairs) -> Features:
        near = self.near.support(pairs)
        distances = np.abs(self.regulator_places[pairs.rows] - self.places[pairs.genes]).clip(max=500)
        distances = distances.astype(np.float32)
        features = {f"{name}_target": 2 * support.largest for name, support in near.items()}
        for name in ("close_upstream", "close_downstream", "operon"):
            features[f"{name}_non_targets"] = np.log1p(self.possible[name][pairs.genes] - near[name].total)
        features["operon_share"] = divide(near["operon"].total, self.possible["operon"][pairs.genes])
        features["window_targets"] = near["window"].total
        features["beside_regulator"] = 3 * np.exp(-distances / 3)
        features["near_regulator"] = np.exp(-distances / 12)
        return {f"chromosome: {name}": values for name, values in features.items()}
