"""The ranking that needs no labels: log-odds from a model for each kind of data, mixed by what these data are like."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ensinfer import parallel, storage
from ensinfer.evidence.collection import Evidence, Pretrained
from ensinfer.evidence.fusion import fuse
from ensinfer.features.base import Features, row_blocks
from ensinfer.features.chromosome import Chromosome
from ensinfer.models.base import RowScorer, State
from ensinfer.models.pretrained.data_kind import DataKind, kind_of, operon_evidence
from ensinfer.models.pretrained.kinetic import kinetic_scorer
from ensinfer.models.pretrained.real import RealFeatures, consensus_of
from ensinfer.models.pretrained.weights import read_weights, weights_for

__all__ = ["log_odds_from_expression", "pretrained_log_odds", "read_weights", "weights_for", "with_pretrained"]


def _kind(weights: State, evidence: Evidence) -> DataKind:
    """Weights that never saw real data, as those in a model saved by 0.1.0, take all data for kinetic."""
    return kind_of(evidence) if storage.under("real", weights) else DataKind(1, 0, 0, 0)


def _linear(features: Callable[[np.ndarray], Features], columns: np.ndarray, slopes: np.ndarray) -> RowScorer:
    slope_of = dict(zip(columns, slopes.astype(np.float32), strict=True))

    def score(rows: np.ndarray) -> np.ndarray:
        values = features(rows)
        return np.asarray(sum(slope * values[name] for name, slope in slope_of.items()))

    return score


def _expression_terms(weights: State, evidence: Evidence, kind: DataKind) -> list[RowScorer]:
    real = storage.under("real", weights)
    terms: list[RowScorer] = []
    if kind.kinetic:
        kinetic = kinetic_scorer(weights, evidence)
        terms.append(lambda rows: kind.kinetic * kinetic(rows))
    if evidence.coexpression and kind.bacterial + kind.eukaryotic:
        mixed = kind.bacterial * real["bacterial"] + kind.eukaryotic * real["eukaryotic"]
        linear = _linear(RealFeatures(evidence, evidence.coexpression).of, real["columns"], mixed[:-1])
        terms.append(lambda rows: linear(rows) + mixed[-1])
    if kind.unfamiliar:
        consensus = consensus_of(evidence)
        slope, intercept = kind.unfamiliar * real["unfamiliar"]
        terms.append(lambda rows: slope * consensus[rows] + intercept)
    return terms


def _gene_order_terms(weights: State, evidence: Evidence, kind: DataKind) -> list[RowScorer]:
    coexpression = evidence.coexpression
    if not (coexpression and kind.bacterial and operon_evidence(coexpression)):
        return []
    real = storage.under("real", weights)
    source = "annotated" if (coexpression.operons >= 0).any() else "tagged"
    proximity = Chromosome(coexpression, evidence.regulators).proximity
    return [_linear(proximity, real[f"{source}_columns"], kind.bacterial * real[source])]


def _total(terms: list[RowScorer], evidence: Evidence) -> np.ndarray:
    total = np.zeros(evidence.candidates.shape, np.float32)

    def add(rows: np.ndarray) -> None:
        for term in terms:
            total[rows] += term(rows)

    list(parallel.each(add, row_blocks(np.arange(len(total)), evidence)))
    return total


def with_pretrained(evidence: Evidence, weights: State | None = None) -> Evidence:
    """By the shipped weights, unless others are given. Every model and fold then shares the result."""
    weights = weights or read_weights()
    kind = _kind(weights, evidence)
    log_odds = _total(_expression_terms(weights, evidence, kind), evidence)
    terms = _gene_order_terms(weights, evidence, kind)
    from_gene_order = _total(terms, evidence) if terms else None
    fusion = fuse(log_odds if from_gene_order is None else log_odds + from_gene_order, evidence)
    return replace(evidence, pretrained=Pretrained(fusion.log_odds, weights, fusion.weights, from_gene_order))


def _pretrained(evidence: Evidence) -> Pretrained:
    if evidence.pretrained is None:
        raise RuntimeError("this evidence has not been through with_pretrained")
    return evidence.pretrained


def pretrained_log_odds(evidence: Evidence) -> np.ndarray:
    """Regulators x genes."""
    return _pretrained(evidence).log_odds


def log_odds_from_expression(evidence: Evidence) -> np.ndarray:
    """The same without what the two genes' places on the chromosome add."""
    log_odds, _, _, from_gene_order = _pretrained(evidence)
    return log_odds if from_gene_order is None else log_odds - from_gene_order
