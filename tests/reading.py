"""What the tests of the readers share."""

import numpy as np
import pandas as pd

CLEAN = "gene,s1,s2,s3,s4\nSox2,1.5,2.25,3.5,4.5\nNanog,2.5,1.5,4.25,3.5\nKlf4,5.5,3.5,2.5,1.25\nT,1.5,4.5,2.5,6.5\n"
FRAME = (
    pd.DataFrame([row.split(",") for row in CLEAN.split()[1:]], columns=CLEAN.split()[0].split(","))
    .set_index("gene")
    .astype(float)
)
GENES, VALUES = sorted(FRAME.index), FRAME.sort_index().to_numpy()


def said(thing):
    return " ".join(note.text for note in thing.notes)


def edges_of(dataset, gold):
    return {(dataset.regulator_names[row], dataset.genes[gene]) for row, gene in np.argwhere(gold.edges)}


def series_of(dataset):
    return [
        {dataset.samples[at]: time for at, time in zip(one.samples, one.times, strict=True)} for one in dataset.series
    ]


def random_matrix(genes, samples, seed=0):
    """Logged values, by lists of names."""
    generator = np.random.default_rng(seed)
    values = generator.uniform(3, 12, (len(genes), 1)) + generator.normal(0, 0.5, (len(genes), len(samples)))
    return pd.DataFrame(values.round(4), pd.Index(genes, name="gene"), samples)


def random_counts(genes=30, samples=8, seed=0):
    generator = np.random.default_rng(seed)
    means = np.outer(generator.uniform(20, 2000, genes), generator.uniform(0.5, 2, samples))
    names = pd.Index([f"Gn{number:02}" for number in range(genes)], name="gene", dtype=object)
    return pd.DataFrame(generator.poisson(means), names, pd.Index([f"lib{n:03}" for n in range(samples)], dtype=object))


def scaled_and_logged(counts):
    return np.log1p(counts / counts.sum() * counts.sum().median())
