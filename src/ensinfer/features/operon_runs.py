"""What the known edges say about operons: where their runs end, and how often a run has a gap."""

import numpy as np

from ensinfer.features.gene_neighbours import OFFSETS, Adjacency

LINKED = 0.7  # the linkage above which two adjacent genes count as one transcript without an annotation


def gaps_in_runs(edges: np.ndarray, candidates: np.ndarray, adjacency: Adjacency) -> np.ndarray:
    """For each gene that lies between two known targets on its transcript, whether it is unlisted."""
    beside = np.abs(OFFSETS) == 1
    inner = np.flatnonzero(((adjacency.linkage > LINKED) | adjacency.same_operon)[:, beside].all(axis=1))
    flanked = edges[:, adjacency.genes[inner][:, beside]].all(axis=2) & candidates[:, inner]
    return ~edges[:, inner][flanked]


def runs_of_targets(edges: np.ndarray, adjacency: Adjacency) -> np.ndarray:
    """A number for each edge, in the order of `edges[edges]`. A regulator's adjacent targets on a strand share it."""
    before = adjacency.places[adjacency.genes] == adjacency.places[:, None] - 1
    joined = (adjacency.same_strand & before).any(axis=1)
    rows, genes = np.nonzero(edges)
    places = rows * edges.shape[1] + adjacency.places[genes]
    order = places.argsort()
    continues = (np.diff(places[order], prepend=-2) == 1) & joined[genes[order]]
    return (np.cumsum(~continues) - 1)[order.argsort()]
