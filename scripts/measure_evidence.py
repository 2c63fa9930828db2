"""The figures of docs/evidence.md.

Usage: python scripts/measure_evidence.py FOLDER [SECTION ...]. FOLDER keeps the level-1 scores between uses.
"""

import sys
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scored_studies import public_study
from sections import header, row, run_sections

from ensinfer.engines.native import run_native
from ensinfer.evaluation.baselines import BASELINES
from ensinfer.evaluation.folds import make_splits
from ensinfer.evaluation.holdout import evaluate
from ensinfer.evaluation.trial import Trial
from ensinfer.evidence.layer import Layer
from ensinfer.evidence.motifs import log_occupancy
from ensinfer.evidence.occupancy import Scanner
from ensinfer.evidence.outside import outside_layer
from ensinfer.inputs.batches import without_batch_effects
from ensinfer.inputs.dataset import Dataset, Effort, Gold
from ensinfer.inputs.edges import Edges
from ensinfer.inputs.frames import as_matrix, as_table
from ensinfer.inputs.loading import load_edges, resolve
from ensinfer.inputs.public import fetch
from ensinfer.inputs.study_spec import StudySpec
from ensinfer.inputs.tables import Table
from ensinfer.methods import METHODS
from ensinfer.models import MODELS
from ensinfer.models.pretrained import pretrained_log_odds
from ensinfer.pipeline.collect import collect_evidence
from ensinfer.pipeline.further_evidence import sources_of
from ensinfer.pipeline.read import read_expression, read_labels, read_study
from ensinfer.ranking import Ranking
from ensinfer.simulate.design import Design
from ensinfer.simulate.studies import simulated_study

IN_MEMORY = StudySpec(expression=Path("memory"), orientation="genes_in_rows")
QUICK = ("correlation", "ppcor", "portia", "bayes_steady", "bayes_lag", "genie3")
NETWORKS, SCREENS, SPLITS = 10, 5, 20
STUDIES = {
    "time series": {},
    "steady states": {"series": 0, "steady": 120, "perturbed": 0.15},
    "single cells": {"cells": 600},
}


def level1(dataset: Dataset, names: Iterable[str] = QUICK, effort: Effort = "settled") -> list[Layer]:
    methods = [METHODS[name] for name in names if dataset.series or not METHODS[name].needs_time]
    methods = [method for method in methods if not method.why_unsuited(dataset.expressed())]
    return [run_native(method, dataset.expressed(), method.settings(effort)) for method in methods]


def stored(source: str) -> list[Layer]:
    return public_study(source, Path(sys.argv[1])).layers


def further(dataset: Dataset, spec: StudySpec = IN_MEMORY) -> list[Layer]:
    return [layer for source in sources_of(spec).values() for layer in source.run(dataset)]


def study_of(values: pd.DataFrame, gold: Path, **sheets: pd.DataFrame) -> tuple[Dataset, Gold]:
    """Read as `ensinfer.run` reads them."""
    tables = {role: as_table(role, table) for role, table in sheets.items()}
    dataset = read_expression(IN_MEMORY, as_matrix(values, IN_MEMORY), **tables)
    return read_labels(IN_MEMORY, dataset, Table.read(gold))


def unlabelled(dataset: Dataset, layers: Sequence[Layer], gold: Gold, judged: np.ndarray | None = None) -> Ranking:
    """Over the pairs of the labelled regulators, unless others are given."""
    labelled = np.isin(np.arange(len(dataset.regulators)), gold.labelled)[:, None]
    judged = dataset.candidates & (labelled if judged is None else judged)
    return Ranking.of(pretrained_log_odds(collect_evidence(dataset, layers))[judged], gold.edges[judged])


def precision(dataset: Dataset, layers: Sequence[Layer], gold: Gold, judged: np.ndarray | None = None) -> float:
    return unlabelled(dataset, layers, gold, judged).average_precision


