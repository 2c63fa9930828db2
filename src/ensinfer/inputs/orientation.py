"""Which axis of a matrix holds the genes."""

import re
from collections.abc import Collection

import numpy as np

from ensinfer.errors import InputError, some
from ensinfer.inputs.dataset import Note
from ensinfer.inputs.matrix import Matrix
from ensinfer.inputs.names import Names
from ensinfer.inputs.tables import heading

GENE_HEADINGS = ("gene", "symbol", "ensembl", "entrez", "locus", "probe", "orf", "idref", "transcript", "feature")
SAMPLE_HEADINGS = ("sample", "cell", "barcode", "condition", "obs", "run", "library", "patient", "subject")
GENE_NAME = re.compile(
    r"(ens[a-z]*[gt]|fbgn|wbgene|gene[ _]?|g|tf|[a-z]+\d+g(?=\d{5}))\d+(\.\d+)?|y[a-p][lr]\d{3}[wc].*", re.I
)
SAMPLE_NAME = re.compile(
    r"(gsm|[sed]r[rx]|sample|cell|lib|s)[ _.-]?\d+.*|.*[acgt]{12}.*|.*\.bam|.*[_. -](rep|r|t)[_.]?\d+.*"
    r"|(wt|ctrl|control)[_. -].*",
    re.I,
)
SAMPLED = 2000
DOMINANT = 2  # times the variance of the other axis's means


def with_genes_in_rows(
    matrix: Matrix, orientation: str, genes: Collection[str], samples: Collection[str], notes: list[Note]
) -> Matrix:
    """`genes` and `samples` are names that the other files use."""
    if matrix.genes_in_rows is not None:
        return matrix if matrix.genes_in_rows else matrix.transposed()
    if orientation != "auto":
        return matrix if orientation == "genes_in_rows" else matrix.transposed()
    if matrix.corner in genes and all(map(str.isdigit, matrix.rows)) and Names(matrix.columns).count(genes):
        matrix = matrix.without_row_names()
    in_rows, reason = _evidence(matrix, genes, samples)
    if in_rows and matrix.numbered:
        raise InputError(f"{matrix.source}: its header names the samples, but no column names the genes")
    notes.append(Note(f"Genes are the {'rows' if in_rows else 'columns'} of the matrix: {reason}."))
    return matrix if in_rows else matrix.transposed()


def _evidence(matrix: Matrix, genes: Collection[str], samples: Collection[str]) -> tuple[bool, str]:
    rows = Names([name for names in (matrix.rows, *matrix.other_names.values()) for name in names])
    columns = Names(matrix.columns)
    # Small numbers are also the other files' row numbers, times and replicates.
    genes, samples = ([name for name in names if not re.fullmatch(r"\d{1,3}", name)] for names in (genes, samples))
    for_rows = rows.count(genes) + sum(name in columns.exact for name in samples)
    for_columns = columns.count(genes) + len(set(matrix.rows).intersection(samples))
    if for_rows != for_columns:
        return for_rows > for_columns, f"{max(for_rows, for_columns)} names of the other files match that way"
    for title in (matrix.corner, *matrix.other_names):
        if heading(title).startswith(GENE_HEADINGS + SAMPLE_HEADINGS):
            return heading(title).startswith(GENE_HEADINGS), f"a column is headed {title!r}"
    if matrix.numbered:
        return _likeness_to_genes(matrix.columns) < -0.7, "its rows have no names"
    leaning = _likeness_to_genes(matrix.rows) - _likeness_to_genes(matrix.columns)
    if abs(leaning) > 0.7:
        return leaning > 0, "the names are those of genes or of samples"
    if _rows_differ_in_level(matrix.values):
        return True, "their levels differ far more than those of the columns"
    raise InputError(
        f"{matrix.source}: the genes could be its rows ({some(matrix.rows, 3)}) or its columns "
        f"({some(matrix.columns, 3)}), and no other file's names tell. "
        "Set --orientation to genes_in_rows or genes_in_columns"
    )


def _likeness_to_genes(names: list[str]) -> float:
    return float(
        np.mean([bool(GENE_NAME.fullmatch(one)) - bool(SAMPLE_NAME.fullmatch(one)) for one in names[:SAMPLED]])
    )


def _rows_differ_in_level(values: np.ndarray) -> bool:
    """As genes do, by orders of magnitude. This only confirms the usual layout, and never turns a matrix."""
    part = np.nan_to_num(values[:: 1 + len(values) // SAMPLED, :: 1 + values.shape[1] // SAMPLED], posinf=0, neginf=0)
    part = np.arcsinh(part)
    rows, columns = part.mean(axis=1), part.mean(axis=0)
    noise = (part - rows[:, None] - columns).var()
    chance = noise / len(columns)
    return bool(rows.var() > 4 * chance and rows.var() - chance > DOMINANT * (columns.var() - noise / len(rows)))
