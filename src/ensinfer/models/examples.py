"""The pairs that teach what a missing edge looks like, sampled and weighted back to all of them."""

from typing import NamedTuple

import numpy as np

from ensinfer.features.gene_neighbours import Adjacency
from ensinfer.features.operon_runs import runs_of_targets
from ensinfer.features.own_targets import OwnTargetFeatures
from ensinfer.models.draws import Draw

FOLDS = 5
MOST_EDGES = 15_000


class Examples(NamedTuple):
    table: np.ndarray  # pairs x features
    labels: np.ndarray
    weights: np.ndarray
    rows: np.ndarray

    @classmethod
    def of(cls, features: OwnTargetFeatures, edges: Draw, non_edges: Draw) -> Examples:
        """An edge has weight 1, even if it stands for several."""
        positions = np.concatenate([edges.positions, non_edges.positions])
        order = positions.argsort()
        weights = np.concatenate([edges.weights, non_edges.weights]) / edges.weights[0]
        rows = positions[order] // features.edges.shape[1]
        return cls(features.table(positions[order]), order < len(edges.positions), weights[order], rows)

    def without(self, rows: np.ndarray) -> Examples:
        kept = ~np.isin(self.rows, rows)
        return Examples(*(column[kept] for column in self))

    @property
    def can_teach(self) -> bool:
        return bool(self.labels.any() and not self.labels.all())


def leaving_out_each_edge(features: OwnTargetFeatures, non_edges: Draw, generator: np.random.Generator) -> Examples:
    """Without its only edge a regulator would have no row here, so that edge is no example of a missing one."""
    edges = Draw.of(features.edges & (features.targets > 1)[:, None])
    return Examples.of(features, edges.at_most(MOST_EDGES, generator), non_edges)


def folds_of_runs(edges: np.ndarray, adjacency: Adjacency, generator: np.random.Generator) -> list[np.ndarray]:
    """The edges that each fold keeps, or nothing if a fold would have no edge to find.

    Runs of known targets mark an operon's ends better than the gaps between genes do.
    """
    runs = runs_of_targets(edges, adjacency)
    dealt = generator.permutation(runs.max() + 1)[runs] % FOLDS
    kept = np.zeros((FOLDS, *edges.shape), bool)
    kept[:, edges] = dealt != np.arange(FOLDS)[:, None]
    return list(kept) if all(((edges & ~fold).any(axis=1) & fold.any(axis=1)).any() for fold in kept) else []


def leaving_out_runs(
    features: OwnTargetFeatures, folds: list[np.ndarray], non_edges: Draw, generator: np.random.Generator
) -> Examples:
    dealt = generator.integers(FOLDS, size=len(non_edges.positions))
    parts = []
    for number, kept in enumerate(folds):
        usable = np.count_nonzero(kept, axis=1) > 0
        chosen = (dealt == number) & usable[non_edges.positions // kept.shape[1]]
        drawn = Draw(non_edges.positions[chosen], FOLDS * non_edges.weights[chosen])
        missing = Draw.of(features.edges & ~kept & usable[:, None]).at_most(MOST_EDGES // FOLDS, generator)
        parts.append(Examples.of(features.with_edges(kept), missing, drawn))
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))
