"""The figures of docs/regulons.md.

Usage: python scripts/measure_regulons.py FOLDER [SECTION ...]. FOLDER keeps the level-1 scores between uses. The
section `speed` needs decoupler and rustscenic.
"""

import time

import numpy as np
import pandas as pd
from measure_accuracy import only_labels_of, study
from measure_verdict import QUICK, layers_of, shuffled
from scipy import sparse
from sections import header, row, run_sections

import ensinfer
from ensinfer.evaluation.folds import deal
from ensinfer.evaluation.trial import Trial
from ensinfer.inputs.dataset import Gold
from ensinfer.inputs.frames import as_matrix
from ensinfer.inputs.full_matrix import read_full_matrix
from ensinfer.inputs.public import fetch
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.pipeline.collect import collect_evidence
from ensinfer.pipeline.fit import final_network
from ensinfer.regulons.activity import ActivityModel
from ensinfer.regulons.answers import Answers
from ensinfer.simulate.design import Design
from ensinfer.simulate.studies import simulated_study


def yeast_table(kind: str) -> pd.DataFrame:
    values, genes, samples = (
        pd.read_csv(fetch(f"yeast/{kind}_{part}.csv"), header=None) for part in ("values", "genes", "samples")
    )
    return pd.DataFrame(values.to_numpy(), genes[0], samples[0]).rename_axis(index="gene", columns=None)


def activity() -> None:
    """Over the regulators with five bound targets or more, each standardised over the inductions."""
    deletions, binding = yeast_table("deletions"), pd.read_csv(fetch("yeast/binding.tsv"), sep="\t")
    samples = pd.DataFrame({"sample": deletions.columns, "perturbed": deletions.columns, "perturbation": "knockout"})
    bound = binding[binding.TARGET.isin(deletions.index)].REGULATOR.value_counts()
    judged = bound.index[bound >= 5].intersection(deletions.columns)
    header("learnt from", "regulators", "mean percentile of the induced one")
    generator = np.random.default_rng(0)
    for title, values in (
        ("deletions and binding", deletions),
        ("shuffled deletions and binding", deletions.apply(generator.permutation, axis=1, result_type="broadcast")),
    ):
        result = ensinfer.run(values, list(deletions.columns), gold=binding, samples=samples, splits=2)
        found = result.activity_in(yeast_table("inductions")).reindex(columns=judged)
        percentiles = ((found - found.mean()) / found.std()).fillna(0).rank(axis=1, pct=True)
        row(title, len(judged), float(np.mean([percentiles.at[name, name] for name in judged])))


def assay_next() -> None:
    header(
        "held-out regulators",
        "confirmed predictions: the first fifth",
        "all",
        "ratio",
        "share of predictions confirmed",
    )
    for source in ("bsubtilis", "ecoli"):
        dataset, evidence, gold = study(source)
        first, everyone, predicted = [], [], 0
        for fold in (fold for seed in range(5) for fold in deal(gold, gold.labelled, 3, seed)):
            known = only_labels_of(gold, fold.train)
            answers = Answers(dataset, known, final_network(dataset, Trial(evidence, known), "context")[0])
            regulons = answers.regulons.listed()
            confirmed = np.bincount(regulons.rows, gold.edges[regulons.rows, regulons.genes], len(gold.edges))
            ordered = fold.test[np.argsort(answers.regulators["assay_rank"][fold.test])]
            first += confirmed[ordered[: len(ordered) // 5]].tolist()
            everyone += confirmed[ordered].tolist()
            predicted += np.isin(regulons.rows, fold.test).sum()
        row(source, np.mean(first), np.mean(everyone), np.mean(first) / np.mean(everyone), sum(everyone) / predicted)


def hubs() -> None:
    header(
        "share of regulators, without labels", "hubs", "with a regulon", "hubs, shuffled", "with a regulon, shuffled"
    )
    for source in ("bsubtilis", "ecoli", "mesc"):
        dataset, evidence, _ = study(source)
        none, null = Gold.empty(*dataset.candidates.shape), shuffled(dataset, 0)
        shares = []
        for data, layers in ((dataset, evidence), (null, collect_evidence(null, layers_of(null)))):
            table = Answers(data, none, final_network(data, Trial(layers, none), "context")[0]).regulators
            shares += [f"{table['hub'].mean():.1%}", f"{(table['new_targets'] > 0).mean():.1%}"]
        row(source, *shares)


def stability() -> None:
    """Within each run of 20 top edges, which score alike, the stabler half against the other."""
    header("simulations", "share true: stabler edges", "less stable ones of equal score")
    halves = []
    for seed in range(700, 706):
        dataset, gold = simulated_study(Design(genes=100, regulators=20, series=0, steady=120, hubs=0.5, seed=seed))
        frame = pd.DataFrame(dataset.expression, dataset.genes, dataset.samples)
        methods = [*QUICK, "bayes_steady"]
        top = ensinfer.run(frame, dataset.regulator_names, methods=methods, stability=10).network.dropna(
            subset="stability"
        )
        true = pd.DataFrame(gold.edges, dataset.regulator_names, dataset.genes).stack()
        top = top.assign(true=true[list(zip(top.regulator, top.target, strict=True))].to_numpy())
        middle = top.groupby(top.index // 20).stability.transform("median")
        bins = top.assign(side=np.sign(top.stability - middle)).pivot_table("true", top.index // 20, "side")
        halves.append(bins[[1, -1]].dropna())
    row("six, at steady state", *pd.concat(halves).mean())


def speed() -> None:
    """100,000 cells x 10,000 genes, a tenth of them detected, and 500 regulons of 100 targets."""
    import anndata
    import decoupler
    import rustscenic.aucell

    generator = np.random.default_rng(0)
    cells, genes, regulators, size = 100_000, [f"g{n}" for n in range(10_000)], [f"r{n}" for n in range(500)], 100
    columns = (np.arange(0, 10_000, 10) + generator.integers(10, size=(cells, 1000), dtype=np.int32)).ravel()
    values = sparse.csr_matrix((generator.random(len(columns), np.float32) + 1, columns, np.arange(cells + 1) * 1000))
    data = anndata.AnnData(values, pd.DataFrame(index=[f"c{n:06}" for n in range(cells)]), pd.DataFrame(index=genes))
    targets = np.concatenate([generator.choice(len(genes), size, replace=False) for _ in regulators])
    net = pd.DataFrame({"source": np.repeat(regulators, size), "target": np.array(genes)[targets]})
    net["weight"] = generator.normal(size=len(net))
    weights = sparse.csr_array((net.weight, (targets, np.repeat(np.arange(500), size))), (len(genes), 500))
    model = ActivityModel(regulators, genes, np.full(len(genes), 0.15), np.ones(len(genes)), weights)
    spec = DatasetSpec(expression="cells")
    runs = {
        "ours": lambda: model.of_matrix(read_full_matrix(spec, genes, as_matrix(data, spec))),
        "decoupler's `ulm`": lambda: decoupler.mt.ulm(data, net, bsize=10_000),
        "rustscenic's AUCell": lambda: rustscenic.aucell.score(data, net.groupby("source").target.agg(list).to_dict()),
    }
    header("from an AnnData", "CPU seconds", "wall seconds")
    for name, run in runs.items():
        start = time.process_time(), time.perf_counter()
        run()
        row(name, time.process_time() - start[0], time.perf_counter() - start[1])


if __name__ == "__main__":
    run_sections(activity, assay_next, hubs, stability, speed)
