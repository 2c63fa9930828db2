"""Accuracy on hidden edges of regulators that keep some known ones."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ensinfer import parallel
from ensinfer.evaluation.holdout import Accuracy, Kind, Measurement, measure
from ensinfer.evidence.collection import Evidence
from ensinfer.features.gene_neighbours import GeneNeighbours
from ensinfer.inputs.dataset import GeneTable, Gold
from ensinfer.models.new_targets import MISSING_SHARE, predict_new_targets

MODEL = "new_targets"
PAIR_SCORE = "pair_score"
DEGREES = "degrees"

FEWEST_HIDDEN = 5  # with fewer edges to find, a repeat says nothing
MOST_REPEATS = 10
PAIRS_IN_ALL_REPEATS = 2_400_000  # small data sets need more repeats, and can afford them

PairScorer = Callable[[Gold], np.ndarray]  # the labels that are left -> log-odds, regulators x genes


def operons_of(table: GeneTable | None) -> np.ndarray | None:
    """A number for each gene, or None without operons. A gene without a place is on its own."""
    if table is None or (table.operons < 0).all():
        return None
    return np.unique(
        np.where(table.operons >= 0, table.operons, -1 - np.arange(len(table.operons))), return_inverse=True
    )[1]


def repeats_for(gold: Gold) -> int:
    pairs = max(1, len(gold.with_edges) * gold.edges.shape[1])
    return min(max(PAIRS_IN_ALL_REPEATS // pairs, 1), MOST_REPEATS)


def hide_edges(gold: Gold, generator: np.random.Generator, operons: np.ndarray | None = None) -> Gold:
    """What is left without a fifth of the edges, or of the pairs of a regulator and an operon."""
    rows, genes = np.nonzero(gold.edges)
    units = rows * gold.edges.shape[1] + (genes if operons is None else operons[genes])
    distinct = np.unique(units)
    kept = gold.edges.copy()
    kept[rows, genes] = ~np.isin(units, generator.choice(distinct, round(MISSING_SHARE * len(distinct)), replace=False))
    # A regulator that loses all its edges becomes one that was never assayed.
    labelled = np.setdiff1d(gold.labelled, np.setdiff1d(gold.with_edges, np.flatnonzero(kept.any(axis=1))))
    return replace(gold, edges=kept, labelled=labelled, signs=None if gold.signs is None else gold.signs * kept)


def evaluate_new_targets(
    evidence: Evidence,
    neighbours: GeneNeighbours,
    gold: Gold,
    pair_scorer: PairScorer,
    seed: int = 0,
    operons: np.ndarray | None = None,
    repeats: int | None = None,
) -> list[Accuracy]:
    """Empty if there are too few edges. No layer of `evidence` may have been made with known edges as a prior."""

    def measure_repeat(repeat: int) -> dict[tuple[str, Kind], Measurement]:
        left = hide_edges(gold, np.random.default_rng([seed, repeat]), operons)
        rows = left.with_edges
        scored = (evidence.candidates & ~left.edges)[rows]
        labels = gold.edges[rows]
        if labels[scored].sum() < FEWEST_HIDDEN:
            return {}
        close = None if evidence.neighbours is None else evidence.neighbours[rows]
        pair_scores = pair_scorer(left)
        predicted = predict_new_targets(evidence, neighbours, left.edges, pair_scores, seed, rescore_known=False)
        degrees = np.outer(left.edges[rows].sum(axis=1), left.edges.sum(axis=0) + 0.5)
        measured: dict[tuple[str, Kind], Measurement] = {
            (MODEL, "model"): measure(predicted.scores, labels, scored, close),
            (PAIR_SCORE, "model"): measure(pair_scores[rows], labels, scored, close),
            (DEGREES, "baseline"): measure(degrees, labels, scored, close),
        }
        for name, scores in zip(evidence.layers, evidence.scores, strict=True):
            measured[name, "method"] = measure(scores[rows], labels, scored, close)
        return measured

    done = [measured for measured in parallel.each(measure_repeat, range(repeats or repeats_for(gold))) if measured]
    return [
        Accuracy.of(name, kind, [measured[name, kind] for measured in done], MISSING_SHARE)
        for name, kind in (done[0] if done else ())
    ]
