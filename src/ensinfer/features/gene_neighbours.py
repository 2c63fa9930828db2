"""Which genes resemble each gene in expression, and which lie beside it. No label enters, so all fits share this."""

from dataclasses import dataclass

import numpy as np

from ensinfer import parallel
from ensinfer.evidence.coexpression import Coexpression
from ensinfer.inputs.dataset import GeneTable
from ensinfer.methods.base import blocks_of
from ensinfer.numerics import sigmoid

KERNEL_SHARPNESS = 3
KERNEL_PENALTY = 0.3

REACH = 8  # genes on each side
OFFSETS = np.array([side * step for side in (-1, 1) for step in range(1, REACH + 1)])
# Two adjacent genes are as likely as not to share a transcript at this gap in bases, and at this likeness.
EVEN_GAP = 150
EVEN_LIKENESS = 0.25
LOOSELY_LINKED = 0.2


@dataclass(frozen=True)
class Adjacency:
    """Tables are genes x OFFSETS, upstream first. Past a chromosome's end stands the gene itself, with weights of 0."""

    places: np.ndarray  # each gene's rank along the genome
    genes: np.ndarray
    present: np.ndarray
    same_strand: np.ndarray  # as are all the genes between the two
    likeness: np.ndarray
    linkage: np.ndarray  # from 0 to 1: how well gaps and co-expression agree with one transcript
    same_operon: np.ndarray

    @classmethod
    def of(cls, table: GeneTable, profiles: np.ndarray) -> Adjacency:
        own = np.arange(len(profiles))[:, None]
        order = np.lexsort((table.starts, table.chromosomes))
        places = order.argsort()
        steps = places[:, None] + np.where(table.strands == "-", -1, 1)[:, None] * OFFSETS
        genes = order[steps.clip(0, len(order) - 1)]
        present = (steps >= 0) & (steps < len(order)) & (table.chromosomes[genes] == table.chromosomes[own])
        present &= (table.starts[own] >= 0) & (table.starts[genes] >= 0)
        genes = np.where(present, genes, own)

        previous = np.where(np.abs(OFFSETS) == 1, own, np.roll(genes, 1, axis=1))
        gaps = np.maximum(table.starts[genes] - table.ends[previous], table.starts[previous] - table.ends[genes])
        links = sigmoid((EVEN_GAP - gaps) / 80) * sigmoid(8 * (_likeness(profiles, previous, genes) - EVEN_LIKENESS))
        same_strand = _outwards(present & (table.strands[genes] == table.strands[own])).astype(bool)
        return cls(
            places,
            genes,
            present,
            same_strand,
            _likeness(profiles, np.broadcast_to(own, genes.shape), genes) * present,
            (_outwards(np.sqrt(links)) * same_strand).astype(np.float32),
            present & (table.operons[genes] == table.operons[own]) & (table.operons[own] >= 0),
        )


@dataclass(frozen=True)
class GeneNeighbours:
    """The likeness of two genes is the correlation of their whitened profiles."""

    coexpression: Coexpression
    # Of a kernel ridge regression that predicts a gene's label from those of its whitened neighbours:
    ridge_weights: np.ndarray
    distant_weights: np.ndarray  # without the genes of its own transcript
    adjacency: Adjacency | None

    @classmethod
    def of(cls, coexpression: Coexpression, gene_table: GeneTable | None = None) -> GeneNeighbours:
        profiles = coexpression.whitened
        table = gene_table if gene_table and (gene_table.starts >= 0).any() else _table_of_loci(coexpression.loci)
        adjacency = Adjacency.of(table, profiles) if table else None

        def regress(block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            genes = coexpression.whitened_neighbours[block]
            near = profiles[genes]
            among = _kernel(near @ near.transpose(0, 2, 1))
            to_gene = _kernel(coexpression.whitened_correlations[block])
            weights = _ridge(among, to_gene)
            if adjacency is None:
                return weights, weights
            # A missing operon's genes are each other's nearest neighbours, and would outvote the known targets.
            mates = np.where(adjacency.linkage[block] > LOOSELY_LINKED, adjacency.genes[block], -1)
            apart = (genes[:, :, None] != mates[:, None, :]).all(axis=2)
            return weights, _ridge(among * apart[:, :, None] * apart[:, None, :], to_gene * apart)

        found = parallel.each(regress, blocks_of(np.arange(len(profiles)), 256))
        weights, distant = (np.concatenate(parts) for parts in zip(*found, strict=True))
        return cls(coexpression, weights, distant, adjacency)


def _ridge(among: np.ndarray, to_gene: np.ndarray) -> np.ndarray:
    penalised = np.where(np.eye(among.shape[1], dtype=bool), np.float32(1 + KERNEL_PENALTY), among)
    return np.linalg.solve(penalised, to_gene[..., None])[..., 0]


def _kernel(likeness: np.ndarray) -> np.ndarray:
    return np.exp(KERNEL_SHARPNESS * (likeness - 1))


def _likeness(profiles: np.ndarray, these: np.ndarray, those: np.ndarray) -> np.ndarray:
    columns = zip(these.T, those.T, strict=True)
    return np.column_stack([np.vecdot(profiles[this], profiles[that]) for this, that in columns])


def _outwards(values: np.ndarray) -> np.ndarray:
    """Running products from the gene outwards, on each side."""
    return values.reshape(-1, 2, REACH).cumprod(axis=2).reshape(values.shape)


def _table_of_loci(loci: np.ndarray) -> GeneTable | None:
    """Locus tags give the genes' order, but neither gaps nor strands."""
    if not len(loci):
        return None
    unknown = GeneTable.unknown(len(loci))
    starts = np.where(loci >= 0, loci, -1)
    return GeneTable(unknown.symbols, unknown.chromosomes, starts, starts, unknown.strands, unknown.operons)
