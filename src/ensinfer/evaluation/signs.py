"""How often the sign of a hidden edge is predicted wrongly."""

import numpy as np

from ensinfer.evaluation.new_targets import FEWEST_HIDDEN, hide_edges, repeats_for
from ensinfer.evidence.collection import Evidence
from ensinfer.features.gene_neighbours import GeneNeighbours
from ensinfer.inputs.dataset import Gold
from ensinfer.models.network import SignErrors
from ensinfer.models.signs import predict_signs


def evaluate_signs(
    evidence: Evidence,
    neighbours: GeneNeighbours,
    gold: Gold,
    seed: int = 0,
    operons: np.ndarray | None = None,
    repeats: int | None = None,
) -> SignErrors | None:
    """On the edges that `evaluate_new_targets` hides. None if too few of them have a sign."""
    if gold.signs is None:
        return None
    unit = neighbours.coexpression.unit
    anticorrelated = unit[evidence.regulators] @ unit.T < 0
    mistakes = []
    for repeat in range(repeats or repeats_for(gold)):
        known = gold.signs * hide_edges(gold, np.random.default_rng([seed, repeat]), operons).edges
        rows, genes = np.nonzero(gold.signs != known)
        if len(rows) >= FEWEST_HIDDEN:
            represses = [
                predict_signs(evidence, neighbours, known, seed)[rows, genes] < 0.5,
                anticorrelated[rows, genes],
                np.full(len(rows), known.sum() < 0),
            ]
            mistakes.append(np.array(represses) != (gold.signs[rows, genes] < 0))
    if not mistakes:
        return None
    pooled = np.hstack(mistakes)
    return SignErrors(pooled.shape[1], *pooled.mean(axis=1).tolist())
