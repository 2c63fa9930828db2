"""The figures of docs/new-targets.md.

Usage: python scripts/measure_new_targets.py FOLDER [SECTION ...]. FOLDER keeps the level-1 scores between uses.
"""

import sys
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from scored_studies import public_study
from sections import header, row, run_sections

from ensinfer.engines.native import run_native
from ensinfer.evaluation.new_targets import DEGREES, MODEL, PAIR_SCORE, evaluate_new_targets, hide_edges, operons_of
from ensinfer.evaluation.signs import evaluate_signs
from ensinfer.evidence.collection import Evidence
from ensinfer.evidence.layer import Layer
from ensinfer.features.gene_neighbours import GeneNeighbours
from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.inputs.public import fetch
from ensinfer.methods import METHODS
from ensinfer.models.new_targets import predict_new_targets
from ensinfer.models.signs import predict_signs
from ensinfer.pipeline.collect import collect_evidence
from ensinfer.pipeline.new_targets import pair_scores
from ensinfer.ranking import Ranking

REPEATS = 5
SEED = 100  # the seeds below it were used while the model was developed


@dataclass(frozen=True)
class Study:
    dataset: Dataset
    evidence: Evidence
    neighbours: GeneNeighbours
    gold: Gold

    @classmethod
    def of(cls, dataset: Dataset, layers: list[Layer], gold: Gold) -> Study:
        evidence = collect_evidence(dataset, layers)
        return cls(dataset, evidence, GeneNeighbours.of(evidence.coexpression, dataset.gene_table), gold)

    def context(self, left: Gold) -> np.ndarray:
        return pair_scores(self.evidence, left)

    def shuffled(self) -> Study:
        """Each gene's values in an order of their own, with the correlation as the only layer."""
        dataset = replace(self.dataset, expression=np.random.default_rng(0).permuted(self.dataset.expression, axis=1))
        method = METHODS["correlation"]
        return Study.of(dataset, [run_native(method, dataset.expressed(), method.parameters())], self.gold)


@cache
def study(source: str) -> Study:
    scored = public_study(source, Path(sys.argv[1]))
    return Study.of(scored.dataset, scored.layers, scored.gold)


def operons(source: str, hidden: str) -> np.ndarray | None:
    """The curated operons only decide what is hidden. The model knows those that the annotation suggests."""
    dataset = study(source).dataset
    if hidden == "curated operons":
        return pd.factorize(pd.read_csv(fetch("ecoli/gene_table.csv"), index_col=0).operon.reindex(dataset.genes))[0]
    return operons_of(dataset.gene_table) if hidden == "predicted operons" else None


def accuracy() -> None:
    header("data", "hidden", MODEL, "lowest", "highest", "shuffled", "context", DEGREES, "best method")
    cases = [("bsubtilis", "edges"), ("bsubtilis", "predicted operons"), ("ecoli", "edges")]
    cases += [("ecoli", "curated operons"), ("ecoli", "predicted operons")]
    cases += [(source, "edges") for source in ("mesc_nonspecific", "yeast", "hesc_small", "dream_tune")]
    for source, hidden in cases:
        real = study(source)
        null = real.shuffled()
        units = operons(source, hidden)
        found = evaluate_new_targets(real.evidence, real.neighbours, real.gold, real.context, SEED, units, REPEATS)
        shuffled = evaluate_new_targets(null.evidence, null.neighbours, null.gold, null.context, SEED, units, 2)
        means = {one.predictor: one.mean("average_precision") for one in found}
        each = found[0].metrics["average_precision"]
        row(
            *(source, hidden, means[MODEL], min(each), max(each), shuffled[0].mean("average_precision")),
            *(means[PAIR_SCORE], means[DEGREES], max(means[name] for name in real.evidence.layers)),
        )


def few() -> None:
    header("data", "share of edges known", MODEL, "context")
    for source in ("bsubtilis", "dream_tune"):
        one = study(source)
        for share in (0.3, 0.1, 0.03):
            found = []
            for repeat in range(REPEATS):
                known = one.gold.edges & (np.random.default_rng([SEED, repeat]).random(one.gold.edges.shape) < share)
                start = one.context(Gold(known, np.flatnonzero(known.any(axis=1))))
                rows, scores = predict_new_targets(one.evidence, one.neighbours, known, start, rescore_known=False)
                scored = (one.evidence.candidates & ~known)[rows]
                labels = one.gold.edges[rows][scored]
                found.append([Ranking.of(by[scored], labels).average_precision for by in (scores, start[rows])])
            row(source, share, *np.mean(found, axis=0))


def calibration() -> None:
    bounds = [0.01, 0.03, 0.1, 0.3, 0.6]
    joint_titles = ("AP: regulators that keep an edge", "that had one", "all")
    header("data", "hidden", *(f"from {bound}: predicted, found" for bound in bounds), *joint_titles)
    for source, hidden in (
        *((source, "edges") for source in ("bsubtilis", "ecoli", "mesc_nonspecific", "yeast")),
        ("ecoli", "curated operons"),
    ):
        one = study(source)
        left = hide_edges(one.gold, np.random.default_rng(SEED), operons(source, hidden))
        unlisted = one.evidence.candidates & ~left.edges
        joint = one.context(left)
        predicted = predict_new_targets(one.evidence, one.neighbours, left.edges, joint, rescore_known=False)
        joint[predicted.regulators] = predicted.scores
        scored = unlisted[predicted.regulators]
        chances = predicted.probabilities[scored]
        labels = one.gold.edges[predicted.regulators][scored]
        judged = [*(unlisted & gold.edges.any(axis=1)[:, None] for gold in (left, one.gold)), unlisted]
        bins = [np.digitize(chances, bounds) == number + 1 for number in range(len(bounds))]
        row(
            *(source, hidden),
            *(f"{chances[among].mean():.2f}, {labels[among].mean():.2f}" if among.any() else "" for among in bins),
            *(Ranking.of(joint[among], one.gold.edges[among]).average_precision for among in judged),
        )


def signs() -> None:
    header("data", "hidden", "learnt", "without known signs", "correlation", "commoner sign")
    for source, hidden in (("ecoli", "edges"), ("ecoli", "curated operons"), ("dream_tune", "edges")):
        one = study(source)
        errors = evaluate_signs(one.evidence, one.neighbours, one.gold, SEED, operons(source, hidden), REPEATS)
        represses = predict_signs(one.evidence, one.neighbours, None) < 0.5
        unaided = np.mean((represses != (one.gold.signs < 0))[one.gold.signs != 0])
        row(source, hidden, errors.model, unaided, errors.correlation, errors.majority)


if __name__ == "__main__":
    run_sections(accuracy, few, calibration, signs)
