"""The probability that a regulator activates a gene, if it regulates it at all."""

from collections.abc import Callable

import numpy as np

from ensinfer import parallel
from ensinfer.evidence.collection import Evidence
from ensinfer.features.base import Features, WeightPrior, as_table, row_blocks
from ensinfer.features.gene_neighbours import GeneNeighbours
from ensinfer.features.signs import SignFeatures
from ensinfer.models.examples import Draw
from ensinfer.models.mixed_logistic import fit_mixed_logistic
from ensinfer.models.pretrained import pretrained_log_odds
from ensinfer.numerics import sigmoid

MOST_EDGES = 20_000
# A regulator's signs mostly agree. Beyond about this many, they teach the general weights as their square root does.
SIGNS_AT_FACE_VALUE = 2

# Without known signs these means are the weights.
PRIORS = {
    "activation": WeightPrior(0, 0.3),
    "correlation": WeightPrior(0.3, 0.3),
    "vote": WeightPrior(0.9, 0.3),
    "general": WeightPrior(1, 0.05),
    "usual_sign": WeightPrior(0.4, 0.3),
    "activity": WeightPrior(0.4, 0.3),
    "operon": WeightPrior(0.5, 0.3),
}
OTHER_PRIOR = WeightPrior(0, 0.15, family="signs")

RowLogOdds = Callable[[np.ndarray], np.ndarray]


def predict_signs(
    evidence: Evidence, neighbours: GeneNeighbours, signs: np.ndarray | None, seed: int = 0
) -> np.ndarray:
    """Regulators x genes. `signs` holds the known ones, 1 or -1, and 0 elsewhere. No pair's features use its own."""
    known = np.zeros(evidence.candidates.shape, np.int8) if signs is None else signs * evidence.candidates
    features = SignFeatures(evidence, neighbours, known, pretrained_log_odds(evidence))
    examples = np.zeros_like(known)
    drawn = Draw.of(known).at_most(MOST_EDGES, np.random.default_rng(seed)).positions
    examples.flat[drawn] = known.flat[drawn]

    counts = np.count_nonzero(examples, axis=1)
    general = _fit(features.general, examples, (1 + counts / SIGNS_AT_FACE_VALUE) ** -0.5, evidence)
    own = _fit(lambda rows: features.own(rows, general(rows)), examples, np.ones(len(counts)), evidence)

    probabilities = np.empty(known.shape, np.float32)
    has_signs = known.any(axis=1)
    for log_odds, chosen in ((own, has_signs), (general, ~has_signs)):
        blocks = row_blocks(np.flatnonzero(chosen), evidence)
        for rows, values in zip(blocks, parallel.each(log_odds, blocks), strict=True):
            probabilities[rows] = sigmoid(values)
    return probabilities


def _fit(
    features: Callable[[np.ndarray], Features], signs: np.ndarray, row_weights: np.ndarray, evidence: Evidence
) -> RowLogOdds:
    priors = [PRIORS.get(name, OTHER_PRIOR) for name in features(np.arange(1))]
    fitted = np.array([prior.mean for prior in priors], np.float32)
    if (kept := signs != 0).any():
        blocks = row_blocks(np.flatnonzero(kept.any(axis=1)), evidence)
        table = np.concatenate([as_table(features(rows), kept[rows].shape, kept[rows]) for rows in blocks])
        labels = signs[kept] > 0
        weights = np.tile(row_weights[np.nonzero(kept)[0]] / 2, 2)
        # Each edge also stands mirrored. That holds the free intercept at 0, which a few signs would send far off.
        fitted[:] = fit_mixed_logistic(
            np.vstack([table, -table]), np.append(labels, ~labels), weights, np.zeros(len(weights), int), priors
        )[:-1]
    return lambda rows: sum(
        map(np.multiply, fitted, features(rows).values(), strict=True), start=np.zeros(1, np.float32)
    )
