"""The figures of docs/accuracy.md and docs/methods.md, from the level-1 scores that `snakemake paper` leaves.

Usage: python scripts/measure_accuracy.py [SECTION ...]; from the folder that holds results/.
"""

import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from ensinfer import parallel
from ensinfer.engines.native import run_native
from ensinfer.engines.priors import cross_fitted
from ensinfer.engines.scores import Scores
from ensinfer.evaluation.baselines import BASELINES, single_method
from ensinfer.evaluation.holdout import Trial, evaluate
from ensinfer.evaluation.splits import Split, make_splits
from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.inputs.loading import load_dataset, load_gold
from ensinfer.inputs.public import DREAM_INTERVALS
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.methods import METHODS
from ensinfer.paper.dream import PAPER_METHODS, networks_at, recorded_table
from ensinfer.ranking import Ranking
from ensinfer.stacking.evidence import Evidence, quantiles
from ensinfer.stacking.models import MODELS
from ensinfer.stacking.network import build_network

PREDICTORS = MODELS | BASELINES
SHOWN = ("context", "context_no_popularity", "pretrained", "naive_bayes", "average_rank", "best_single", "popularity")
REAL = ("bsubtilis", "mesc", "mesc_nonspecific", "mesc_chip", "mesc_lofgof", "arabidopsis", "hesc_small", "boolode_gsd")
PUBLISHED_EFFORT = {"grnvbem": {"max_regulators": 100}, "grisli": {"resamples": 1500}, "dyngenie3": {"n_trees": 1000}}
Study = tuple[Dataset, Evidence, Gold]


