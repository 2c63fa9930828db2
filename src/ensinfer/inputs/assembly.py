"""The files' contents, checked against each other and made into a `Dataset`."""

import re
from dataclasses import dataclass, replace

import numpy as np

from ensinfer.errors import InputError, some
from ensinfer.inputs.annotation import Annotation
from ensinfer.inputs.cleaning import Expression, clean, looks_like_cells
from ensinfer.inputs.dataset import Cells, Dataset, Note, SampleTable
from ensinfer.inputs.factors import is_design
from ensinfer.inputs.gene_names import GeneNames, name_genes
from ensinfer.inputs.matrix import Matrix
from ensinfer.inputs.names import Names, repeated, unversioned
from ensinfer.inputs.orientation import with_genes_in_rows
from ensinfer.inputs.perturbations import gene_meant
from ensinfer.inputs.pooling import METACELLS, pool_cells, pooled_table
from ensinfer.inputs.regulators import listed_regulators, match_regulators
from ensinfer.inputs.samples import Description, describe_samples
from ensinfer.inputs.selection import select_genes
from ensinfer.inputs.sheets import join_sheet
from ensinfer.inputs.size import Size
from ensinfer.inputs.spec import DatasetSpec
from ensinfer.inputs.tables import Table
from ensinfer.inputs.time import to_series

MAX_PAIRS = 100_000_000
SAVINGS = {
    "settled": "To save time, methods stop once their rankings have settled, and fewer models are compared.",
    "economy": "Economy settings are used: fewer trees and sweeps, and not the costliest methods and models.",
}


@dataclass(frozen=True)
class Inputs:
    matrix: Matrix
    tfs: Table | None = None
    time: Table | None = None
    gold: Table | None = None
    samples: Table | None = None
    annotation: Annotation | None = None


def _oriented(inputs: Inputs, spec: DatasetSpec, notes: list[Note]) -> Matrix:
    naming = inputs.tfs or inputs.gold
    genes = {name for _, cells in naming.rows for cell in cells[:5] for name in cell.split()} if naming else set()
    genes.update(inputs.annotation.ids + inputs.annotation.genes.symbols.tolist() if inputs.annotation else ())
    samples = {
        cell
        for sheet in filter(None, (inputs.time, inputs.samples))
        for column, title in enumerate(sheet.header)
        if not re.search("gene|perturb|target", title, re.I) and title != spec.perturbed_column
        for cell in sheet.column(column)
    }
    # A sample may be named after the regulator that it lacks.
    return with_genes_in_rows(inputs.matrix, spec.orientation, genes - samples, samples, notes)


def _describe(inputs: Inputs, matrix: Matrix, genes: Names, spec: DatasetSpec, notes: list[Note]) -> Description:
    given, time = (
        join_sheet(table, matrix.columns, matrix.numbered, spec.sample_column, notes) if table else None
        for table in (inputs.samples, inputs.time)
    )
    if matrix.time and not time:
        time = join_sheet(matrix.time, matrix.columns, False, None, notes)
    if matrix.sheet and inputs.matrix.sheet is None and not (given or time):  # columns beside samples x genes
        given = matrix.sheet
    are_cells = spec.sample_kind == "cells" or (spec.sample_kind == "auto" and looks_like_cells(matrix))
    return describe_samples(matrix.columns, matrix.sheet, given, time, spec, genes, are_cells, notes)


@dataclass(frozen=True)
class Prepared:
    """Before genes are selected and cells are pooled."""

    expression: Expression
    genes: GeneNames
    described: Description


def prepare(inputs: Inputs, spec: DatasetSpec, notes: list[Note], for_inference: bool = True) -> Prepared:
    matrix = _oriented(inputs, spec, notes)
    notes[:0] = [Note(f"Read {len(matrix.rows)} genes x {len(matrix.columns)} samples."), *matrix.notes]
    if twice := repeated(matrix.columns):
        raise InputError(f"{matrix.source}: sample names occur more than once: {some(twice)}")
    if spec.duplicates != "refuse" and len({*map(unversioned, matrix.rows)}) < len(set(matrix.rows)):
        matrix = replace(matrix, rows=[unversioned(name) for name in matrix.rows])  # isoforms
    genes = name_genes(matrix, inputs.annotation, notes)
    described = _describe(inputs, matrix, genes.names, spec, notes)
    return Prepared(clean(matrix, spec, described.kept, for_inference, notes), genes, described)


def assemble(inputs: Inputs, spec: DatasetSpec) -> Dataset:
    notes: list[Note] = []
    prepared = prepare(inputs, spec, notes)
    genes, described, source = prepared.genes, prepared.described, inputs.matrix.source
    labels = _perturbed_names(described)
    listed = listed_regulators(inputs.tfs, genes.names, spec.tf_column, source, labels, notes) if inputs.tfs else None
    # A perturbed gene's own expression shows whether the perturbation worked.
    perturbed = sorted(gene for label in labels if (gene := gene_meant(label, genes.names)))
    expression = select_genes(
        prepared.expression, spec, [*(listed.found if listed else ()), *perturbed], described, notes
    )
    if inputs.tfs and listed:
        regulators, absent = match_regulators(inputs.tfs.source, listed, expression.genes, notes)
    else:
        regulators, absent = np.arange(len(expression.genes)), []
        notes.append(Note("No list of regulators was given, so every gene is a candidate."))
    if len(regulators) * len(expression.genes) > MAX_PAIRS:
        raise InputError(
            f"{expression.source}: {len(regulators):,} regulators x {len(expression.genes):,} genes exceed "
            f"the limit of {MAX_PAIRS:,} pairs. Give a list of TFs (--tfs), or keep fewer genes (--variable-genes)"
        )

    timing = described.timing
    series = to_series(timing, expression.samples, notes) if timing else []
    pseudotime = bool(timing and timing.pseudotime)
    table, cells = described.sheet.for_samples(expression.samples), None
    size = Size.from_counts(len(expression.genes), len(regulators), len(expression.samples), series, pseudotime)
    effort = size.suitable_effort if spec.effort == "auto" else spec.effort
    if effort in SAVINGS:
        notes.append(Note(f"{SAVINGS[effort]} Set 'effort' to full for the published settings."))
    if effort == "economy" and size.samples > 2 * METACELLS and (pseudotime or not series):
        barcodes = np.array(expression.samples)
        expression, series, metacells = pool_cells(expression, series, _strata(table, described))
        table, cells = pooled_table(table, metacells), Cells(barcodes, metacells, table)
        notes.append(
            Note(f"The {size.samples} cells were pooled into {len(expression.samples)} metacells of similar cells.")
        )
    return Dataset(
        expression.genes,
        expression.samples,
        expression.dense(),
        regulators,
        series,
        pseudotime and bool(series),
        notes,
        effort,
        sample_table=table,
        gene_table=genes.table_for(expression.genes),
        cells=cells,
        batch=described.batch,
        group_by=described.group_by,
        aliases=genes.aliases,
        dropped_genes=sorted({*genes.genes, *genes.elsewhere}.difference(expression.genes)),
        regulators_listed=listed is not None,
        absent_regulators=absent,
    )


def _perturbed_names(described: Description) -> set[str]:
    return {
        name.strip() for cell in set(described.sheet.columns.get("perturbed", ())) for name in re.split("[;+|]", cell)
    }


def _strata(table: SampleTable, described: Description) -> list[np.ndarray]:
    """The columns in which the cells of one metacell must agree."""
    chosen = (described.batch, described.group_by, "perturbed")
    return [
        column
        for title, column in table.items()
        if title in chosen or (is_design(title) and len(set(column.tolist())) <= METACELLS / 5)
    ]
