"""From the user's files or objects to the data set and its known edges."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ensinfer.inputs.assembly import assemble
from ensinfer.inputs.batches import without_batch_effects
from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.inputs.edges import read_gold, regulators_without_expression
from ensinfer.inputs.loading import gold_table, read_inputs, resolve
from ensinfer.inputs.matrix import Matrix
from ensinfer.inputs.perturbations import with_perturbed_regulators
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.study_spec import StudySpec
from ensinfer.inputs.tables import Table
from ensinfer.pipeline.further_evidence import regulators_covered


def read_expression(spec: DatasetSpec, matrix: Matrix | None = None, **tables: Any) -> Dataset:
    """What the methods work on. A matrix or a table that is given takes the place of that file of the spec."""
    spec = resolve(spec)
    return without_batch_effects(with_perturbed_regulators(assemble(read_inputs(spec, matrix, **tables), spec)))


def read_labels(
    spec: StudySpec, dataset: Dataset, known: Table | None = None, networks: Mapping[str, Table] = {}
) -> tuple[Dataset, Gold]:
    """The known edges, and the data set with the regulators that lack expression but have other evidence."""
    spec = resolve(spec)
    dataset = dataset.with_regulators(regulators_covered(spec, dataset, networks))
    with_evidence = len(dataset.regulators)
    if not (known := known or gold_table(spec)):
        return dataset, Gold.empty(len(dataset.regulators), len(dataset.genes))
    dataset = dataset.with_regulators(regulators_without_expression(known, dataset, spec))
    gold = read_gold(known, dataset, spec)
    # Nothing but its known targets speaks of the others, so they cannot stand for a regulator that was never assayed.
    return dataset, replace(gold, labelled=gold.labelled[np.less(gold.labelled, with_evidence)])


def read_study(spec: StudySpec) -> tuple[Dataset, Gold]:
    return read_labels(spec, read_expression(spec))
