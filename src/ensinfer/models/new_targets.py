"""Further targets of the regulators that have known ones.

A score is the log-odds that a pair is an edge although the list lacks it, if the list lacks a fifth of each
regulator's targets. Lists lack single genes or whole operons, which are found by opposite signs: the first lie beside
known targets, and the second do not. So each kind has its model, and the gaps in the list say how to mix the two.
"""

from collections.abc import Callable
from functools import partial
from math import log
from typing import NamedTuple

import numpy as np

from ensinfer import parallel
from ensinfer.evidence.collection import Evidence
from ensinfer.features.base import WeightPrior
from ensinfer.features.gene_neighbours import Adjacency, GeneNeighbours
from ensinfer.features.operon_runs import gaps_in_runs
from ensinfer.features.own_targets import OwnTargetFeatures
from ensinfer.models.draws import Draw
from ensinfer.models.examples import FOLDS, Examples, folds_of_runs, leaving_out_each_edge, leaving_out_runs
from ensinfer.models.interactions import Interactions
from ensinfer.models.mixed_logistic import fit_mixed_logistic
from ensinfer.numerics import sigmoid

MISSING_SHARE = 1 / FOLDS

PILOT_NON_EDGES = 10_000
SCREENED_NON_EDGES = 1_000_000
NON_EDGES = 25_000
PAIRS_IN_CACHE = 2**14

# Where this share of the genes between two known targets of a transcript is unlisted, only single genes are missing.
GAPS_OF_SINGLE_GENES = 0.14
GAPS_PSEUDOCOUNT = 10
LEAST_SINGLE_SHARE = 0.02

# A few known edges barely move the ranking from the pair score's, and thousands overrule it.
PRIORS = {
    "pair_score": WeightPrior(0.95, 0.12, lowest=0),
    "targets": WeightPrior(0.4, 0.2, lowest=0),
    "kernel": WeightPrior(0.05, 0.12, lowest=0),
}
OTHER_PRIOR = WeightPrior(0, 0.08)

Scorer = Callable[[np.ndarray], np.ndarray]  # pairs x features -> log-odds


class NewTargets(NamedTuple):
    regulators: np.ndarray  # those with a known edge, ascending
    scores: np.ndarray  # these x genes

    @property
    def probabilities(self) -> np.ndarray:
        return sigmoid(self.scores)


def predict_new_targets(
    evidence: Evidence,
    neighbours: GeneNeighbours,
    edges: np.ndarray,
    pair_scores: np.ndarray,
    seed: int = 0,
    rescore_known: bool = True,
) -> NewTargets:
    """`pair_scores` are log-odds, regulators x genes, made without each row's own labels.

    The weights have seen the known edges, so those are scored again by weights from other regulators' edges.
    A caller that reads no known edge's score can save that time.
    """
    rows = np.flatnonzero((edges & evidence.candidates).any(axis=1))
    candidates = evidence.candidates[rows]
    edges = edges[rows] & candidates
    pair_scores = pair_scores[rows].astype(np.float32)
    if edges.sum() == len(rows) or (edges == candidates).all():
        return NewTargets(rows, _missing_log_odds(pair_scores))

    generator = np.random.default_rng(seed)
    features = OwnTargetFeatures(edges, evidence.regulators[rows], pair_scores, neighbours)
    kinds = [partial(leaving_out_each_edge, features)]
    single_share = share_of_single_genes(edges, candidates, neighbours.adjacency)
    if neighbours.adjacency and single_share < 1 and (folds := folds_of_runs(edges, neighbours.adjacency, generator)):
        kinds.append(partial(leaving_out_runs, features, folds))
    priors = [PRIORS.get(name, OTHER_PRIOR) for name in features.of(np.arange(1))]
    examples = _hard_examples(kinds, features, Draw.of(candidates & ~edges), priors, generator)
    scores = _apply(_fit(examples, priors, single_share, seed), features, np.arange(edges.size))

    def rescore(held_out: np.ndarray) -> None:
        known = np.flatnonzero(edges & np.isin(np.arange(len(rows)), held_out)[:, None])
        others = [kind.without(held_out) for kind in examples]
        if all(kind.can_teach for kind in others):
            scores[known] = _apply(_fit(others, priors, single_share, seed), features, known)
        else:
            scores[known] = _missing_log_odds(pair_scores.ravel()[known])

    if rescore_known:
        by_size = np.argsort(-features.targets, kind="stable")
        list(parallel.each(rescore, [by_size[start::FOLDS] for start in range(min(FOLDS, len(rows)))]))
    return NewTargets(rows, scores.reshape(edges.shape))


