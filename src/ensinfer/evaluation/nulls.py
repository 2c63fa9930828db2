"""Whether the evidence and the network say more than chance, by two permutation tests."""

import numpy as np

from ensinfer import parallel
from ensinfer.evaluation.folds import judged
from ensinfer.evidence.collection import Evidence
from ensinfer.evidence.layer import Origin
from ensinfer.features.twins import twin_groups
from ensinfer.inputs.dataset import Gold
from ensinfer.models.cutoffs import HeldOut
from ensinfer.models.network import NullTests
from ensinfer.numerics import divide, quantiles, tail
from ensinfer.ranking import Ranking

LEVEL = 0.01
MATCHINGS = 2000
RANDOM_RANKINGS = 499
MOST_REGULATORS = 400
TRAIT_DEGREE = 3
PLAIN_CORRELATION = "(correlation)"  # stands for the expression data where no layer can


def _specific_labels(evidence: Evidence, gold: Gold, rows: np.ndarray) -> np.ndarray:
    """Each regulator's edges, less all that the targets' popularity, mean and variance explain. Rows have length 1."""
    genes = evidence.candidates.max(axis=0)
    edges = gold.edges[rows][:, genes].astype(np.float32)
    traits = [np.ones(edges.shape[1], np.float32)]
    if coexpression := evidence.coexpression:
        mean, spread = coexpression.mean_rank[genes], coexpression.spread_rank[genes]
        traits = [mean**m * spread**s for m in range(TRAIT_DEGREE + 1) for s in range(TRAIT_DEGREE + 1 - m)]
        traits = traits[: max(1, edges.shape[1] // 10)]
    traits.append(np.isin(np.flatnonzero(genes), evidence.regulators).astype(np.float32))
    design = np.column_stack(traits)
    residuals = edges - np.linalg.lstsq(design, edges.T)[0].T @ design.T
    popularity = residuals.sum(axis=0) - residuals  # among the other regulators
    slopes = divide((residuals * popularity).sum(axis=1), (popularity**2).sum(axis=1))
    labels = np.zeros((len(rows), len(genes)), np.float32)
    labels[:, genes] = residuals - slopes.clip(0)[:, None] * popularity
    labels *= evidence.candidates[rows]
    return divide(labels, np.linalg.norm(labels, axis=1, keepdims=True))


def _specific_scores(ranks: np.ndarray, measured: np.ndarray) -> np.ndarray:
    """Tail ranks less their row's and column's means. Rows have length 1."""
    scores = tail(ranks) * measured
    for axis in (1, 0, 1):
        scores -= measured * divide(scores.sum(axis=axis, keepdims=True), measured.sum(axis=axis, keepdims=True))
    return divide(scores, np.linalg.norm(scores, axis=1, keepdims=True))


def _ranks_of(name: str, evidence: Evidence, rows: np.ndarray) -> np.ndarray:
    if name != PLAIN_CORRELATION or not evidence.coexpression:
        return evidence.ranks[evidence.layers.index(name), rows]
    unit = evidence.coexpression.unit
    return quantiles(np.abs(unit[evidence.regulators[rows]] @ unit.T), evidence.candidates[rows])


def pair_signal(evidence: Evidence, gold: Gold, layers: list[str], seed: int) -> dict[str, float]:
    """For each of these layers, the p-value of "it knows no pair", corrected for trying them all.

    The null hands each regulator's known targets to another regulator. That keeps every target's popularity, mean,
    variance and co-expression, and loses only which regulator goes with which target. Twins count once.
    """
    if not layers:
        return {}
    generator = np.random.default_rng(seed)
    firsts = np.unique(twin_groups(gold.edges)[judged(gold)], return_index=True)[1]
    assayed = generator.permutation(judged(gold)[firsts])[:MOST_REGULATORS]
    others = generator.permutation(np.setdiff1d(np.arange(len(gold.edges)), gold.with_edges))
    rows = np.concatenate([assayed, others])[:MOST_REGULATORS]
    labels = _specific_labels(evidence, gold, assayed)
    matchings = np.array([generator.permutation(len(rows))[: len(assayed)] for _ in range(MATCHINGS + 1)])
    matchings[0] = np.arange(len(assayed))

    def z_scores(name: str) -> np.ndarray:
        measured = evidence.measured.get(name, evidence.candidates)[rows]
        agreement = labels @ _specific_scores(_ranks_of(name, evidence, rows), measured).T
        totals = agreement[np.arange(len(assayed)), matchings].sum(axis=1)
        return divide(totals - totals.mean(), totals.std())

    found = np.array(list(parallel.each(z_scores, layers)))
    best = found.max(axis=0)
    return {name: float((best >= observed).mean()) for name, observed in zip(layers, found[:, 0], strict=True)}


def beats_random_targets(held_out: HeldOut, seed: int) -> bool:
    """Whether average precision is beyond that of as many random targets for each regulator."""
    scores, labels, scored, _ = held_out
    ordered = np.sort(scores[scored])
    called = [len(ordered) - np.searchsorted(ordered, row[among]) for row, among in zip(scores, scored, strict=True)]
    degrees = (labels & scored).sum(axis=1)
    starts = np.repeat(np.cumsum([0, *map(len, called[:-1])]), degrees)
    sizes = np.repeat([len(row) for row in called], degrees)
    places = np.concatenate(called)
    generator = np.random.default_rng(seed)

    def random_precision() -> float:
        drawn = np.sort(places[starts + generator.integers(sizes)])
        return float((np.searchsorted(drawn, drawn, "right") / drawn).clip(max=1).mean())

    observed = Ranking.of(scores[scored], labels[scored]).average_precision
    as_good = sum(random_precision() >= observed for _ in range(RANDOM_RANKINGS))
    return (as_good + 1) / (RANDOM_RANKINGS + 1) <= LEVEL


def null_tests(evidence: Evidence, gold: Gold, held_out: HeldOut, seed: int) -> NullTests:
    """Layers that had known edges as a prior are not tested: they may know pairs from those."""
    origins = {name: evidence.origins.get(name, Origin()) for name in evidence.layers}
    tested = [name for name, origin in origins.items() if not origin.had_priors]
    methods = [name for name in tested if origins[name].from_expression]
    from_expression = pair_signal(evidence, gold, methods or [PLAIN_CORRELATION], seed)
    others = pair_signal(evidence, gold, [name for name in tested if not origins[name].from_expression], seed)
    return NullTests(
        p_values=from_expression | others,
        expression_helps=min(from_expression.values()) <= LEVEL,
        other_evidence=[name for name, p_value in others.items() if p_value <= LEVEL],
        beats_chance=beats_random_targets(held_out, seed),
    )
