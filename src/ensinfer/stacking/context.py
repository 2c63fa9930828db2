"""The default model. It first blends the methods into one score, then weighs that score against its context.

Both stages are logistic regressions whose priors say "trust the pretrained model". Five labelled regulators barely
move them from there, and five hundred overrule it.
"""

from typing import NamedTuple

import numpy as np

from ensinfer.stacking.base import RowScorer, State, at, row_blocks, tail
from ensinfer.stacking.chromosome import Chromosome
from ensinfer.stacking.evidence import Evidence
from ensinfer.stacking.known_edges import KnownEdges
from ensinfer.stacking.mixed_logistic import Belief, fit_mixed_logistic
from ensinfer.stacking.pretrained import prior_of
from ensinfer.stacking.surroundings import Features, Surroundings, as_table, expression_features, of_each_method
from ensinfer.stacking.training import Training

MOST_PAIRS = 60_000
MOST_PAIRS_IN_CONTEXT = 2_000_000  # whose features are computed to draw those from
# A regulator's edges are not independent. Beyond about this many, they count as their square root.
EDGES_AT_FACE_VALUE = 30

# The first stage. No weight may be negative, so a useless method gets none and copies of a method share one.
PRETRAINED, METHOD = Belief(0.7, 0.3, lowest=0), Belief(0, 0.25, lowest=0, family=1)
# The second.
BELIEFS = {"blend": Belief(1, 0.2, lowest=0), "popularity": Belief(0, 0.3, family=3)}
BELIEFS |= dict.fromkeys(("beside", "nearby", "operon_beside", "nearby_together"), Belief(0, 2))  # rare, but strong
OF_THE_BLEND, OF_ONE_METHOD = Belief(0, 0.1, family=1), Belief(0, 0.05, family=2)


class Sample(NamedTuple):
    pairs: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    regulators: np.ndarray

    @classmethod
    def of(cls, training: Training, seed: int) -> "Sample":
        pairs, labels, weights = training.sample(MOST_PAIRS, seed)
        regulators = pairs // training.edges.shape[1]
        degrees = training.edges.sum(axis=1)[regulators]
        return cls(pairs, labels, weights / np.sqrt(1 + degrees / EDGES_AT_FACE_VALUE), regulators)

    def fit(self, features: np.ndarray, beliefs: list[Belief]) -> np.ndarray:
        return fit_mixed_logistic(features, self.labels, self.weights, self.regulators, beliefs)


class Context:
    """The second stage's features."""

    def __init__(self, blend: np.ndarray, evidence: Evidence, training: Training, beyond_expression: bool) -> None:
        blended = np.float32(blend[0]) * prior_of(evidence)
        for weight, ranks in zip(blend[1:].astype(np.float32), evidence.ranks, strict=True):
            if weight > 0:
                blended += weight * tail(ranks)
        self.evidence, self.blend = evidence, Surroundings(blended, evidence)
        self.known = KnownEdges(training, self.blend) if beyond_expression and training.edges.any() else None
        profiles = evidence.profiles
        self.chromosome = (
            Chromosome(profiles, self.blend) if beyond_expression and profiles and len(profiles.loci) else None
        )

    def of(self, rows: np.ndarray) -> Features:
        features = {
            "blend": self.blend.scores[rows],
            **self.blend.wider(rows),
            **expression_features(self.evidence, rows),
        }
        for method, scores in of_each_method(self.evidence).items():
            features |= {f"{method}: {name}": values for name, values in scores.own(rows).items()}
        features |= self.known.features(rows) if self.known else {}
        return features | (self.chromosome.features(rows) if self.chromosome else {})


def fit_context(evidence: Evidence, training: Training, seed: int, beyond_expression: bool = True) -> State:
    lesson = training.of_some_regulators(MOST_PAIRS_IN_CONTEXT, seed)
    sample = Sample.of(lesson, seed)
    scores = np.column_stack([prior_of(evidence).ravel()[sample.pairs], tail(at(evidence.ranks, sample.pairs))])
    blend = sample.fit(scores, [PRETRAINED, *[METHOD] * len(evidence.methods)])[:-1]

    context, kept, tables = (
        Context(blend, evidence, training, beyond_expression),
        np.zeros_like(training.known),
        [],
    )
    kept.flat[sample.pairs] = True
    for rows in row_blocks(lesson.regulators, evidence):
        features = context.of(rows)
        tables.append(as_table(features, kept[rows].shape, kept[rows]))
    beliefs = [BELIEFS.get(name, OF_ONE_METHOD if ": " in name else OF_THE_BLEND) for name in features]
    return {
        "blend": blend,
        "features": np.array(list(features)),
        "weights": sample.fit(np.concatenate(tables), beliefs),
    }


def context_scorer(state: State, evidence: Evidence, training: Training) -> RowScorer:
    """A saved model may meet data that lack some of its features, such as the known edges. Those count as 0."""
    context = Context(state["blend"], evidence, training, beyond_expression="popularity" in state["features"])
    *weights, intercept = state["weights"].astype(np.float32)

    def score(rows: np.ndarray) -> np.ndarray:
        features, total = context.of(rows), np.full((len(rows), evidence.scores.shape[2]), intercept)
        for name, weight in zip(state["features"], weights, strict=True):
            total += weight * features.get(name, 0)
        return total

    return score