def _missing_log_odds(listed_log_odds: np.ndarray) -> np.ndarray:
    """For every four edges that are listed, a like one is among the unlisted pairs."""
    log_chance = listed_log_odds - log(FOLDS - 1)
    # That chance is an estimate, and may pass 1. These log-odds keep close to it up to 0.8, and keep the order beyond.
    return log_chance + 2 * np.logaddexp(log_chance, 0)


def share_of_single_genes(edges: np.ndarray, candidates: np.ndarray, adjacency: Adjacency | None) -> float:
    """Among the missing edges, as opposed to whole operons. Curated lists leave few gaps inside an operon."""
    if adjacency is None:
        return 1
    gaps = gaps_in_runs(edges, candidates, adjacency)
    rate = (gaps.sum() + GAPS_PSEUDOCOUNT * MISSING_SHARE) / (len(gaps) + GAPS_PSEUDOCOUNT)
    return float(np.clip(rate / GAPS_OF_SINGLE_GENES, LEAST_SINGLE_SHARE, 1))


def _hard_examples(
    kinds: list[partial[Examples]],
    features: OwnTargetFeatures,
    non_edges: Draw,
    priors: list[WeightPrior],
    generator: np.random.Generator,
) -> list[Examples]:
    """The few non-edges that look like edges decide the top of the ranking. A pilot fit finds them."""
    non_edges = non_edges.at_most(SCREENED_NON_EDGES, generator)
    pilots = [_logistic(kind(non_edges.at_most(PILOT_NON_EDGES, generator), generator), priors) for kind in kinds]
    screened = _apply(lambda table: np.column_stack([pilot(table) for pilot in pilots]), features, non_edges.positions)
    return [
        kind(non_edges.preferring(sigmoid(log_odds) ** 0.6, NON_EDGES, generator), generator)
        for kind, log_odds in zip(kinds, screened.T, strict=True)
    ]


def _logistic(examples: Examples, priors: list[WeightPrior]) -> Scorer:
    # An intercept for each regulator would tell its known edges by their count of other targets, which is one less.
    groups = np.zeros(len(examples.labels), int)
    fitted = fit_mixed_logistic(examples.table, examples.labels, examples.weights, groups, priors).astype(np.float32)
    return lambda table: table @ fitted[:-1] + fitted[-1]


def _fit(kinds: list[Examples], priors: list[WeightPrior], single_share: float, seed: int) -> Scorer:
    """From the examples of single missing genes and, if there are any, those of missing operons."""
    singles = kinds[0]
    linear = _logistic(singles, priors)
    interactions = Interactions.fit(singles.table, singles.labels, singles.weights, linear(singles.table), seed)
    if len(kinds) == 1:
        return lambda table: _missing_log_odds(linear(table) + interactions(table))
    # An operon's genes are one observation many times over, which interactions would learn by heart.
    # Without them the weights need more room.
    of_operons = _logistic(kinds[1], [prior._replace(spread=2 * prior.spread) for prior in priors])
    return lambda table: np.logaddexp(
        _missing_log_odds(linear(table) + interactions(table) + log(single_share)),
        of_operons(table) + log(1 - single_share),
    )


def _apply(scorer: Scorer, features: OwnTargetFeatures, positions: np.ndarray) -> np.ndarray:
    blocks = np.array_split(positions, 1 + len(positions) // PAIRS_IN_CACHE)
    return np.concatenate(list(parallel.each(lambda block: scorer(features.table(block)), blocks)), dtype=np.float32)
