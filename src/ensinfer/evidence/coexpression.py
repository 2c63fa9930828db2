"""What level 2 takes from the expression data themselves: which genes vary together, and how much."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ensinfer import parallel
from ensinfer.inputs.dataset import Dataset, GeneTable
from ensinfer.inputs.loci import FAR, locus_order
from ensinfer.methods.base import blocks_of
from ensinfer.methods.whitening import whitened
from ensinfer.numerics import divide, mean_ranks, unit_rows

NEIGHBOURS = 20
NEAREST = 4  # so many of them are often one transcript or complex
SHRINKAGE, MOST_COMPONENTS = 0.8, 300
# Short series say little about lags. A rich time course has this many points in series of at least that length.
RICH_TIME_COURSE, LONG_SERIES = 100, 8
UNDETECTED_IN_CELLS = 0.25  # with more of the values at 0, the samples are taken for single cells


@dataclass(frozen=True)
class Coexpression:
    """Every field is an array, and is stored with the evidence."""

    unit: np.ndarray  # genes x samples, such that products of rows are correlations
    neighbours: np.ndarray  # genes x the most correlated other genes, nearest first
    # The same once the trends that many genes share are damped, which brings out single regulons:
    whitened: np.ndarray  # genes x components
    whitened_neighbours: np.ndarray
    whitened_correlations: np.ndarray  # with those neighbours
    # Each gene's place among the genes, from -1 to 1; 0 for a regulator without expression:
    mean_rank: np.ndarray
    spread_rank: np.ndarray
    cohesion_rank: np.ndarray  # by its correlation with its neighbours
    loci: np.ndarray  # each gene's place on the chromosome; empty if that is not known
    operons: np.ndarray  # numbered along the chromosome; -1 if not known
    forward_strand: np.ndarray
    # One number each:
    timed_samples: np.ndarray  # in long series
    ordered_cells: np.ndarray  # 1 for cells in pseudotime
    single_cells: np.ndarray  # 1 for cells, ordered or not
    # From 0 to 1: whether genes differ in these. Log ratios have no abundance, and z-scores no spread either.
    has_means: np.ndarray
    has_spreads: np.ndarray

    @classmethod
    def of(cls, dataset: Dataset) -> Coexpression:
        unit = unit_rows(dataset.expression)
        components = whitened(unit, SHRINKAGE)[:, -MOST_COMPONENTS:]
        components = divide(components, np.linalg.norm(components, axis=1, keepdims=True)).astype(np.float32)
        unit = unit.astype(np.float32)
        neighbours, correlations = nearest_genes(unit)
        whitened_neighbours, whitened_correlations = nearest_genes(components)
        lengths = [len(np.unique(series.times)) for series in dataset.series if not dataset.pseudotime]
        table = dataset.gene_table or GeneTable.unknown(len(unit))
        expressed = dataset.has_expression
        undetected = (dataset.expression == 0)[expressed].mean()
        single_cells = dataset.pseudotime or dataset.cells is not None or undetected > UNDETECTED_IN_CELLS
        means = dataset.expression.mean(axis=1)
        spreads = dataset.expression.std(axis=1)
        typical_spread = spreads[expressed].mean(keepdims=True)
        return cls(
            unit=unit,
            neighbours=neighbours,
            whitened=components,
            whitened_neighbours=whitened_neighbours,
            whitened_correlations=whitened_correlations,
            mean_rank=_centred_ranks(means, expressed),
            spread_rank=_centred_ranks(spreads, expressed),
            cohesion_rank=_centred_ranks(correlations.mean(axis=1), expressed),
            loci=_annotated_order(table) if (table.operons >= 0).any() else locus_order(dataset.genes),
            operons=table.operons,
            forward_strand=table.strands == "+",
            timed_samples=np.array([sum(length for length in lengths if length >= LONG_SERIES)], np.float32),
            ordered_cells=np.array([dataset.pseudotime], np.float32),
            single_cells=np.array([single_cells], np.float32),
            has_means=np.interp(divide(means[expressed].std(), typical_spread), (0.4, 0.8), (0, 1)).astype(np.float32),
            has_spreads=np.interp(divide(spreads[expressed].std(), typical_spread), (0.1, 0.2), (0, 1)).astype(
                np.float32
            ),
        )

    @property
    def time_course(self) -> np.ndarray:
        """How far this is a rich time course, from 0 to 1."""
        share_of_samples = (self.timed_samples / self.unit.shape[1]).clip(max=1)
        return (self.timed_samples / RICH_TIME_COURSE).clip(max=1) * share_of_samples


def _centred_ranks(values: np.ndarray, among: np.ndarray) -> np.ndarray:
    ranks = np.zeros(len(values), np.float32)
    ranks[among] = 2 * mean_ranks(values[among]) / (among.sum() + 1) - 1
    return ranks


def _annotated_order(table: GeneTable) -> np.ndarray:
    """As `locus_order`: far apart between chromosomes, and from the genes that have no position."""
    places = np.lexsort((table.starts, table.chromosomes)).argsort()
    chromosomes = np.unique(table.chromosomes, return_inverse=True)[1]
    return np.where(table.starts >= 0, places + FAR * chromosomes, -FAR * (places + 1))


def nearest_genes(unit: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each gene's neighbours, nearest first, and its correlations with them."""
    count = min(NEIGHBOURS, len(unit) - 1)

    def nearest(block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        distances = -unit[block] @ unit.T
        distances[np.arange(len(block)), block] = np.inf
        near = np.argpartition(distances, count - 1)[:, :count]
        near = np.take_along_axis(near, np.lexsort((near, np.take_along_axis(distances, near, axis=1))), axis=1)
        return near, -np.take_along_axis(distances, near, axis=1)

    found = list(parallel.each(nearest, blocks_of(np.arange(len(unit)), 256)))
    neighbours, correlations = (np.concatenate(parts) for parts in zip(*found, strict=True))
    return neighbours.astype(np.int32), correlations


def neighbour_matrix(neighbours: np.ndarray, weights: np.ndarray) -> Any:
    """Genes x genes, sparse: the weight that each gene gives to each of its neighbours."""
    from scipy.sparse import csr_array

    genes, count = neighbours.shape
    return csr_array((weights.ravel(), neighbours.ravel(), count * np.arange(genes + 1)), (genes, genes))


def mean_over(values: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """For each row and gene, the row's mean over the gene's neighbours."""
    by_gene = np.ascontiguousarray(values.T)  # so that a neighbour's values are fetched together
    total = by_gene.take(neighbours[:, 0], axis=0)
    for neighbour in neighbours.T[1:]:
        total += by_gene.take(neighbour, axis=0)
    return np.ascontiguousarray(total.T) / neighbours.shape[1]
