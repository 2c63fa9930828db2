"""How the methods and the features behave on one tiny study. Stored with the weights, it shows when they are stale."""

import numpy as np

from ensinfer.engines.native import run_native
from ensinfer.evidence.collection import Evidence
from ensinfer.features.chromosome import Chromosome
from ensinfer.inputs.dataset import Dataset, GeneTable, Series
from ensinfer.methods import METHODS
from ensinfer.models.base import State
from ensinfer.models.pretrained.kinetic import KNOWN, KineticFeatures
from ensinfer.models.pretrained.real import RealFeatures

GENES, REGULATORS, SERIES, POINTS = 24, 6, 4, 12


def _tiny_study() -> Dataset:
    """A lagged linear system, made here so that a change in the simulator does not count."""
    generator = np.random.RandomState(0)  # whose stream never changes
    effects = generator.normal(size=(GENES, REGULATORS)) * (generator.random((GENES, REGULATORS)) < 0.3)
    values = generator.normal(size=(GENES, SERIES, POINTS))
    for point in range(1, POINTS):
        values[:, :, point] += 0.5 * values[:, :, point - 1] + 0.5 * effects @ values[:REGULATORS, :, point - 1]
    genes = np.arange(GENES)
    names = np.array([f"g{gene:02}" for gene in genes])
    strands = np.where(genes // 2 % 2, "+", "-")
    samples = np.arange(SERIES * POINTS).reshape(SERIES, POINTS)
    return Dataset(
        names.tolist(),
        [f"s{sample:02}" for sample in samples.flat],
        (values - values.min() + 1).reshape(GENES, -1),
        np.arange(REGULATORS),
        [Series(str(members[0]), members, np.arange(POINTS, dtype=float)) for members in samples],
        gene_table=GeneTable(names, np.full(GENES, "1"), 100 * genes, 100 * genes + 90, strands, genes // 2),
    )


def fingerprint() -> State:
    dataset = _tiny_study()
    layers = [run_native(METHODS[name], dataset, METHODS[name].parameters()) for name in KNOWN]
    evidence = Evidence.collect(dataset, layers)
    assert evidence.coexpression
    rows = np.arange(2)
    groups = {
        "kinetic": KineticFeatures(evidence).of(rows),
        "real": RealFeatures(evidence, evidence.coexpression).of(rows),
        "gene order": Chromosome(evidence.coexpression, evidence.regulators).proximity(rows),
    }
    prints = {f"method {layer.name}": layer.values for layer in layers}
    for group, features in groups.items():
        prints[f"{group} features"] = np.array([np.broadcast_to(one, (2, GENES)) for one in features.values()])
    return {name: values.astype(np.float32) for name, values in prints.items()}
