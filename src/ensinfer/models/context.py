"""The default model. It first blends the layers into one score, then weighs that score against its context.

Both stages are logistic regressions whose priors say "trust the pretrained model". Five labelled regulators barely
move them from there, and five hundred overrule it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ensinfer.evidence.collection import Evidence
from ensinfer.evidence.score_matrix import ScoreMatrix
from ensinfer.features.base import Block, Features, WeightPrior, as_table, row_blocks
from ensinfer.features.training import Training
from ensinfer.models.base import RowScorer, State
from ensinfer.models.draws import Draw
from ensinfer.models.mixed_logistic import fit_mixed_logistic
from ensinfer.models.pretrained import log_odds_from_expression, pretrained_log_odds
from ensinfer.numerics import at, sigmoid, tail

MOST_PAIRS = 20_000
MOST_PAIRS_IN_CONTEXT = 2_000_000  # whose features are computed to draw those from
PAIRS_FOR_COVARIANCE = 5_000
# A regulator's edges are not independent. Beyond about this many, they count as their square root.
EDGES_AT_FACE_VALUE = 30

# The first stage. No weight may be negative, so a useless layer gets none and copies of a layer share one.
PRETRAINED = WeightPrior(0.7, 0.3, lowest=0)
LAYER = WeightPrior(0, 0.25, lowest=0, family="layers")


class Sample(NamedTuple):
    pairs: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    regulators: np.ndarray

    @classmethod
    def of(cls, training: Training, log_odds: np.ndarray, seed: int) -> Sample:
        """The non-edges that look like edges teach most, so half of those drawn are picked for their `log_odds`."""
        generator = np.random.default_rng(seed)
        others = Draw.of(training.known & ~training.edges)
        edges = Draw.of(training.edges).at_most(max(MOST_PAIRS // 3, MOST_PAIRS - len(others.positions)), generator)
        likeness = np.sqrt(sigmoid(log_odds.ravel()[others.positions]))
        others = others.preferring(likeness + likeness.mean(), MOST_PAIRS - len(edges.positions), generator)
        pairs, weights = map(np.concatenate, zip(edges, others, strict=True))
        order = pairs.argsort()
        return cls.weighted(training, pairs[order], training.edges.ravel()[pairs[order]], weights[order])

    @classmethod
    def weighted(cls, training: Training, pairs: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> Sample:
        regulators = pairs // training.edges.shape[1]
        degrees = training.edges.sum(axis=1)[regulators]
        return cls(pairs, labels, weights / np.sqrt(1 + degrees / EDGES_AT_FACE_VALUE), regulators)

    def fit(self, features: np.ndarray, priors: list[WeightPrior]) -> np.ndarray:
        return fit_mixed_logistic(features, self.labels, self.weights, self.regulators, priors)


def _starting_score(blocks: Sequence[Block], evidence: Evidence) -> np.ndarray:
    """A model of expression alone must not get the genes' order through the pretrained score."""
    alone = all(block.from_expression for block in blocks)
    return log_odds_from_expression(evidence) if alone else pretrained_log_odds(evidence)


class PairFeatures:
    """The second stage's features, from those of the blocks that the data allow."""

    def __init__(self, blocks: Sequence[Block], blend: np.ndarray, evidence: Evidence, training: Training) -> None:
        blended = np.float32(blend[0]) * _starting_score(blocks, evidence)
        for weight, ranks in zip(blend[1:].astype(np.float32), evidence.ranks, strict=True):
            if weight > 0:
                blended += weight * tail(ranks)
        matrix = ScoreMatrix(blended, evidence.candidates)
        self.blocks = [(block, of) for block in blocks if (of := block.features(evidence, matrix, training))]

    def of(self, rows: np.ndarray) -> Features:
        return {name: values for _, of in self.blocks for name, values in of(rows).items()}

    def priors(self) -> dict[str, WeightPrior]:
        return {name: block.prior_of(name) for block, of in self.blocks for name in of(np.arange(1))}


@dataclass(frozen=True)
class ContextModel:
    blocks: Sequence[Block]

    def fit(self, evidence: Evidence, training: Training, seed: int) -> State:
        subset = training.of_some_regulators(MOST_PAIRS_IN_CONTEXT, seed)
        start = _starting_score(self.blocks, evidence)
        sample = Sample.of(subset, start, seed)
        scores = np.column_stack([start.ravel()[sample.pairs], tail(at(evidence.ranks, sample.pairs))])
        blend = sample.fit(scores, [PRETRAINED, *[LAYER] * len(evidence.layers)])[:-1]

        features = PairFeatures(self.blocks, blend, evidence, training)
        priors = features.priors()
        kept = np.zeros_like(training.known)
        kept.flat[sample.pairs] = True
        blocks = row_blocks(subset.regulators, evidence)
        table = np.concatenate([as_table(features.of(rows), kept[rows].shape, kept[rows]) for rows in blocks])
        some = table[:: 1 + len(table) // PAIRS_FOR_COVARIANCE]
        return {
            "blend": blend,
            "features": np.array(list(priors)),
            "weights": sample.fit(table, list(priors.values())),
            "means": some.mean(axis=0),
            "covariance": np.cov(some.T),
        }

    def scorer(self, state: State, evidence: Evidence, training: Training) -> RowScorer:
        features = PairFeatures(self.blocks, state["blend"], evidence, training)
        present = np.isin(state["features"], list(features.priors()))
        *weights, intercept = _weights_of_those_present(state, present).astype(np.float32)

        def score(rows: np.ndarray) -> np.ndarray:
            values = features.of(rows)
            total = np.full((len(rows), evidence.candidates.shape[1]), intercept)
            for name, weight in zip(state["features"][present], weights, strict=True):
                total += weight * values[name]
            return total

        return score

    def lacking(self, state: State, evidence: Evidence, training: Training) -> list[str]:
        present = PairFeatures(self.blocks, state["blend"], evidence, training).priors()
        return [str(name) for name in state["features"] if name not in present]


def _weights_of_those_present(state: State, present: np.ndarray) -> np.ndarray:
    """And the intercept. A feature that is lacking is predicted from the others, by their covariance in training."""
    if present.all():
        return state["weights"]
    weights, means, covariance = state["weights"][:-1], state["means"], state["covariance"]
    lost = covariance[np.ix_(present, ~present)] @ weights[~present]
    among = covariance[np.ix_(present, present)]
    passed_on = np.linalg.solve(among + 1e-3 * np.diag(among.diagonal() + 1e-6), lost)
    intercept = state["weights"][-1] + weights[~present] @ means[~present] - passed_on @ means[present]
    return np.append(weights[present] + passed_on, intercept)
