"""The default model. It first blends the methods into one score, then weighs that score against its context.

Both stages are logistic regressions whose priors say "trust the pretrained model". Five labelled regulators barely
move them from there, and five hundred overrule it.
"""

from typing import NamedTuple

import numpy as np

from ensinfer.stacking.base import RowScorer, State, at, row_blocks, tail
from ensinfer.stacking.evidence import Evidence
from ensinfer.stacking.known_edges import KnownEdges
from ensinfer.stacking.mixed_logistic import Prior, fit_mixed_logistic
from ensinfer.stacking.pretrained import prior_of
from ensinfer.stacking.surroundings import Features, Surroundings, as_table, expression_features
from ensinfer.stacking.training import Training

MOST_PAIRS = 60_000
T = dict(pm=0.7, ps=0.3, ms=0.25, bs=0.2, cs=0.1, ls=0.1, pops=0.3, cap=30, pw=0.5, own=0.03, rs=0.1)


class Sample(NamedTuple):
    pairs: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    regulators: np.ndarray

    @classmethod
    def of(cls, training: Training, seed: int) -> "Sample":
        pairs, labels, weights = training.sample(MOST_PAIRS, seed)
        regulators = pairs // training.edges.shape[1]
        # A regulator's edges are not independent: a hub's count for more than another's, but not in proportion.
        degrees = training.edges.sum(axis=1)[regulators]
        return cls(pairs, labels, weights * (1 + degrees / T["cap"]) ** -T["pw"], regulators)


def _fit_blend(evidence: Evidence, sample: Sample) -> np.ndarray:
    """No weight may be negative, so a useless method gets none and copies of a method share one."""
    prior, count = prior_of(evidence), len(evidence.methods)
    features = np.column_stack([prior.ravel()[sample.pairs], tail(at(evidence.ranks, sample.pairs))])
    beliefs = Prior(np.array([T["pm"], *[0.0] * count]), np.array([T["ps"], *[T["ms"]] * count]), np.zeros(count + 1))
    return fit_mixed_logistic(features, sample.labels, sample.weights, sample.regulators, beliefs)[:-1]


class Context:
    """The second stage's features."""

    def __init__(self, blend: np.ndarray, evidence: Evidence, training: Training | None) -> None:
        blended = np.float32(blend[0]) * prior_of(evidence)
        for weight, ranks in zip(blend[1:].astype(np.float32), evidence.ranks, strict=True):
            if weight > 0:
                blended += weight * tail(ranks)
        self.evidence, self.scores = evidence, Surroundings(blended, evidence)
        self.known = None if training is None else KnownEdges(training, self.scores)

    def of(self, rows: np.ndarray) -> Features:
        features = {
            "blend": self.scores.scores[rows],
            **self.scores.wider(rows),
            **expression_features(self.evidence, rows),
        }
        return features | (self.known.features(rows) if self.known else {})


def _belief(feature: str, from_labels: bool) -> tuple[float, float, float]:
    """The prior mean, spread and lower bound of a feature's weight."""
    if feature == "blend":
        return 1.0, T["bs"], 0.0
    if feature == "popularity":
        return 0.0, T["pops"], -np.inf
    return 0.0, T["ls"] if from_labels else T["cs"], -np.inf


def fit_context(evidence: Evidence, training: Training, seed: int, use_known_edges: bool = True) -> State:
    sample = Sample.of(training, seed)
    blend = _fit_blend(evidence, sample)
    context = Context(blend, evidence, training if use_known_edges else None)
    kept = np.zeros_like(training.known)
    kept.flat[sample.pairs] = True
    tables = []
    for rows in row_blocks(training.regulators, evidence):
        features = context.of(rows)
        tables.append(as_table(features, kept[rows].shape, kept[rows]))
    from_labels = context.known.features(rows[:1]) if context.known else {}
    prior = Prior(*np.array([_belief(name, name in from_labels) for name in features]).T)
    weights = fit_mixed_logistic(np.concatenate(tables), sample.labels, sample.weights, sample.regulators, prior)
    return {"blend": blend, "features": np.array(list(features)), "weights": weights}


def context_scorer(state: State, evidence: Evidence, training: Training) -> RowScorer:
    context = Context(
        state["blend"], evidence, training if "popularity" in state["features"] and training.edges.any() else None
    )
    *weights, intercept = state["weights"].astype(np.float32)

    def score(rows: np.ndarray) -> np.ndarray:
        features, total = context.of(rows), np.full((len(rows), evidence.scores.shape[2]), intercept)
        for name, weight in zip(state["features"], weights, strict=True):
            total += weight * features.get(name, 0)
        return total

    return score
