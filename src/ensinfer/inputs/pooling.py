"""Metacells: many similar cells averaged into one profile, which costs less to infer from and is less noisy."""

from dataclasses import replace
from typing import Any

import numpy as np

from ensinfer.inputs.cleaning import BLOCK, by_gene, dense
from ensinfer.inputs.dataset import Series
from ensinfer.inputs.expression import Matrix

METACELLS = 500
EMBEDDED_GENES, DIMENSIONS = 1000, 20


def _embedding(values: Any) -> np.ndarray:
    """Cells x principal components of the most variable genes."""
    chosen = dense(values[np.sort(np.argsort(-by_gene(values, np.var), kind="stable")[:EMBEDDED_GENES])])
    chosen -= chosen.mean(axis=1, keepdims=True)
    return chosen.T @ np.linalg.eigh(chosen @ chosen.T)[1][:, -DIMENSIONS:]


def _divide(cells: np.ndarray, parts: int, places: np.ndarray) -> list[np.ndarray]:
    """Into equal groups, by cutting again and again across the direction in which the cells differ most."""
    if parts <= 1:
        return [np.sort(cells)]
    centred = places[cells] - places[cells].mean(axis=0)
    ordered = cells[np.argsort(centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1], kind="stable")]
    cut = len(cells) * (parts // 2) // parts
    return _divide(ordered[:cut], parts // 2, places) + _divide(ordered[cut:], parts - parts // 2, places)


def pool_cells(matrix: Matrix, branches: list[Series]) -> tuple[Matrix, list[Series]]:
    """Only cells on the same branches are pooled, and a metacell's pseudotime is the mean of theirs."""
    cells = len(matrix.columns)
    times = np.full((cells, len(branches)), np.nan)
    for column, branch in zip(times.T, branches, strict=True):
        column[branch.samples] = branch.times
    places = _embedding(matrix.values)
    # Pseudotime weighs as much as the first component, so that metacells keep their order.
    places = np.hstack([places, np.nan_to_num(times / np.nanstd(times, axis=0)) * places[:, -1].std()])
    _, lineage = np.unique(np.isnan(times), axis=0, return_inverse=True) if branches else (None, np.zeros(cells, int))
    lineages = [np.flatnonzero(lineage == one) for one in range(lineage.max() + 1)]
    groups = [
        group for members in lineages for group in _divide(members, round(METACELLS * len(members) / cells), places)
    ]

    order, sizes = np.concatenate(groups), np.array([len(group) for group in groups])
    starts = np.cumsum(sizes) - sizes
    blocks = (dense(matrix.values[start : start + BLOCK]) for start in range(0, len(matrix.rows), BLOCK))
    values = np.vstack([np.add.reduceat(block.take(order, axis=1), starts, axis=1) / sizes for block in blocks])
    pooled = []
    for branch, means in zip(branches, (np.add.reduceat(times[order], starts) / sizes[:, None]).T, strict=True):
        members = np.argsort(means, kind="stable")[: np.isfinite(means).sum()]
        if len(members) > 1:
            pooled.append(Series(branch.name, members, means[members]))
    return replace(matrix, columns=[f"metacell{number:04}" for number in range(len(groups))], values=values), pooled
