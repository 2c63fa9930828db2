"""The two genes' correlation, and how each compares with other genes in mean, spread and cohesion."""

from functools import partial

import numpy as np

from ensinfer.evidence.collection import Evidence
from ensinfer.evidence.score_matrix import ScoreMatrix
from ensinfer.features.base import Block, Features, RowFeatures
from ensinfer.features.training import Training
from ensinfer.numerics import fisher


def _closeness(neighbours: np.ndarray, regulators: np.ndarray) -> Features:
    """Genes of one transcript are each other's nearest neighbours, however loosely either follows the rest."""
    genes, count = neighbours.shape
    closeness = np.log((count + 1) / np.arange(1, count + 1, dtype=np.float32))
    near_regulator, near_target = np.zeros((2, len(regulators) + 1, genes), np.float32)
    np.put_along_axis(near_regulator[:-1], neighbours[regulators], closeness, axis=1)
    row_of = np.full(genes, -1)
    row_of[regulators] = np.arange(len(regulators))
    near_target[row_of[neighbours], np.arange(genes)[:, None]] = closeness
    return {"near_regulator": near_regulator[:-1], "near_target": near_target[:-1]}


def expression_features(evidence: Evidence, rows: np.ndarray) -> Features:
    if not (coexpression := evidence.coexpression):
        return {}
    genes = evidence.regulators[rows]
    correlation = fisher(coexpression.unit[genes] @ coexpression.unit.T)
    features = {
        "together": correlation.clip(0),
        "opposed": (-correlation).clip(0),
        "is_regulator": np.isin(np.arange(len(coexpression.unit)), evidence.regulators).astype(np.float32),
        **_closeness(coexpression.neighbours, genes),
    }
    traits = {
        "mean": coexpression.mean_rank,
        "spread": coexpression.spread_rank,
        "cohesion": coexpression.cohesion_rank,
    }
    for name, trait in traits.items():
        own = trait[genes, None]
        features |= {f"target_{name}_rank": trait, f"regulator_{name}_rank": own, f"{name}_gap": np.abs(trait - own)}
    # The few regulators that vary most are where expression can show regulation at all.
    variability = -np.log((1 - coexpression.spread_rank) / 2)
    return features | {
        "regulator_variability": variability[genes, None],
        "target_variability": variability,
        "variability_together": (variability[genes, None] - 1) * features["together"] / 2,
    }


def _prepare(evidence: Evidence, blend: ScoreMatrix, training: Training) -> RowFeatures | None:
    return partial(expression_features, evidence) if evidence.coexpression else None


BLOCK = Block("expression", _prepare)