def row(*cells: object) -> None:
    print(
        "| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )


def header(*titles: str) -> None:
    print()
    row(*titles)
    row(*["---"] * len(titles))


def study(source: str) -> Study:
    dataset = load_dataset(spec := DatasetSpec(source=source))
    folder = "mesc" if source.startswith("mesc") else source  # four gold standards share the expression data
    return dataset, Evidence.load(Path("results", folder, "work", "evidence.npz")), load_gold(spec, dataset)


def recorded(source: str) -> Study:
    dataset, ours, gold = study(source)
    table, scores = recorded_table(source), np.zeros((len(PAPER_METHODS), 100, 100), np.float32)
    rows, columns = np.array([[dataset.genes.index(gene) for gene in edge.split("_")] for edge in table.edges]).T
    scores[:, rows, columns] = table.scores.T
    ranks = np.stack([quantiles(layer, ours.candidates) for layer in scores])
    return dataset, Evidence(table.methods, scores, ranks, ours.regulators, ours.candidates), gold


def dream_sets(intervals: Iterable[int] = DREAM_INTERVALS) -> list[str]:
    """All but the five whose recorded OutPredict scores appear to have seen test edges."""
    return [name for step in intervals for name in networks_at(step) if not (step == 50 and name.startswith("dream4"))]


def mean(
    name: str, evidence: Evidence, gold: Gold, metric: str = "auprc_ratio", splits: list[Split] | None = None
) -> float:
    return evaluate(PREDICTORS[name], "model", Trial(evidence, gold, splits or make_splits(gold, 20, 0))).mean(metric)


def precision(scores: np.ndarray, evidence: Evidence, gold: Gold) -> float:
    scored = evidence.candidates[gold.labelled]
    return Ranking.of(scores[gold.labelled][scored], gold.edges[gold.labelled][scored]).average_precision


def dream() -> None:
    header("DREAM, mean AP", *SHOWN)
    for title, load in (("recorded scores", recorded), ("our methods", study)):
        found = {
            source: [mean(name, *one[1:], "average_precision") for name in SHOWN]
            for source in dream_sets()
            for one in [load(source)]
        }
        row(f"{title}, 45 sets", *np.mean(list(found.values()), axis=0))
    for interval in DREAM_INTERVALS:
        row(f"our methods, {interval} min", *np.mean([found[source] for source in dream_sets([interval])], axis=0))


def real() -> None:
    header("AUPRC ratio", *SHOWN, "context over the better baseline")
    for source in REAL:
        _, evidence, gold = study(source)
        ratios = {name: mean(name, evidence, gold) for name in SHOWN}
        row(source, *ratios.values(), ratios["context"] / max(ratios[name] for name in BASELINES))
        if source == "bsubtilis" and evidence.profiles:
            unplaced = replace(evidence, profiles=evidence.profiles._replace(loci=np.empty(0, int)))
            row("bsubtilis, without gene order", mean("context", unplaced, gold))


def robustness() -> None:
    header(
        "context's AUPRC ratio",
        "as it is",
        "+ 5 noise methods",
        "+ 5 copies of scode",
        "5 training regulators",
        "`pretrained` there",
        "random gold",
        "random ranking",
    )
    generator = np.random.default_rng(0)
    for title, sources in (("DREAM, 25 min", networks_at(25)), ("bsubtilis", ["bsubtilis"]), ("mesc", ["mesc"])):
        found = []
        for dataset, evidence, gold in map(study, sources):
            own = [Scores(name, values) for name, values in zip(evidence.methods, evidence.scores, strict=True)]
            noise, copies = (
                generator.random((5, *gold.edges.shape), np.float32),
                [own[evidence.methods.index("scode")].values] * 5,
            )
            more = [
                Evidence.collect(dataset, own + [Scores(f"x{n}", one, ours=False) for n, one in enumerate(layers)])
                for layers in (noise, copies)
            ]
            few = [
                Split(np.intersect1d(generator.permutation(np.intersect1d(train, gold.with_edges))[:5], train), test)
                for train, test in make_splits(gold, 20, 0)
            ]
            redrawn = (generator.random(gold.edges.shape) < gold.edges[gold.labelled].mean()) & evidence.candidates
            chance = Gold(redrawn & np.isin(np.arange(len(redrawn)), gold.labelled)[:, None], gold.labelled)
            coin = evaluate(
                single_method("", len(own)), "method", Trial(more[0], chance, make_splits(chance, 20, 0))
            ).mean()
            ratios = [mean("context", one, gold) for one in (evidence, *more)]
            found.append(
                [
                    *ratios,
                    mean("context", evidence, gold, splits=few),
                    mean("pretrained", evidence, gold),
                    mean("context", evidence, chance),
                    coin,
                ]
            )
        row(title, *np.mean(found, axis=0))


def calibration() -> None:
    """Each third of the regulators gets its probabilities from a whole run on the other two."""
    header("data", "predicted / observed (pairs), in bins of 0.1 with 50 pairs or more", "largest gap")
    for title, sources in (("DREAM, 25 min", networks_at(25)), *((source, [source]) for source in REAL)):
        predicted, observed = [], []
        for dataset, evidence, gold in map(study, sources):
            for test in np.array_split(np.random.default_rng(0).permutation(gold.labelled), 3):
                train = np.setdiff1d(gold.labelled, test)
                known = Gold(gold.edges & np.isin(np.arange(len(gold.edges)), train)[:, None], train)
                network = build_network(dataset, evidence, known, "context", 0)[0]
                if network.calibration:
                    predicted.append(network.calibration(network.scores[test][evidence.candidates[test]]))
                    observed.append(gold.edges[test][evidence.candidates[test]])
        chances, truth = np.concatenate(predicted), np.concatenate(observed)
        bins = [inside for tenth in range(1, 10) if (inside := (chances * 10).astype(int) == tenth).sum() >= 50]
        cells = [f"{chances[inside].mean():.2f} / {truth[inside].mean():.2f} ({inside.sum()})" for inside in bins]
        row(title, ", ".join(cells), max(abs(chances[inside].mean() - truth[inside].mean()) for inside in bins))


def methods() -> None:
    header("mean AP, ten sets at 25 min", "ours", "recorded", "ratio")
    ours, theirs = ([load(source) for source in networks_at(25)] for load in (study, recorded))

    def over(studies: list[Study], name: str) -> float:
        return float(np.mean([precision(one.scores[one.methods.index(name)], one, gold) for _, one, gold in studies]))

    for name in METHODS:
        row(
            name,
            over(ours, name),
            *((over(theirs, name), over(ours, name) / over(theirs, name)) if name in PAPER_METHODS else ("", "")),
        )
    for name, settings in PUBLISHED_EFFORT.items():
        runs = [
            precision(run_native(METHODS[name], data, METHODS[name].parameters(**settings)).strength, *rest)
            for data, *rest in ours
        ]
        row(f"{name}, {settings}", float(np.mean(runs)), "", "")


def priors() -> None:
    """On the first three splits: each costs four runs."""
    header("B. subtilis, AUPRC ratio", "alone", "alone, with priors", "context", "context, with priors")
    dataset, evidence, gold = study("bsubtilis")
    for name, settings in (("inferelator", {}), ("outpredict", {"n_trees": 50})):

        def run(data: Dataset, name: str = name, settings: dict = settings) -> Scores:
            return run_native(METHODS[name], data, METHODS[name].parameters(**settings))

        plain, alone, found = evidence.replacing([run(dataset)]), single_method(name, evidence.methods.index(name)), []
        for split in make_splits(gold, 3, 0):
            informed = evidence.replacing([cross_fitted(run, dataset, gold, split.train, 0)])
            found.append(
                [
                    evaluate(model, "model", Trial(one, gold, [split])).mean()
                    for model in (alone, MODELS["context"])
                    for one in (plain, informed)
                ]
            )
        row(f"{name} {settings or ''}", *np.mean(found, axis=0))


if __name__ == "__main__":
    sections = {section.__name__: section for section in (dream, real, robustness, calibration, methods, priors)}
    with parallel.using(parallel.available_cores()):
        for chosen in sys.argv[1:] or sections:
            sections[chosen]()
