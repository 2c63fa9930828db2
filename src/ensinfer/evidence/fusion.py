"""Adding further layers to the log-odds from expression, without labels."""

from dataclasses import dataclass

import numpy as np

from ensinfer.evidence.agreement import CAUTION, LEAST_ODDS_RATIO, independence, weigh
from ensinfer.evidence.collection import Evidence
from ensinfer.evidence.layer import Layer, Origin
from ensinfer.numerics import divide, sigmoid

NEGLIGIBLE = 1e-3
SAME_SAMPLES = 0.5  # the most of its weight that a method keeps, as some of its agreement is shared error
# The range of expression's weight beside a fully trusted source, which draws on co-expression itself.
EXPRESSION_WEIGHTS = (0.05, 0.4)


@dataclass(frozen=True)
class Fusion:
    log_odds: np.ndarray  # regulators x genes
    weights: dict[str, float]  # of each source: the log odds ratio between its best pairs and its worst


def bayes_factor_layer(name: str, log_factors: np.ndarray, measured: np.ndarray, signs: np.ndarray | None) -> Layer:
    """Strengths are ln(1 + Bayes factor), which leaves their sign free to carry the effect's."""
    values = np.logaddexp(0, log_factors) * measured
    values = values if signs is None else np.copysign(values, signs)
    return Layer(name, values.astype(np.float32), signs is not None, measured, Origin(bayes_factors=True))


@dataclass(frozen=True)
class Source:
    name: str
    strengths: np.ndarray
    ranks: np.ndarray
    measured: np.ndarray
    origin: Origin

    @property
    def log_factors(self) -> np.ndarray:
        """At the measured pairs, of a layer of Bayes factors."""
        strengths = self.strengths[self.measured].clip(1e-6)
        return strengths + np.log(-np.expm1(-strengths))


def _confirmation(claimed: np.ndarray, shown: np.ndarray) -> float:
    """The share of the variance of a trusted source's claims that the other evidence bears out."""
    claimed = claimed.clip(np.log(LEAST_ODDS_RATIO))  # agreement never shows less
    claimed -= claimed.mean()
    slope = float(divide(claimed @ shown, claimed @ claimed)) / CAUTION
    return float(np.clip(max(slope, 0) ** 2, *EXPRESSION_WEIGHTS))


def fuse(log_odds: np.ndarray, evidence: Evidence) -> Fusion:
    """Bayes factors from the samples are added. Other sources are weighed by their agreement with that sum."""
    sources = [
        Source(
            name, scores, ranks, evidence.measured.get(name, evidence.candidates), evidence.origins.get(name, Origin())
        )
        for name, scores, ranks in zip(evidence.layers, evidence.scores, evidence.ranks, strict=True)
    ]
    methods = [source for source in sources if source.origin.from_expression and not source.origin.bayes_factors]
    fused, weights, outside = log_odds.astype(np.float32), {}, []
    for source in (source for source in sources if source.measured.any()):
        if not source.origin.ours or source.origin.trust is not None:
            outside.append(source)
        elif source.origin.bayes_factors:
            fused[source.measured] += source.log_factors
            weights[source.name] = float(np.ptp(source.log_factors))

    weighed, doubt = [], 0.0
    for source in outside:
        shown = weigh(source.ranks, fused, source.measured)
        others = [method.ranks for method in methods if method is not source]
        share = independence(source.ranks, fused, others, source.measured)
        added = shown * min(share, SAME_SAMPLES if source.origin.from_expression else 1)
        if trust := source.origin.trust:
            doubt = max(doubt, trust * (1 - _confirmation(source.log_factors, shown)))
            added = trust * source.log_factors + (1 - trust) * added
        weights[source.name] = float(np.ptp(added))
        if weights[source.name] > NEGLIGIBLE:
            weighed.append(np.zeros_like(fused))
            weighed[-1][source.measured] = added
    if doubt:
        chance = sigmoid(fused).mean(where=evidence.candidates, dtype=np.float64).clip(1e-6, 0.5)
        fused += np.float32(doubt) * (np.float32(np.log(chance / (1 - chance))) - fused)
    # Copies of one source share one weight.
    for one in weighed:
        cosines = [np.vdot(one, other) / np.linalg.norm(one) / np.linalg.norm(other) for other in weighed]
        fused += one / np.sum(np.square(cosines))
    return Fusion(fused, weights)
