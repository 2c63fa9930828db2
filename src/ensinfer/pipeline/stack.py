"""Level 2 alone, on tables of scores made elsewhere."""

import numpy as np

from ensinfer.errors import InputError
from ensinfer.evidence.collection import Evidence
from ensinfer.features.training import Training
from ensinfer.inputs.edge_names import split_edge_names
from ensinfer.inputs.wide_tables import WideTable
from ensinfer.models.base import Model
from ensinfer.models.pretrained import with_pretrained
from ensinfer.numerics import quantiles

MOST_CELLS_AN_EDGE = 200


def _as_network(source: str, edges: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
    """Each edge's row and column, the regulators' positions among the genes, and the number of genes."""
    genes, positions = np.unique(split_edge_names(source, edges), return_inverse=True)
    regulators, rows = np.unique(positions[:, 0], return_inverse=True)
    if len(regulators) * len(genes) > MOST_CELLS_AN_EDGE * len(edges) + 10**6:
        raise InputError(f"{source}: too few edges share a regulator or a target for this model; try --model logistic")
    return rows, positions[:, 1], regulators, len(genes)


def stack_tables(model: Model, train: WideTable, others: list[WideTable], seed: int) -> list[np.ndarray]:
    """Scores for each of the other tables. Ranks are taken among the training rows, like all else that is fitted."""
    tables = [train, *others]
    edges, count = [edge for table in tables for edge in table.edges], len(train.edges)
    values = np.concatenate([table.scores_of(train.methods) for table in tables]).T.astype(np.float32)
    if model.needs_network:
        rows, columns, regulators, genes = _as_network(train.source, edges)
    else:  # one long row
        rows, columns, regulators, genes = np.zeros(len(edges), int), np.arange(len(edges)), np.array([-1]), len(edges)

    scores = np.zeros((len(values), len(regulators), genes), np.float32)
    present, known, positive = np.zeros((3, *scores.shape[1:]), bool)
    scores[:, rows, columns], present[rows, columns] = values, columns != regulators[rows]
    known[rows[:count], columns[:count]], positive[rows[:count], columns[:count]] = True, train.labels
    training = Training(known & present, positive & present)
    if model.needs_labels and not training.edges.any():
        raise InputError(f"{train.source}: its only edges are self-edges, which this model ignores")
    ranks = np.stack([quantiles(layer, known & present) for layer in scores])
    evidence = Evidence(train.methods, scores, ranks, regulators, present)
    if model.needs_network:
        evidence = with_pretrained(evidence)

    predicted = model.fit_and_predict(evidence, training, np.arange(len(regulators)), seed)[1]
    predicted[~present] = predicted[present].min()  # a gene with itself is no candidate
    return np.split(predicted[rows, columns], np.cumsum([len(table.edges) for table in tables]))[1:-1]
