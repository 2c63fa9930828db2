"""A made-up genome whose operons follow regulators' activities, of which their own transcripts say nothing."""

from dataclasses import replace
from functools import cache
from types import SimpleNamespace

import numpy as np
from support import collect, dataset_of

from ensinfer.features.gene_neighbours import GeneNeighbours
from ensinfer.inputs.dataset import GeneTable, Gold


@cache
def bacterium(seed=0, operons=110, regulators=10, samples=40, noise=1.0):
    generator = np.random.default_rng(seed)
    operon = np.repeat(np.arange(operons), generator.integers(1, 6, operons))
    usual = generator.choice([-1, 1], (regulators, 1))
    effects = usual * generator.choice([-1, 0, 1], (regulators, operons), p=[0.02, 0.88, 0.1])
    transcripts = effects.T @ generator.normal(size=(regulators, samples))
    transcripts += noise * generator.normal(size=transcripts.shape)
    expression = transcripts[operon] + 0.5 * generator.normal(size=(len(operon), samples))
    starts = 1000 * np.arange(len(operon)) + 400 * operon
    text = np.full(len(operon), "c")
    table = GeneTable(text, text, starts, starts + 980, generator.choice(["+", "-"], operons)[operon], operon)
    chosen = np.sort(generator.choice(len(operon), regulators, replace=False))
    dataset = replace(dataset_of(expression, chosen), gene_table=table)
    signs = (effects[:, operon] * dataset.candidates).astype(np.int8)
    evidence = collect(dataset, ["correlation"])
    return SimpleNamespace(
        dataset=dataset,
        gold=Gold(signs != 0, np.arange(regulators), signs=signs),
        evidence=evidence,
        neighbours=GeneNeighbours.of(evidence.coexpression, table),
        pair_scores=evidence.pretrained.log_odds,
    )