def ratios(title: str, dataset: Dataset, layers: Sequence[Layer], gold: Gold) -> None:
    trial = Trial(collect_evidence(dataset, layers), gold, make_splits(gold, SPLITS, 0))
    held_out = (evaluate(model, "model", trial).mean() for model in (BASELINES["popularity"], MODELS["context"]))
    ranking = unlabelled(dataset, layers, gold)
    row(title, ranking.average_precision / ranking.prevalence, *held_out)


def shuffled(dataset: Dataset) -> Dataset:
    """Each gene's values in an order of its own."""
    return replace(dataset, expression=np.random.default_rng(0).permuted(dataset.expression, axis=1))


def dream4_study(network: int, with_series: bool) -> tuple[Dataset, Gold]:
    files = ("knockouts", "knockdowns", "wildtype", *["timeseries"] * with_series)
    frame = pd.concat(pd.read_csv(fetch(f"dream4_perturbed/{network}/{name}.tsv"), sep="\t") for name in files)
    frame.index = pd.Index([f"sample{number:03}" for number in range(len(frame))], name="sample")
    genes = list(frame.columns[:100])
    sheets = {"samples": pd.DataFrame({"perturbed": "", "perturbation": ""}, frame.index)}
    sheets["samples"].iloc[:200] = [(gene, kind) for kind in ("knockout", "knockdown") for gene in genes]
    if with_series:
        sheets["time"] = pd.DataFrame({"series": np.arange(210) // 21, "time": frame["Time"].iloc[201:]})
    sheets = {role: sheet.reset_index() for role, sheet in sheets.items()}
    dataset, gold = study_of(frame[genes].T, fetch(f"dream4_perturbed/{network}/gold.tsv"), **sheets)
    return dataset, replace(gold, labelled=np.arange(100))


def dream4() -> None:
    header("DREAM4", "network", "six methods, no sample table", "all, with the table", "six, shuffled")
    for title, with_series in (("all files", True), ("no series", False)):
        for network in (1, 2):
            dataset, gold = dream4_study(network, with_series)
            plain, null = replace(dataset, sample_table={}), shuffled(dataset)
            row(
                title,
                network,
                precision(plain, level1(plain), gold),
                precision(dataset, [*level1(dataset, METHODS, "full"), *further(dataset)], gold),
                precision(null, [*level1(null), *further(null)], gold),
            )


def dream5() -> None:
    header("DREAM5", "methods", "with the layer")
    for source in ("dream5_1", "dream5_4"):
        dataset, gold = read_study(spec := StudySpec(source=source))
        layers, judged = stored(source), load_edges(resolve(spec).files["gold"], dataset).measured
        both = (layers, [*layers, *further(dataset)])
        row(source, *(precision(dataset, some, gold, judged) for some in both))


def yeast() -> None:
    """Needs SGD's genome and genes, as yeast_genome.fa.gz and yeast_genes.gff3.gz in FOLDER."""
    folder = Path(sys.argv[1])
    spec = StudySpec(source="yeast", annotation=folder / "yeast_genes.gff3.gz", genome=folder / "yeast_genome.fa.gz")
    dataset, gold = read_study(spec)
    layers, null = stored("yeast"), shuffled(dataset)
    header("yeast stress", "no labels", "`popularity`", "`context`")
    ratios("methods", dataset, layers, gold)
    ratios("methods and JASPAR", dataset, [*layers, *further(dataset, spec)], gold)
    ratios("shuffled", null, [*level1(null, ["correlation"]), *further(null, spec)], gold)


def deletions_study() -> tuple[Dataset, Gold]:
    def read(name: str) -> np.ndarray:
        return pd.read_csv(fetch(f"yeast/{name}.csv"), header=None).to_numpy().squeeze()

    perturbed = np.concatenate([read("deletions_samples"), read("inductions_samples")]).astype(str)
    values = np.hstack([read("deletions_values"), read("inductions_values")])
    table = {"perturbed": perturbed, "perturbation": np.repeat(["knockout", "overexpression"], len(perturbed) // 2)}
    samples = pd.DataFrame({"sample": [f"sample{number:03}" for number in range(len(perturbed))], **table})
    frame = pd.DataFrame(values, read("deletions_genes"), samples["sample"].tolist())
    return study_of(frame, fetch("yeast/binding.tsv"), samples=samples)


def deletions() -> None:
    dataset, gold = deletions_study()
    header("yeast deletions and inductions", "no labels", "`popularity`", "`context`")
    for title, one in (("as measured", dataset), ("shuffled", shuffled(dataset))):
        ratios(title, one, [*level1(one, ["correlation", "bayes_steady"]), *further(one)], gold)


def partly_right(share: float, dataset: Dataset, gold: Gold, seed: int) -> Layer:
    """As many edges as there are true ones, of which this share is true."""
    generator, count = np.random.default_rng(seed), int(gold.edges.sum())
    listed = np.zeros(gold.edges.shape, bool)
    others = dataset.candidates & ~gold.edges & np.isin(np.arange(len(listed)), gold.labelled)[:, None]
    for pairs, part in ((gold.edges, share), (others, 1 - share)):
        listed.flat[generator.choice(np.flatnonzero(pairs), round(part * count), replace=False)] = True
    return outside_layer("outside", Edges(listed.astype(np.float32), listed, None, []), dataset)


def with_outside(dataset: Dataset, layers: list[Layer], gold: Gold, seed: int) -> list[float]:
    shares = (gold.edges[gold.labelled].mean(), 0.5, 1)
    sources = [[], *([partly_right(share, dataset, gold, seed)] for share in shares)]
    return [precision(dataset, layers + source, gold) for source in sources]


def outside() -> None:
    header("outside network", "none", "random", "half right", "true")
    for title, options in STUDIES.items():
        studies = (simulated_study(Design(seed=100 + seed, **options), complete=True) for seed in range(NETWORKS))
        results = [with_outside(dataset, level1(dataset), gold, seed) for seed, (dataset, gold) in enumerate(studies)]
        row(title, *np.mean(results, axis=0))


def real_outside() -> None:
    header("outside network", "none", "random", "half right", "true")
    for source in ("bsubtilis", "yeast"):
        dataset, gold = read_study(StudySpec(source=source))
        row(source, *with_outside(dataset, stored(source), gold, 0))


def batches() -> None:
    header("batches", "none", "five, ignored", "five, with --batch")
    for title, options in STUDIES.items():
        results = []
        for seed in range(100, 100 + NETWORKS):
            clean = simulated_study(Design(seed=seed, **options), complete=True)
            batched, gold = simulated_study(Design(seed=seed, batches=5, batch_effect=0.7, **options), complete=True)
            studies = (clean, (batched, gold), (without_batch_effects(batched), gold))
            results.append([precision(one, level1(one), edges) for one, edges in studies])
        row(title, *np.mean(results, axis=0))


def screens() -> None:
    header("Perturb-seq", "without guide labels", "with them", "with shuffled ones")
    for kind in ("knockouts", "knockdowns"):
        results = []
        for seed in range(100, 100 + SCREENS):
            dataset, gold = simulated_study(Design(seed=seed, cells=3000, **{kind: 20}), complete=True)
            order = np.random.default_rng(seed).permutation(len(dataset.samples))
            wrong = replace(dataset, sample_table={name: one[order] for name, one in dataset.sample_table.items()})
            plain = level1(replace(dataset, sample_table={}))
            labelled = [*level1(dataset), *further(dataset)]
            results.append([precision(dataset, one, gold) for one in (plain, labelled, [*plain, *further(wrong)])])
        row(kind, *np.mean(results, axis=0))


def scanning() -> None:
    generator = np.random.default_rng(0)
    bases = generator.choice(np.frombuffer(b"ACGT", np.uint8), (20_000, 1000))
    motifs = [generator.dirichlet(np.full(4, 0.3), width) for width in generator.integers(6, 21, 1000)]
    start = time.process_time()
    log_occupancy(Scanner([one.tobytes().decode() for one in bases]), motifs)
    print(f"\n1,000 motifs of 6 to 20 bases, 20,000 promoters of 1,000: {time.process_time() - start:.0f} CPU seconds")


if __name__ == "__main__":
    run_sections(dream4, dream5, yeast, deletions, outside, real_outside, batches, screens, scanning)
