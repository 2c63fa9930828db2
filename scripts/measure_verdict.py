"""The figures of docs/verdict.md: whether twins, shuffled expression or random edges can fool the verdict.

Usage: python scripts/measure_verdict.py FOLDER [SECTION ...]. FOLDER keeps the level-1 scores between uses. Varala's
shoots are included if it holds varala.tsv.gz, varala_tfs.txt and varala_samples.tsv.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from measure_accuracy import DREAM, accuracy, only_labels_of, study
from sections import header, row, run_sections

from ensinfer.engines.native import run_native
from ensinfer.evaluation.folds import make_splits
from ensinfer.evaluation.nulls import LEVEL, pair_signal
from ensinfer.evaluation.trial import Trial
from ensinfer.evidence.collection import Evidence
from ensinfer.evidence.layer import Layer
from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.inputs.public import fetch
from ensinfer.inputs.study_spec import StudySpec
from ensinfer.methods import METHODS
from ensinfer.models import MODELS
from ensinfer.pipeline.collect import collect_evidence
from ensinfer.pipeline.fit import final_network
from ensinfer.pipeline.read import read_study
from ensinfer.ranking import Ranking
from ensinfer.simulate.design import Design
from ensinfer.simulate.studies import simulated_study

DRAWS = 20
QUICK = ("correlation", "ppcor", "portia", "leap", "scode")


def layers_of(dataset: Dataset, methods: tuple[str, ...] = QUICK) -> list[Layer]:
    usable = [METHODS[name] for name in methods if dataset.series or not METHODS[name].needs_time]
    usable = [method for method in usable if not method.why_unsuited(dataset)]
    few_trees = {"n_trees": 20}
    return [
        run_native(
            one, dataset.expressed(), one.parameters(**few_trees if "n_trees" in one.parameters.model_fields else {})
        )
        for one in usable
    ]


def shuffled(dataset: Dataset, seed: int) -> Dataset:
    return replace(dataset, expression=np.random.default_rng(seed).permuted(dataset.expression, axis=1))


def helps(evidence: Evidence, gold: Gold, seed: int = 0) -> bool:
    return min(pair_signal(evidence, gold, evidence.layers, seed).values()) <= LEVEL


def shuffled_draws(dataset: Dataset, gold: Gold, methods: tuple[str, ...], draws: int) -> str:
    copies = (shuffled(dataset, seed) for seed in range(draws))
    return f"{sum(helps(Evidence.collect(one, layers_of(one, methods)), gold) for one in copies)} of {draws}"


def nulls() -> None:
    header("`expression_helps`", "as measured", "shuffled, quick methods", "shuffled, all methods")
    row("ten DREAM sets", f"{sum(helps(*study(source)[1:]) for source in DREAM)} of 10", "", "")
    for source, with_all in (("dream4_2_100dt", DRAWS), ("bsubtilis", 0), ("ecoli", 0), ("mesc", 0)):
        dataset, evidence, gold = study(source)
        every_method = shuffled_draws(dataset, gold, tuple(METHODS), with_all) if with_all else ""
        row(source, helps(evidence, gold), shuffled_draws(dataset, gold, QUICK, DRAWS), every_method)
    folder = Path(sys.argv[1])
    if (folder / "varala.tsv.gz").exists():
        files = {"expression": "varala.tsv.gz", "tfs": "varala_tfs.txt", "time": "varala_samples.tsv"}
        spec = StudySpec(**{role: folder / name for role, name in files.items()}, gold=fetch("varala/connectf.csv"))
        dataset, gold = read_study(spec)
        measured = helps(Evidence.collect(dataset, layers_of(dataset, tuple(METHODS))), gold)
        row(
            "Varala's shoots",
            measured,
            shuffled_draws(dataset, gold, QUICK, DRAWS),
            shuffled_draws(dataset, gold, tuple(METHODS), 1),
        )


def random_gold() -> None:
    header("regulators x random targets", "draws with a cut", "with a multiple of chance")
    dataset = simulated_study(Design(genes=100, regulators=30, series=8, seed=500))[0]
    evidence = collect_evidence(dataset, layers_of(dataset, (*QUICK, "bayes_lag")))
    for regulators, targets in ((6, 3), (12, 10), (30, 5)):
        networks = []
        for generator in map(np.random.default_rng, range(DRAWS)):
            edges = np.zeros_like(dataset.candidates)
            for chosen in generator.choice(30, regulators, replace=False):
                edges[chosen, generator.choice(np.flatnonzero(dataset.candidates[chosen]), targets, replace=False)] = (
                    True
                )
            gold = Gold(edges, np.flatnonzero(edges.any(axis=1)))
            networks.append(final_network(dataset, Trial(evidence, gold), "context")[0])
        multiples = sum(bool(network.tests and network.tests.beats_chance) for network in networks)
        row(f"{regulators} x {targets}", f"{sum(bool(network.cut) for network in networks)} of {DRAWS}", multiples)


def with_twins(dataset: Dataset, gold: Gold, originals: np.ndarray, shared: float, seed: int) -> tuple[Dataset, Gold]:
    """Each gets a co-expressed twin, with this share of its targets and as many others as make up the number."""
    generator = np.random.default_rng(seed)
    own = dataset.expression[dataset.regulators[originals]]
    profiles = own + 0.3 * own.std(axis=1, keepdims=True) * generator.normal(size=own.shape)
    count, genes = len(originals), len(dataset.genes)
    edges = np.pad(gold.edges, ((0, count), (0, count)))
    for twin, original in zip(edges[-count:], gold.edges[originals], strict=True):
        kept = int(np.ceil(shared * original.sum()))
        twin[generator.choice(np.flatnonzero(original), kept, replace=False)] = True
        twin[generator.choice(np.flatnonzero(~original), original.sum() - kept, replace=False)] = True
    larger = replace(
        dataset,
        genes=[*dataset.genes, *(f"twin{number}" for number in range(count))],
        expression=np.vstack([dataset.expression, profiles.clip(0)]),
        regulators=np.append(dataset.regulators, genes + np.arange(count)),
    )
    return larger, Gold(edges, np.append(gold.labelled, len(gold.edges) + np.arange(count)))


def twins() -> None:
    """Ten of thirty regulators are assayed, and five of those get a twin."""
    header("shared targets", "AP of the unassayed, over that without twins", "reported AUPRC ratio, over that without")
    results: dict[float, list] = {0: [], 0.7: [], 1: []}
    for seed in range(600, 608):
        dataset, truth = simulated_study(Design(genes=120, regulators=30, series=12, hubs=0.5, seed=seed))
        assayed = np.random.default_rng(seed).choice(truth.with_edges, 10, replace=False)
        unassayed = np.setdiff1d(truth.with_edges, assayed)
        known = only_labels_of(truth, assayed)
        for shared, found in results.items():
            data, gold = with_twins(dataset, known, assayed[:5], shared, seed) if shared else (dataset, known)
            evidence = collect_evidence(data, layers_of(data, (*QUICK, "bayes_lag", "genie3")))
            trial = Trial(evidence, gold)
            scores = MODELS["context"].fit_and_predict(evidence, trial.training(gold.labelled), unassayed, 0)[1]
            scored = dataset.candidates[unassayed]
            real = Ranking.of(scores[:, :120][scored], truth.edges[unassayed][scored]).average_precision
            found.append([real, accuracy("context", evidence, gold, make_splits(gold, 10, 0)).mean()])
    for shared in (0.7, 1):
        row(f"{shared:.0%}", *np.mean(results[shared], axis=0) / np.mean(results[0], axis=0))


if __name__ == "__main__":
    run_sections(twins, nulls, random_gold)
