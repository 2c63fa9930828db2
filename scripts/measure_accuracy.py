"""The figures of docs/accuracy.md, and those of docs/methods.md on accuracy and priors.

Usage: python scripts/measure_accuracy.py FOLDER [SECTION ...]. FOLDER keeps the level-1 scores between uses.
"""

import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scored_studies import public_study
from sections import header, row, run_sections

from ensinfer.engines.native import run_native
from ensinfer.evaluation.baselines import BASELINES, single_method
from ensinfer.evaluation.folds import Fold, make_splits
from ensinfer.evaluation.holdout import Accuracy, evaluate, evaluate_references
from ensinfer.evaluation.priors import cross_fitted
from ensinfer.evaluation.trial import Trial
from ensinfer.evidence.collection import Evidence
from ensinfer.evidence.layer import Layer
from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.methods import METHODS
from ensinfer.models import MODELS
from ensinfer.paper.dream import PAPER_METHODS, networks_at, recorded_table
from ensinfer.pipeline.collect import collect_evidence
from ensinfer.pipeline.fit import final_network
from ensinfer.ranking import Ranking

PREDICTORS = MODELS | BASELINES
REAL = ("bsubtilis", "ecoli", "yeast", "mesc", "mesc_nonspecific", "mesc_chip", "arabidopsis", "hesc_small")
# Each of the ten networks once, and each interval twice.
DREAM = (
    *("dream3_1_10dt", "dream3_2_20dt", "dream3_3_25dt", "dream3_4_100dt", "dream3_5_50dt"),
    *("dream4_1_50dt", "dream4_2_100dt", "dream4_3_20dt", "dream4_4_25dt", "dream4_5_50dt"),
)
PUBLISHED_EFFORT = {"grnvbem": {"max_regulators": 100}, "grisli": {"resamples": 1500}, "dyngenie3": {"n_trees": 1000}}


@cache
def study(source: str) -> tuple[Dataset, Evidence, Gold]:
    scored = public_study(source, Path(sys.argv[1]))
    return scored.dataset, collect_evidence(scored.dataset, scored.layers), scored.gold


def accuracy(name: str, evidence: Evidence, gold: Gold, splits: Sequence[Fold] = ()) -> Accuracy:
    return evaluate(PREDICTORS[name], "model", Trial(evidence, gold, splits or make_splits(gold, 20, 0)))


def only_labels_of(gold: Gold, rows: np.ndarray) -> Gold:
    kept = np.isin(np.arange(len(gold.edges)), rows)[:, None]
    return Gold(gold.edges & kept, np.sort(rows), signs=None if gold.signs is None else gold.signs * kept)


def references(evidence: Evidence, gold: Gold) -> tuple[Accuracy, Accuracy]:
    """The best method on the test regulators themselves, and popularity."""
    found = evaluate_references(Trial(evidence, gold, make_splits(gold, 20, 0)))
    best = max((one for one in found if one.kind == "method"), key=Accuracy.mean)
    return best, next(one for one in found if one.predictor == "popularity")


def dream() -> None:
    header("DREAM, mean AP", "`context`", "`pretrained`", "`naive_bayes`", "best method", "`popularity`")
    found = []
    for _, evidence, gold in map(study, DREAM):
        models = [accuracy(name, evidence, gold) for name in ("context", "pretrained", "naive_bayes")]
        found.append([one.mean("average_precision") for one in (*models, *references(evidence, gold))])
    row("ten sets", *np.mean(found, axis=0))


def real() -> None:
    header("AUPRC ratio: pooled / median", "`context`", "`pretrained`", "best method", "`popularity`", "no neighbours")
    for source in REAL:
        _, evidence, gold = study(source)
        found = [*(accuracy(name, evidence, gold) for name in ("context", "pretrained")), *references(evidence, gold)]
        cells = [f"{one.mean():.3g} / {one.mean('median_auprc_ratio'):.3g}" for one in found]
        cells[2] += f" (`{found[2].predictor}`)"
        row(source, *cells, found[0].mean("auprc_ratio_without_neighbours"))


