"""Metacells: many similar cells averaged into one profile, which costs less to infer from and is less noisy."""

import numpy as np

from ensinfer.inputs.cleaning import Expression
from ensinfer.inputs.dataset import SampleTable, Series
from ensinfer.inputs.values import Values

METACELLS = 500
EMBEDDED_GENES, DIMENSIONS = 1000, 20
EMBEDDED_CELLS = 20_000  # enough to find the components, onto which all are projected


def _embedding(values: Values) -> np.ndarray:
    """Cells x principal components of the most variable genes."""
    cells = len(values.samples)
    some = values.of_samples(np.sort(np.random.default_rng(0).permutation(cells)[:EMBEDDED_CELLS])).settled()
    genes = np.sort(np.argsort(-some.moments()[1], kind="stable")[:EMBEDDED_GENES])
    chosen = some.of_genes(genes).dense()
    means = chosen.mean(axis=1)
    chosen -= means[:, None]
    components = np.linalg.eigh(chosen @ chosen.T)[1][:, -DIMENSIONS:]
    places = np.empty((cells, components.shape[1]))
    for positions, block in values.of_genes(genes).blocks():
        places[positions] = (block.toarray() - means) @ components
    return places


def _divide(cells: np.ndarray, parts: int, places: np.ndarray) -> list[np.ndarray]:
    """Into equal groups, by cutting again and again across the direction in which the cells differ most."""
    if parts <= 1:
        return [np.sort(cells)]
    centred = places[cells] - places[cells].mean(axis=0)
    ordered = cells[np.argsort(centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1], kind="stable")]
    cut = len(cells) * (parts // 2) // parts
    return _divide(ordered[:cut], parts // 2, places) + _divide(ordered[cut:], parts - parts // 2, places)


def pool_cells(
    expression: Expression, branches: list[Series], strata: list[np.ndarray]
) -> tuple[Expression, list[Series], np.ndarray]:
    """Only cells that agree in their branches and in all `strata` are pooled. Also returns each cell's metacell.

    A metacell's pseudotime is the mean of its cells'.
    """
    cells = len(expression.samples)
    times = np.full((cells, len(branches)), np.nan)
    for column, branch in zip(times.T, branches, strict=True):
        column[branch.samples] = branch.times
    places = _embedding(expression.values)
    # Pseudotime weighs as much as the first component, so that metacells keep their order.
    places = np.hstack([places, np.nan_to_num(times / np.nanstd(times, axis=0)) * places[:, -1].std()])
    levels = [np.zeros(cells), *np.isnan(times).T, *(np.unique(column, return_inverse=True)[1] for column in strata)]
    lineage = np.unique(np.column_stack(levels), axis=0, return_inverse=True)[1].ravel()
    lineages = np.split(np.argsort(lineage, kind="stable"), np.cumsum(np.bincount(lineage))[:-1])
    groups = [
        group for members in lineages for group in _divide(members, round(METACELLS * len(members) / cells), places)
    ]

    order, sizes = np.concatenate(groups), np.array([len(group) for group in groups])
    starts = np.cumsum(sizes) - sizes
    pooled = []
    for branch, means in zip(branches, (np.add.reduceat(times[order], starts) / sizes[:, None]).T, strict=True):
        members = np.argsort(means, kind="stable")[: np.isfinite(means).sum()]
        if len(members) > 1:
            pooled.append(Series(branch.name, members, means[members]))
    metacells = np.empty(cells, np.int64)
    metacells[order] = np.repeat(np.arange(len(groups)), sizes)
    names = [f"metacell{number:04}" for number in range(len(groups))]
    values = Values.of((expression.values.sums(metacells) / sizes).T)
    return Expression(expression.source, expression.genes, names, values), pooled, metacells


def pooled_table(table: SampleTable, metacells: np.ndarray) -> SampleTable:
    """A metacell has a value where all its cells agree."""
    first = np.unique(metacells, return_index=True)[1]
    return {
        title: np.where(np.bincount(metacells, column != column[first][metacells]) == 0, column[first], "")
        for title, column in table.items()
    }
