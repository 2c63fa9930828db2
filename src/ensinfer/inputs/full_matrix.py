"""All cells of a data set, unpooled, for work that takes them a block at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ensinfer.inputs.assembly import prepare
from ensinfer.inputs.loading import read_inputs, resolve
from ensinfer.inputs.matrix import Matrix
from ensinfer.inputs.names import Names
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.tables import Table
from ensinfer.inputs.values import Values


@dataclass(frozen=True)
class FullMatrix:
    samples: list[str]
    found: np.ndarray  # whether each gene that was asked for is in the matrix
    values: Values  # samples x the genes that were found


def read_full_matrix(
    spec: DatasetSpec, genes: Sequence[str], matrix: Matrix | None = None, **tables: Table
) -> FullMatrix:
    """Normalised as a data set is, and without the samples that one drops."""
    spec = resolve(spec).model_copy(update={"sample_kind": "cells"})  # which only time would care about
    tables |= {"tfs": Table.of("genes", zip(genes))}  # tells which axis holds them
    prepared = prepare(read_inputs(spec, matrix, **tables), spec, [], for_inference=False)
    whole = prepared.expression
    rows = Names(whole.genes, prepared.genes.aliases, prepared.genes.elsewhere).find_all(genes)
    return FullMatrix(whole.samples, rows >= 0, whole.values.of_genes(rows[rows >= 0]))
