"""Is this data set's crowd wise? The theory's assumptions and predictions, beside what the methods really do.

It describes all labelled regulators at once, and so feeds no model.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ensinfer.crowds.voting import Outcome, expected_outcome
from ensinfer.evaluation.holdout import auprc_ratio
from ensinfer.evidence.collection import Evidence
from ensinfer.features.training import Training
from ensinfer.models.vote import call_threshold
from ensinfer.numerics import at, unit_rows

MOST_PAIRS = 1_000_000
WORTH_WEEDING = 0.01  # the least gain in the crowd's average precision


class Member(NamedTuple):
    method: str
    false_positive_rate: float
    false_negative_rate: float
    error_correlation: float  # of its false calls with the other methods', on average
    change_if_dropped: float  # in the average rank's average precision, as a share of it
    weed_out: bool


@dataclass(frozen=True)
class Diagnosis:
    members: list[Member]
    correlations: np.ndarray  # methods x methods, of their calls on non-edges
    predicted: Outcome  # were the methods' errors independent
    observed: Outcome
    crowd: float  # AUPRC ratio of the average rank
    weeded_crowd: float
    best_member: float

    @property
    def is_wise(self) -> bool:
        return self.crowd > self.best_member

    @property
    def independent_voices(self) -> float:
        """As many uncorrelated methods would average away as much error."""
        return float(len(self.correlations) ** 2 / max(self.correlations.sum(), len(self.correlations)))


def weed(ranks: np.ndarray, labels: np.ndarray) -> tuple[list[int], float]:
    """Drop the method whose absence most helps the average rank, while any does. Returns those, and the ratio.

    Only methods that also harm the whole crowd are dropped.
    """
    kept, total = list(range(len(ranks))), ranks.sum(axis=0)
    ratio = auprc_ratio(total, labels)
    harmful = [method for method in kept if auprc_ratio(total - ranks[method], labels) > ratio]
    while len(kept) > 1 and (suspects := [method for method in harmful if method in kept]):
        best, worst = max((auprc_ratio(total - ranks[method], labels), method) for method in suspects)
        if best < ratio * (1 + WORTH_WEEDING):
            break
        kept.remove(worst)
        ratio, total = best, total - ranks[worst]
    return sorted(set(range(len(ranks))) - set(kept)), ratio


def diagnose(evidence: Evidence, training: Training) -> Diagnosis:
    pairs = np.flatnonzero(training.known)
    if len(pairs) > MOST_PAIRS:
        pairs = np.union1d(np.random.default_rng(0).choice(pairs, MOST_PAIRS), np.flatnonzero(training.edges)[:1])
    ranks, labels = at(evidence.ranks, pairs).T, training.edges.ravel()[pairs]
    calls, count = ranks > call_threshold(training), len(ranks)
    false_positive, false_negative = calls[:, ~labels].mean(axis=1), 1 - calls[:, labels].mean(axis=1)
    false_calls = unit_rows(calls[:, ~labels].astype(np.float32))
    correlations = (false_calls @ false_calls.T).astype(np.float64)
    np.fill_diagonal(correlations, 1)

    total, votes = ranks.sum(axis=0), calls.sum(axis=0)
    crowd, (weeds, weeded_crowd) = auprc_ratio(total, labels), weed(ranks, labels)
    members = [
        Member(
            name,
            float(false_positive[method]),
            float(false_negative[method]),
            float(correlations[method].sum() - 1) / max(count - 1, 1),
            auprc_ratio(total - ranks[method], labels) / crowd - 1,
            method in weeds,
        )
        for method, name in enumerate(evidence.layers)
    ]
    passing = [np.bincount(votes[group], minlength=count + 1)[:0:-1].cumsum()[::-1] for group in (labels, ~labels)]
    edges = int(labels.sum())
    predicted = expected_outcome(false_positive, false_negative, edges, len(labels))
    best_member = max(auprc_ratio(one, labels) for one in ranks)
    return Diagnosis(
        members, correlations, predicted, Outcome(passing[0], passing[1], edges), crowd, weeded_crowd, best_member
    )