def calibration() -> None:
    """Each half of the regulators gets its probabilities from a whole run on the other half, in three halvings."""
    header("data", "predicted / observed (pairs), in bins of 0.1 with 150 pairs or more", "largest gap")
    for title, sources in (("DREAM", DREAM), *((source, [source]) for source in ("bsubtilis", "ecoli", "mesc_chip"))):
        predicted, observed = [], []
        for dataset, evidence, gold in map(study, sources):
            orders = (np.random.default_rng(seed).permutation(gold.labelled) for seed in range(3))
            for test in (half for order in orders for half in np.array_split(order, 2)):
                known = only_labels_of(gold, np.setdiff1d(gold.labelled, test))
                network = final_network(dataset, Trial(evidence, known), "context")[0]
                if network.calibration:
                    predicted.append(network.calibration(network.scores[test][evidence.candidates[test]]))
                    observed.append(gold.edges[test][evidence.candidates[test]])
        chances, truth = np.concatenate(predicted), np.concatenate(observed)
        bins = [inside for tenth in range(1, 10) if (inside := (chances * 10).astype(int) == tenth).sum() >= 150]
        cells = [f"{chances[inside].mean():.2f} / {truth[inside].mean():.2f} ({inside.sum()})" for inside in bins]
        row(title, ", ".join(cells), float(max(abs(chances[inside].mean() - truth[inside].mean()) for inside in bins)))


def methods() -> None:
    header("mean AP, ten sets at 25 min", "ours", "recorded")
    studies = [public_study(source, Path(sys.argv[1])) for source in networks_at(25)]

    def ours(name: str, settings: dict) -> float:
        found = []
        for one in studies:
            scores = run_native(METHODS[name], one.dataset, METHODS[name].parameters(**settings)).strength
            found.append(Ranking.of(scores[one.dataset.candidates], one.gold.edges[one.dataset.candidates]))
        return float(np.mean([ranking.average_precision for ranking in found]))

    def recorded(name: str) -> float:
        found = []
        for table in map(recorded_table, networks_at(25)):
            scored = np.array([len(set(edge.split("_"))) == 2 for edge in table.edges])
            found.append(Ranking.of(table.scores_of([name])[scored, 0], table.labels[scored]).average_precision)
        return float(np.mean(found))

    for name in (name for name, method in METHODS.items() if not method.why_unsuited(studies[0].dataset)):
        row(name, ours(name, {}), recorded(name) if name in PAPER_METHODS else "")
    for name, settings in PUBLISHED_EFFORT.items():
        row(f"{name}, {settings}", ours(name, settings), "")


def priors() -> None:
    """On the first three splits: each costs four runs."""
    header("B. subtilis, AUPRC ratio", "alone", "alone, with priors", "`context`", "`context`, with priors")
    dataset, evidence, gold = study("bsubtilis")
    splits = make_splits(gold, 3, 0)
    for name, settings in (("inferelator", {}), ("outpredict", {"n_trees": 20})):

        def run(data: Dataset, name: str = name, settings: dict = settings) -> Layer:
            return run_native(METHODS[name], data, METHODS[name].parameters(**settings))

        plain = run(dataset)
        informed = {split.name: cross_fitted(run, dataset, gold, split.train, 0) for split in splits}
        trials = [
            Trial(evidence, gold, splits, with_priors=lambda fold, layer=plain: [layer]),
            Trial(evidence, gold, splits, with_priors=lambda fold, layers=informed: [layers[fold.name]]),
        ]
        models = (single_method(name, evidence.layers.index(name)), MODELS["context"])
        row(name, *(evaluate(model, "model", trial).mean() for model in models for trial in trials))


if __name__ == "__main__":
    run_sections(dream, real, calibration, methods, priors)
