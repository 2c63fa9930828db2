"""Level 2 alone, on tables of scores made elsewhere."""

import numpy as np

from ensinfer.inputs.wide_tables import WideTable
from ensinfer.stacking.base import Model
from ensinfer.stacking.evidence import Evidence, quantiles
from ensinfer.stacking.training import Training


def stack_tables(model: Model, train: WideTable, others: list[WideTable], seed: int) -> list[np.ndarray]:
    """Scores for each of the other tables. Ranks are taken among the training rows, like all else that is fitted."""
    tables = [train, *others]
    scores = np.concatenate([table.scores_of(train.methods) for table in tables]).T[:, None, :].astype(np.float32)
    known, edges = np.zeros((2, *scores.shape[1:]), bool)
    known[0, : len(train.edges)], edges[0, : len(train.edges)] = True, train.labels
    ranks = np.stack([quantiles(values, known) for values in scores])
    evidence = Evidence(train.methods, np.ascontiguousarray(scores), ranks, regulators=np.array([-1]))
    predicted = model.predict(model.fit(evidence, Training(known, edges), seed), evidence, np.array([0]))[0]
    return np.split(predicted, np.cumsum([len(table.edges) for table in tables]))[1:-1]
